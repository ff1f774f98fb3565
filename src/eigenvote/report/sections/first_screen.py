"""The first screen: the outcome's verdicts, the modules that drive it, and what should worry the reader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.report.cells import cohort_title, counted, pvalue
from eigenvote.report.run import Run
from eigenvote.report.sections.across_cohorts import pooled_answer
from eigenvote.report.sections.clinical import clinical_answer
from eigenvote.report.sections.concerns import SHOWN_DRIVERS, concerns
from eigenvote.report.statements import Answer, Concern, Summary, Verdict
from eigenvote.settings.schema import TRAIN


@dataclass(frozen=True)
class Driver:
    name: str
    share: float
    figure: str
    about: str


@dataclass(frozen=True)
class FirstScreen:
    summary: Summary
    drivers_title: str
    drivers: list[Driver]
    drivers_note: str
    concerns: list[Concern]


def first_screen(run: Run) -> FirstScreen:
    found = concerns(run)
    summary = replace(
        run.summary,
        verdicts=[_qualified(verdict, found) for verdict in run.summary.verdicts],
        answers={**pooled_answer(run), **clinical_answer(run), **run.summary.answers},
    )
    title = "Which modules drive it?" if summary.question else "The largest modules"
    return FirstScreen(summary, title, *_drivers(run), found)


def class_sizes(run: Run, cohort: str) -> str:
    names, counts = np.unique(run.labels(cohort), return_counts=True)
    return listing((f"{count} {name}" for name, count in zip(names, counts, strict=True)), limit=20)


def trained_on(run: Run, samples: str = "") -> str:
    """The lead's first sentence. `samples` describes them, if their classes do not."""
    modules, labels = len(run.module_names), run.fitted.labels
    small = f" ({len(run.small_modules)} of them small)" * bool(run.small_modules)
    features = (
        counted(modules, "ready-made eigengene")
        if labels is None
        else f"{counted(modules, 'module')}{small} among {counted(len(labels), 'gene')}"
    )
    cohorts = f" from {len(run.training)} cohorts" * (len(run.training) > 1)
    return (
        f"Trained on {counted(len(run.codes(TRAIN)), 'sample')}{cohorts} "
        f"({samples or class_sizes(run, TRAIN)}) with {features}, under the {run.study.protocol} protocol."
    )


def _qualified(verdict: Verdict, found: Sequence[Concern]) -> Verdict:
    """With its title, and never a plain yes beside a warning that undoes it."""
    numbers = [number for number, each in enumerate(found, start=1) if verdict.cohort in each.undermines]
    if verdict.answer is Answer.YES and numbers:
        reason = f"{verdict.reason} But see warning{'s' * (len(numbers) > 1)} {listing(numbers)} below."
        verdict = replace(verdict, answer=Answer.DOUBTFUL, reason=reason)
    return replace(verdict, cohort=cohort_title(verdict.cohort))


def _drivers(run: Run) -> tuple[list[Driver], str]:
    if not run.has_signal:
        return [], "None is named: held-out samples show no signal, so any module would be a chance find."
    if not run.drivers.empty:
        shown = run.drivers.iloc[:SHOWN_DRIVERS].loc[lambda shares: shares >= 0.02 * shares.iloc[0]]
        others = len(run.drivers) - len(shown)
        rest = f" The other {counted(others, 'module')}: {1 - shown.sum():.0%}." * bool(others)
        return (
            [Driver(name, share, f"{share:.0%}", _about(run, name)) for name, share in shown.items()],
            f"Each module's share of the contributions behind the training samples' scores.{rest}",
        )
    closest = run.overview["adjusted_pvalue"].dropna().nsmallest(SHOWN_DRIVERS)
    if closest.empty:
        return [Driver(name, 0, "", _about(run, name)) for name in run.module_names[:SHOWN_DRIVERS]], ""
    why = "No module moves the network's calls" if run.model.network else "The study has no Bayesian network"
    return (
        [Driver(name, 0, f"p {pvalue(chance)}", _about(run, name)) for name, chance in closest.items()],
        f"{why}. These modules follow the outcome best in training, where p-values are optimistic.",
    )


def _about(run: Run, name: str) -> str:
    row = run.overview.reindex([name]).iloc[0].dropna()
    parts = [f"{text[0].upper()}{text[1:]}."] if (text := row.get("direction")) else []
    if pd.notna(row.get("hub_genes")):
        parts.append(f"{counted(row['size'], 'gene')}, led by {row['hub_genes']}.")
    if pd.notna(row.get("best_gene_set")):
        parts.append(f"Enriched for {row['best_gene_set']}.")
    return " ".join(parts)
