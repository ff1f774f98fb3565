"""All that the report reads of a finished run."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples
from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.hubs import variance_explained
from eigenvote.evaluation.sample_quality import sample_quality
from eigenvote.evaluation.traits import traits_table, welch_pvalues
from eigenvote.model.fitting import FeatureFit
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.modules.guided import MARKERS
from eigenvote.modules.result import Modules
from eigenvote.settings.schema import CROSS_VALIDATION, TRAIN
from eigenvote.settings.study import Study
from eigenvote.study.findings import Findings

if TYPE_CHECKING:
    from eigenvote.selection.select import Selection

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Run:
    study: Study
    cohorts: dict[str, Cohort]
    model: Model
    fitted: FeatureFit
    scores: dict[str, Scores]
    """By cohort, with `cross_validation` where there are folds."""
    tables: dict[str, pd.DataFrame]
    """By the name of their file. Those that a study must ask for may be absent."""
    findings: Findings
    selection: Selection | None
    checksums: dict[str, str]
    """Of the input files that belong to no cohort."""
    simulated: bool
    folds_unselected: int = 0
    """The outer folds in which `selection.filter` found too few genes."""

    @property
    def modules(self) -> Modules | None:
        return self.fitted.modules

    @property
    def examples(self) -> Examples:
        return self.fitted.examples

    @property
    def markers(self) -> list[str]:
        return [name for name in self.eigengenes[TRAIN] if name.startswith(MARKERS)]

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.model.features.class_names

    @property
    def tests(self) -> list[str]:
        return [name for name in self.cohorts if name != TRAIN]

    @property
    def unselected(self) -> bool:
        """Whether `selection.filter` found too few genes in the whole training cohort."""
        return self.fitted.selection_too_small

    @property
    def corrected(self) -> list[str]:
        """The cohorts from which the fields under `remove` are removed."""
        adaptations = {name: self.scores[name].adaptation for name in self.tests}
        return [TRAIN, *(name for name, each in adaptations.items() if each and each.platform is not None)]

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
        return [name for name in self.eigengenes[TRAIN] if name not in self.markers]

    def labels(self, cohort: str) -> np.ndarray:
        return np.array([*self.class_names, "unlabelled"])[self.scores[cohort].truth]

    def by_name(self, table: str) -> pd.DataFrame:
        """A table of numbered modules, with their eigengenes' names in place of the numbers."""
        return self.tables[table].assign(module=self.tables[table]["module"].map(module_name))

    @cached_property
    def traits(self) -> pd.DataFrame:
        samples = {name: cohort.samples for name, cohort in self.cohorts.items()}
        batches = self.study.remove.batches
        return traits_table(self.eigengenes, samples, traits=self.study.traits, categorical=batches)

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
        if self.study.gene_sets:
            best = self.by_name("enrichment").drop_duplicates("module").set_index("module")
            table["best_gene_set"] = best["gene_set"][best["adjusted_pvalue"] < SIGNIFICANT]
        return table

    @cached_property
    def drivers(self) -> pd.Series:
        """Each module's share of the network's absolute log odds in training, largest first."""
        if self.model.network is None:
            return pd.Series(dtype=float)
        sizes = (
            self.model.features.projection.explain(self.model.network, self.examples.profiles)
            .contributions.abs()
            .sum()
        )
        return (sizes[sizes > 1e-9] / sizes.sum()).sort_values(ascending=False, kind="stable")
