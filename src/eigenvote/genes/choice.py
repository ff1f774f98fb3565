"""Choose the probe that stands for each gene, and the genes that go on to the modules."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Self, cast

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError
from eigenvote.genes.effects import GeneTest
from eigenvote.genes.nuisance import Nuisance
from eigenvote.io.arrays import column_moments
from eigenvote.records import saved_as

if TYPE_CHECKING:
    from eigenvote.model.outcomes.interface import Outcome, Target

FEWEST_PROBES = 20
LEAST_MEASURED = 0.5  # the share of samples that WGCNA asks of a gene


@saved_as("training-platform")
@dataclass(frozen=True)
class TrainingPlatform:
    """What it takes to know a training cohort's own samples, and to read them as training did."""

    name: str
    probes: pd.Series
    """The probe that stands for each gene."""
    absolute: bool
    """Whether genes can be compared within a sample."""
    source: str
    feature_digest: str
    """As in the Cohort."""
    nuisance: Nuisance | None
    """What was removed from the values first."""


@dataclass(frozen=True)
class Training:
    """Labelled samples with one column a gene: all that the later steps learn from."""

    values: pd.DataFrame
    """Samples x genes, most significant first. Each cohort has its own scale, and NaN for what it lacks."""
    genes: pd.DataFrame
    """By gene, in the same order: probe, statistic, pvalue, kept, and its number of probes."""
    outcome: Outcome
    observed: pd.DataFrame
    samples: pd.DataFrame
    """Both by sample, as in the Cohort."""
    classes: np.ndarray
    """Each sample's position in `class_names`. With two classes, 1 is the positive one."""
    patients: np.ndarray | None
    platforms: tuple[TrainingPlatform, ...]
    """One for each training cohort."""
    cohorts: np.ndarray
    """Each sample's position in `platforms`."""
    holds_eigengenes: bool
    sources: tuple[Cohort | None, ...]
    """For inner folds, where labels had a say in a cohort's `values`: its most variable probes, as read."""
    preselected: bool = False
    """Whether these labels chose the genes that there are, as they do a panel's."""

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.outcome.class_names

    @property
    def gene_test(self) -> GeneTest:
        return cast("Target", self.outcome).gene_test(self)

    @property
    def kept(self) -> pd.Index:
        return self.genes.index[self.genes["kept"]]

    @property
    def gene_pvalues(self) -> pd.Series:
        """Each gene's p-value, corrected for being the smallest of its probes' (Sidak)."""
        with np.errstate(divide="ignore"):
            return -np.expm1(self.genes["probes"] * np.log1p(-self.genes["pvalue"]))

    def by_cohort(self, values: pd.DataFrame) -> list[pd.DataFrame]:
        """Each cohort's rows of a table by sample, which are adjacent and so need no copy."""
        bounds = np.searchsorted(self.cohorts, np.arange(len(self.platforms) + 1))
        return [values.iloc[start:stop] for start, stop in pairwise(bounds)]

    def keeping(self, genes: pd.Index) -> Self:
        """With these genes kept in place of the best ones."""
        return replace(self, genes=self.genes.assign(kept=self.genes.index.isin(genes)))

    def measuring_only(self, genes: pd.Index) -> Self:
        """As if the platform had no other genes, not even to rank against."""
        inside = self.genes.index.isin(genes)
        return replace(
            self,
            values=self.values.loc[:, inside],
            genes=self.genes[inside].assign(kept=True),
            preselected=True,
            platforms=tuple(
                replace(each, probes=each.probes[each.probes.index.isin(genes)]) for each in self.platforms
            ),
        )


def probes_kept(probes: int, keep: float) -> int:
    return max(round(keep * probes), FEWEST_PROBES)


def probe_spreads(values: pd.DataFrame) -> pd.DataFrame:
    """In place of a test, where there is nothing to compare: each feature's deviation."""
    return pd.DataFrame({"statistic": values.std().where(values.max() > values.min()), "pvalue": np.nan})


def best_probes(cohort: Cohort, outcome: Outcome, *, keep: float = 1, most: int = 1) -> pd.DataFrame:
    """By gene, most significant first: its best probe, with the columns of `Training.genes`."""
    probes = outcome.test_probes(cohort)
    probes["probe"] = probes.index
    probes["gene"] = cohort.genes
    probes.loc[cohort.values.count() < LEAST_MEASURED * len(cohort.values), ["statistic", "pvalue"]] = np.nan
    if cohort.holds_eigengenes:
        probes["kept"] = True
    else:
        # The statistic orders p-values that have underflowed to zero.
        probes = probes.iloc[np.lexsort((-probes["statistic"].abs(), probes["pvalue"]))]
        probes["kept"] = np.arange(len(probes)) < probes_kept(len(probes), keep)

    usable = probes.dropna(subset=["gene", "statistic"])
    genes = usable.drop_duplicates("gene").set_index("gene").assign(probes=usable["gene"].value_counts())
    genes["kept"] &= np.arange(len(genes)) < most
    if not genes["kept"].any():
        raise InputError(
            f"None of the best {keep:.0%} of the {len(probes)} probes varies and stands for one gene. "
            "Check the annotation, or raise genes.keep."
        )
    return genes


def _by_variable_probes(cohort: Cohort, genes: pd.Index) -> Cohort:
    """With only each gene's probe of the highest variance, among those measured in half of the samples."""
    matrix = cohort.values.to_numpy()
    measured = np.isnan(matrix).sum(axis=0) <= (1 - LEAST_MEASURED) * len(matrix)
    ranked = cohort.genes.iloc[
        np.argsort(-column_moments(matrix)[1] * measured, kind="stable")
    ].drop_duplicates()
    probes = ranked.index[pd.Index(ranked).get_indexer(genes)]
    return replace(cohort, values=cohort.values[probes], genes=cohort.genes[probes])


def choose_genes(
    cohort: Cohort, outcome: Outcome, *, keep: float, most: int, nuisance: Nuisance | None = None
) -> Training:
    """Keep the best share of the probes, then of each gene its probe with the smallest p-value.

    Probes of no gene or of several are dropped, as are those that cannot be tested. Of ready-made
    eigengenes all are kept, in their own order. `nuisance` is removed first.
    """
    source = cohort if nuisance is not None or cohort.genes.dropna().duplicated().any() else None
    if nuisance is not None:
        cohort = nuisance.remove(cohort)
    classes = pd.Index(outcome.class_names).get_indexer(cohort.labels)
    genes = best_probes(cohort, outcome, keep=keep, most=most)
    return Training(
        values=cohort.values[genes["probe"]].set_axis(genes.index, axis=1),
        genes=genes,
        outcome=outcome,
        observed=cohort.observed,
        samples=cohort.samples,
        classes=classes,
        patients=None if cohort.patients is None else pd.factorize(cohort.patients)[0],
        platforms=(
            TrainingPlatform(
                cohort.name, genes["probe"], cohort.absolute, cohort.source, cohort.feature_digest, nuisance
            ),
        ),
        cohorts=np.zeros(len(classes), int),
        holds_eigengenes=cohort.holds_eigengenes,
        sources=(source and _by_variable_probes(source, genes.index),),
    )
