"""The first screen: whether the classifier works, how sure that is, and what drives it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.modules.guided import MARKERS
from eigenvote.report.cells import counted, pvalue
from eigenvote.report.run import Run
from eigenvote.settings.schema import BASELINE, NETWORK

SHOWN_DRIVERS = 4


@dataclass(frozen=True)
class Verdict:
    cohort: str
    answer: str
    tone: str
    reason: str
    figures: dict[str, float]
    baseline: dict[str, float] | None


@dataclass(frozen=True)
class Driver:
    name: str
    share: float
    figure: str
    about: str


@dataclass(frozen=True)
class Summary:
    lead: str
    classifier: str
    verdicts: list[Verdict]
    baselines: str
    drivers: list[Driver]
    drivers_note: str


def summarise(run: Run) -> Summary:
    baselines = "“Commonest class” calls every sample the same."
    if BASELINE in run.model.classifiers:
        baselines += " gene_score is a plain sum of the 50 best genes."
    classifier = "the Bayesian network" if run.model.main == NETWORK else run.model.main
    return Summary(_lead(run), classifier, verdicts(run), baselines, *_drivers(run))


def judge(figures: dict[str, float]) -> tuple[str, str, str]:
    """An answer, its tone and its reason, from the lower confidence bounds of a row of metrics."""
    if np.isnan(figures["auc"]):
        return "Cannot tell", "caution", "All are of one class."
    if figures["auc_low"] <= 0.5:
        return "Not shown", "bad", "It is not clearly better than guessing."
    if figures["accuracy_low"] <= figures["majority_rate"]:
        return (
            "In part",
            "caution",
            "It ranks them better than chance, but is not clearly right more often than the commonest class.",
        )
    return "Yes", "good", "It clearly beats chance and the commonest class."


def verdicts(run: Run) -> list[Verdict]:
    found = []
    for cohort in run.unseen:
        rows = run.metrics.loc[cohort].to_dict("index")
        title = "Cross-validation" if cohort == CROSS_VALIDATION else f"Test: {cohort}"
        found.append(Verdict(title, *judge(rows[run.model.main]), rows[run.model.main], rows.get(BASELINE)))
    return found


def class_sizes(run: Run, cohort: str) -> str:
    names, counts = np.unique(run.labels(cohort), return_counts=True)
    return listing(f"{count} {name}" for name, count in zip(names, counts, strict=True))


def _lead(run: Run) -> str:
    features = (
        counted(len(run.module_names), "ready-made eigengene")
        if run.modules is None
        else f"{counted(len(run.module_names), 'module')} among {counted(len(run.modules.labels), 'gene')}"
    )
    positive = f" The positive class is {run.class_names[1]}." if len(run.class_names) == 2 else ""
    return (
        f"Trained on {counted(len(run.labels(TRAIN)), 'sample')} ({class_sizes(run, TRAIN)}) "
        f"with {features}, under the {run.study.protocol} protocol.{positive}"
    )


def _drivers(run: Run) -> tuple[list[Driver], str]:
    if not run.drivers.empty:
        drivers = [
            Driver(name, share, f"{share:.0%}", _about(run, name))
            for name, share in run.drivers.iloc[:SHOWN_DRIVERS].items()
            if share >= 0.02 * run.drivers.iloc[0]
        ]
        return (
            drivers,
            "Each module's share of the evidence behind the network's calls on the training samples.",
        )
    closest = run.overview.loc[run.module_names, "adjusted_pvalue"].nsmallest(SHOWN_DRIVERS).dropna()
    why = (
        "The study has no Bayesian network"
        if run.model.network is None
        else "No module moves the network's calls"
    )
    return (
        [Driver(name, 0, f"p {pvalue(chance)}", _about(run, name)) for name, chance in closest.items()],
        f"{why}. These modules differ most between the classes in training, where p-values are optimistic.",
    )


def _about(run: Run, name: str) -> str:
    if name == MARKERS:
        members = run.model.features.eigengenes.members
        guided = members["module"].isin(run.markers)
        alone = members[guided & ~members["gene"].isin(members["gene"][~guided])]
        heaviest = alone["weight"].abs().groupby(alone["gene"]).sum().nlargest(3).index
        return f"Marker genes that belong to no module, led by {listing(heaviest)}."
    row = run.overview.loc[name]
    parts = [f"Highest in {row['higher_in']}."]
    if run.modules is not None:
        parts.append(f"{counted(row['size'], 'gene')}; hubs {row['hub_genes']}.")
    if pd.notna(row.get("best_gene_set")):
        parts.append(f"Enriched for {row['best_gene_set']}.")
    return " ".join(parts)
