"""All that the report reads of a finished run."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.explanation import module_contributions
from eigenvote.classifiers.fitting import TOO_FEW_SELECTED
from eigenvote.classifiers.interface import Examples
from eigenvote.classifiers.model import Model, Scores
from eigenvote.classifiers.model_file import load_model
from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.hubs import variance_explained
from eigenvote.evaluation.sample_quality import sample_quality
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.evaluation.traits import traits_table, welch_pvalues
from eigenvote.io import archive
from eigenvote.io.text import checksum
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.modules.result import Modules

if TYPE_CHECKING:
    from eigenvote.selection.select import Selection

BASELINE = "gene_score"
SIGNIFICANT = 0.05
ON_REQUEST = {
    "stability": ("stability.tsv",),
    "panel": ("panel.eigenvote", "panel.tsv", "panel_genes.tsv"),
    "subtypes": ("subtypes.tsv", "subtype_profiles.tsv"),
}


@dataclass(frozen=True)
class Run:
    study: dict[str, Any]
    """The settings, with every default."""
    cohorts: dict[str, Cohort]
    model: Model
    modules: Modules | None
    examples: Examples
    scores: dict[str, Scores]
    """By cohort, with `cross_validation` where there are folds."""
    tables: dict[str, pd.DataFrame]
    """By the name of their file. Those of ON_REQUEST may be absent."""
    warnings: tuple[str, ...]
    """From the check of the cohorts."""
    selection: "Selection | None"
    checksums: dict[str, str]
    """Of the input files that belong to no cohort."""
    simulated: bool
    folds_unselected: int = 0
    """The outer folds in which `selection.filter` found too few genes."""
    leftovers: tuple[str, ...] = ()
    """Files in the results folder that only an earlier run asked for."""

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.model.features.class_names

    @property
    def tests(self) -> list[str]:
        return [name for name in self.cohorts if name != TRAIN]

    @property
    def unselected(self) -> bool:
        """Whether `selection.filter` found too few genes in the whole training cohort."""
        return _unselected(self.modules)

    @property
    def corrected(self) -> list[str]:
        """The cohorts from which the fields under `remove` are removed: those scored as training's own."""
        own = [name for name in self.tests if self.cohorts[name].shares_source(self.cohorts[TRAIN])]
        return [TRAIN, *(name for name in own if self.scores[name].adaptation is None)]

    @cached_property
    def unseen(self) -> list[str]:
        """The labelled cohorts that the classifiers did not learn from: the tests, then the outer folds."""
        return [name for name in [*self.tests, CROSS_VALIDATION] if name in self.metrics.index]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        return self.tables["metrics"].set_index(["cohort", "classifier"]).sort_index()

    @cached_property
    def eigengenes(self) -> dict[str, pd.DataFrame]:
        return {name: self.scores[name].eigengenes for name in self.cohorts}

    @cached_property
    def module_names(self) -> list[str]:
        """The eigengenes that no label guided."""
        return [name for name in self.eigengenes[TRAIN] if name not in self.model.features.markers]

    def labels(self, cohort: str) -> np.ndarray:
        return np.array([*self.class_names, "unlabelled"])[self.scores[cohort].truth]

    def by_name(self, table: str) -> pd.DataFrame:
        """A table of numbered modules, with their eigengenes' names in place of the numbers."""
        return self.tables[table].assign(module=self.tables[table]["module"].map(module_name))

    @cached_property
    def traits(self) -> pd.DataFrame:
        samples = {name: cohort.samples for name, cohort in self.cohorts.items()}
        batches = self.study["remove"]["batches"]
        return traits_table(self.eigengenes, samples, traits=self.study.get("traits"), categorical=batches)

    @cached_property
    def quality(self) -> pd.DataFrame:
        return sample_quality({name: values[self.module_names] for name, values in self.eigengenes.items()})

    @cached_property
    def overview(self) -> pd.DataFrame:
        """By eigengene: what the page says of it in several places."""
        values, classes = self.eigengenes[TRAIN], self.scores[TRAIN].truth
        table = pd.DataFrame(index=values.columns.rename("module"))
        if self.modules is not None:
            eigengenes = self.model.features.eigengenes
            table["size"] = eigengenes.members["module"].value_counts()
            table["variance_explained"] = variance_explained(eigengenes)
        table["higher_in"] = np.array(self.class_names)[values.groupby(classes).mean().idxmax()]
        table["adjusted_pvalue"] = adjust_pvalues(welch_pvalues(values, classes).to_numpy())
        if self.modules is not None:
            hubs = self.by_name("hubs").groupby("module").head(3)
            table["hub_genes"] = hubs.groupby("module")["gene"].agg(", ".join)
        if "gene_sets" in self.study:
            best = self.by_name("enrichment").drop_duplicates("module").set_index("module")
            table["best_gene_set"] = best["gene_set"][best["adjusted_pvalue"] < SIGNIFICANT]
        return table

    @cached_property
    def drivers(self) -> pd.Series:
        """Each module's share of the network's absolute log odds in training, largest first."""
        if self.model.network is None:
            return pd.Series(dtype=float)
        sizes = (
            module_contributions(self.model.features, self.model.network, self.examples.profiles).abs().sum()
        )
        return (sizes[sizes > 1e-9] / sizes.sum()).sort_values(ascending=False, kind="stable")


def load_run(files: dict[str, Any], study: dict[str, Any], *, simulated: bool) -> Run:
    """From the paths of a run's files, under the names that the rule `write_report` gives them."""
    evaluation = archive.load(files["evaluation"])
    tables = evaluation["tables"] | archive.load(files["descriptions"])
    tables["preservation"] = archive.load(files["preservation"])
    for option in ON_REQUEST:
        if files[option]:
            tables |= archive.load(files[option])
    return Run(
        study=study,
        cohorts={cohort.name: cohort for cohort in map(archive.load, files["cohorts"])},
        model=load_model(files["model"]),
        modules=archive.load(files["modules"]),
        examples=archive.load(files["examples"]),
        scores=evaluation["scores"],
        tables=tables,
        warnings=tuple(archive.load(files["findings"]).warnings),
        selection=archive.load(files["selection"]) if files["selection"] else None,
        checksums={path: checksum(Path(path)) for path in files["knowledge"]},
        simulated=simulated,
        folds_unselected=sum(_unselected(archive.load(path)) for path in files["fold_modules"]),
        leftovers=leftovers(Path(files["model"]).parent, study),
    )


def leftovers(folder: Path, study: dict[str, Any]) -> tuple[str, ...]:
    unasked = [name for option, names in ON_REQUEST.items() if not study.get(option) for name in names]
    return tuple(name for name in unasked if (folder / name).exists())


def _unselected(modules: Modules | None) -> bool:
    return modules is not None and TOO_FEW_SELECTED in modules.notes
