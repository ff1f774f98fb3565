"""All that the report reads of a finished run."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples
from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.hubs import variance_explained
from eigenvote.evaluation.sample_quality import sample_quality
from eigenvote.evaluation.traits import traits_table
from eigenvote.model.fitting import FeatureFit
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.modules.result import Modules
from eigenvote.report.statements import SIGNIFICANT, Answer, Summary
from eigenvote.settings.schema import CROSS_VALIDATION, LEFT_OUT, TRAIN
from eigenvote.settings.study import Study
from eigenvote.study.findings import Findings

if TYPE_CHECKING:  # a dataclass would trigger a lazy import
    from eigenvote.report.outcomes.interface import OutcomeReport
    from eigenvote.selection.select import Selection

WORTH_DRAWING = 0.02  # of the contributions
FEW = 10


@dataclass(frozen=True)
class Run:
    study: Study
    outcome: OutcomeReport
    cohorts: dict[str, Cohort]
    """The training cohorts, then the tests."""
    model: Model
    fitted: FeatureFit
    scores: dict[str, Scores]
    """By cohort of the tables: `train`, any `cross_validation` and `left_out_NAME`, and the tests."""
    tables: dict[str, pd.DataFrame]
    """By the name of their file. Those that a study must ask for may be absent."""
    findings: Findings
    selection: Selection | None
    checksums: dict[str, str]
    """Of the input files that belong to no cohort."""
    simulated: bool
    folds_unselected: int = 0
    """The outer folds in which `selection.filter` found too few genes."""

    def with_tables(self, **tables: pd.DataFrame) -> Self:
        return replace(self, tables=self.tables | tables)

    @cached_property
    def summary(self) -> Summary:
        return self.outcome.summary(self)

    @property
    def modules(self) -> Modules | None:
        """What WGCNA found."""
        return self.fitted.modules

    @property
    def has_genes(self) -> bool:
        """False where the study gave ready-made eigengenes."""
        return self.fitted.labels is not None

    @property
    def examples(self) -> Examples:
        return self.fitted.examples

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.model.features.class_names

    @property
    def training(self) -> list[str]:
        return [platform.name for platform in self.model.features.platforms]

    @property
    def tests(self) -> list[str]:
        return [name for name in self.cohorts if name not in self.training]

    @property
    def left_out(self) -> list[str]:
        return [LEFT_OUT + name for name in self.training if LEFT_OUT + name in self.scores]

    @property
    def corrected(self) -> list[str]:
        """The cohorts from which the fields under `remove` are removed."""
        adaptations = {name: self.scores[name].adaptation for name in self.tests}
        own = [name for name, each in adaptations.items() if each and each.platform is not None]
        return [*self.training, *own]

    @cached_property
    def unseen(self) -> list[str]:
        """The labelled cohorts that were not learned from: those left out, the tests, the outer folds."""
        measured = set(self.tables["metrics"].get("cohort", ()))
        return [name for name in [*self.left_out, *self.tests, CROSS_VALIDATION] if name in measured]

    @cached_property
    def metrics(self) -> dict[tuple[str, str], dict[str, float]]:
        """The rows of metrics.tsv, by cohort and classifier."""
        return self.tables["metrics"].set_index(["cohort", "classifier"]).to_dict("index")

    @cached_property
    def comparisons(self) -> dict[tuple[str, str, str], dict[str, float]]:
        """The rows of comparisons.tsv, by cohort, classifier and the other one."""
        return self.tables["comparisons"].set_index(["cohort", "classifier", "other"]).to_dict("index")

    @cached_property
    def _places(self) -> dict[str, tuple[Scores, slice]]:
        """By input cohort: where its samples are. The training cohorts' labelled ones follow each other."""
        ends = np.cumsum([0, *(self.cohorts[name].labels.count() for name in self.training)])
        own = {name: (self.scores[TRAIN], slice(*ends[n : n + 2])) for n, name in enumerate(self.training)}
        return own | {name: (self.scores[name], slice(None)) for name in self.tests}

    @cached_property
    def eigengenes(self) -> dict[str, pd.DataFrame]:
        """By input cohort."""
        return {name: scores.eigengenes.iloc[rows] for name, (scores, rows) in self._places.items()}

    @cached_property
    def details(self) -> dict[str, pd.DataFrame]:
        """By input cohort."""
        return {name: scores.details.iloc[rows] for name, (scores, rows) in self._places.items()}

    @property
    def module_names(self) -> list[str]:
        return list(self.scores[TRAIN].eigengenes)

    def codes(self, cohort: str) -> np.ndarray:
        """Each sample's class code, or -1, for an input cohort or one of the tables."""
        scores, rows = self._places.get(cohort) or (self.scores[cohort], slice(None))
        return scores.truth[rows]

    def labels(self, cohort: str) -> np.ndarray:
        return np.array([*self.class_names, "unlabelled"])[self.codes(cohort)]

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
        return sample_quality({name: self.scores[name].eigengenes for name in (TRAIN, *self.tests)})

    @cached_property
    def overview(self) -> pd.DataFrame:
        """By eigengene: what the page says of it in several places."""
        table = pd.DataFrame(index=pd.Index(self.module_names, name="module"))
        if self.has_genes:
            eigengenes = self.model.features.eigengenes
            table["size"] = eigengenes.members["module"].value_counts()
            table["variance_explained"] = variance_explained(eigengenes)
        found = self.outcome.associations(self).reindex(table.index)
        table["direction"] = found["direction"]
        table["adjusted_pvalue"] = adjust_pvalues(found["pvalue"].to_numpy(float))
        if self.has_genes:
            hubs = self.by_name("hubs").query("kme > 0").groupby("module").head(3)
            table["hub_genes"] = hubs.groupby("module")["gene"].agg(", ".join)
        if self.study.gene_sets:
            best = self.by_name("enrichment").drop_duplicates("module").set_index("module")
            table["best_gene_set"] = best["gene_set"][best["adjusted_pvalue"] < SIGNIFICANT]
        return table

    @cached_property
    def small_modules(self) -> set[str]:
        """Those that the network formed of genes outside WGCNA's modules."""
        table = self.tables["network_modules"]
        return set(table["module"][table["origin"] == "small"])

    @cached_property
    def drawn_modules(self) -> list[str]:
        """Those worth a place in figures: all but the small ones that carry little."""
        slight = {name for name in self.small_modules if self.drivers.get(name, 0) < WORTH_DRAWING}
        return [name for name in self.module_names if name not in slight] or self.module_names[:FEW]

    @cached_property
    def has_signal(self) -> bool:
        """False where held-out training samples, or else the test cohorts, were predicted as by chance."""
        if (why := self.scores[TRAIN].explanation) and not why.has_signal:
            return False
        verdicts = self.summary.verdicts
        own = [each for each in verdicts if each.cohort not in self.tests] or verdicts
        return not own or any(each.answer is not Answer.NOT_SHOWN for each in own)

    @cached_property
    def drivers(self) -> pd.Series:
        """Given a signal: each module's share of the absolute contributions in training, largest first."""
        if (explanation := self.scores[TRAIN].explanation) is None or not self.has_signal:
            return pd.Series(dtype=float)
        sizes = explanation.contributions.abs().sum()
        return (sizes[sizes > 1e-9] / sizes.sum()).sort_values(ascending=False, kind="stable")
