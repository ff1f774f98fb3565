"""Eigengenes as WGCNA computes them, for a study without an outcome."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from eigenvote.classifiers.interface import Examples, Network, Profiles
from eigenvote.genes.choice import Training
from eigenvote.model.inner_folds import InnerFold
from eigenvote.model.projection import Adaptation, Explanation, Obstacle, StandardisedBatch
from eigenvote.modules.eigengenes import Eigengenes, module_weights
from eigenvote.platforms.standard import batch_moments, standardise, training_moments
from eigenvote.records import saved_as


@saved_as("plain-projection")
@dataclass(frozen=True)
class PlainProjection:
    """Genes are standardised within each cohort, and summed with the training weights."""

    moments: tuple[tuple[pd.Series, pd.Series], ...]
    """Each training cohort's means and deviations."""
    eigengenes: Eigengenes

    prefers_reference = True

    @property
    def genes(self) -> pd.Index:
        return self.moments[0][0].index

    def obstacle(self, values: pd.DataFrame, *, absolute: bool) -> Obstacle:
        return Obstacle.STANDARDISED

    def fit_batch(self, values: pd.DataFrame, *, absolute: bool) -> StandardisedBatch:
        return StandardisedBatch(None, False, *batch_moments(values, self.genes))

    def profiles(self, values: pd.DataFrame, adaptation: Adaptation) -> Profiles:
        batch = adaptation.batch
        genes = standardise(
            values, *((batch.centres, batch.spreads) if batch else self.moments[adaptation.platform or 0])
        )
        return Profiles(genes, self.eigengenes.project(genes))

    def unusual(self, values: pd.DataFrame, profiles: Profiles, adaptation: Adaptation) -> pd.Series:
        """There is no call to distrust; sample_quality.tsv marks the outliers."""
        return pd.Series(False, values.index)

    def explain(self, network: Network, profiles: Profiles) -> Explanation:
        return Explanation(network.contributions(profiles), self.eigengenes.coverage(profiles.genes))


def fit_projection(
    training: Training, labels: pd.Series | None, folds: Iterable[InnerFold]
) -> tuple[PlainProjection, Examples, pd.Series | None]:
    parts = [part for _, part in training.values[training.kept].groupby(training.cohorts)]
    moments = tuple(map(training_moments, parts))
    genes = pd.concat(standardise(part, *own) for part, own in zip(parts, moments, strict=True))
    eigengenes = Eigengenes.from_weights(genes, module_weights(genes, labels, training.classes))
    profiles = Profiles(genes, eigengenes.project(genes).fillna(0))
    return (
        PlainProjection(moments, eigengenes),
        Examples(profiles, training.classes, training.patients),
        labels,
    )
