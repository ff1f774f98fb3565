"""The projection of Agrahari et al. (2018): genes, then eigengenes, standardised within each cohort."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from eigenvote.classifiers.interface import Examples, Network, Profiles
from eigenvote.classifiers.vote import fit_vote
from eigenvote.cohorts.scale import has_zero_means
from eigenvote.genes.choice import Training
from eigenvote.genes.markers import marker_weights
from eigenvote.model.inner_folds import InnerFold
from eigenvote.model.projection import Adaptation, Explanation, Obstacle, Projection, StandardisedBatch
from eigenvote.modules.eigengenes import Eigengenes, module_weights
from eigenvote.platforms.class_mix import ClassMixEstimator
from eigenvote.platforms.novelty import OutlierLimits
from eigenvote.platforms.standard import batch_moments, standardise, training_moments
from eigenvote.records import saved_as
from eigenvote.settings.study import Study

if TYPE_CHECKING:
    from eigenvote.model.outcomes.interface import Target


@dataclass(frozen=True)
class PaperBatch(StandardisedBatch):
    eigengene_centres: pd.Series
    eigengene_spreads: pd.Series


@saved_as("paper-projection")
@dataclass(frozen=True)
class PaperProjection:
    means: pd.Series
    deviations: pd.Series
    eigengenes: Eigengenes
    limits: OutlierLimits
    holds_eigengenes: bool
    mix: ClassMixEstimator | None
    """Only to warn of a batch of one class. Without it, no batch can show that it is mixed."""

    prefers_reference = False

    @property
    def genes(self) -> pd.Index:
        return self.means.index

    def obstacle(self, values: pd.DataFrame, *, absolute: bool) -> Obstacle | None:
        if not self.holds_eigengenes:
            return Obstacle.PAPER
        # Pigengene centres a projection within its cohort, and inflates its spread.
        return Obstacle.CENTRED_EIGENGENES if has_zero_means(values) else None

    def fit_batch(self, values: pd.DataFrame, *, absolute: bool) -> PaperBatch:
        centres, spreads = batch_moments(values, self.genes)
        genes = standardise(values, centres, spreads)
        eigengenes = self.eigengenes.project(genes)
        may_be_one_class = self.mix is None or self.mix.estimate(genes)[1]
        return PaperBatch(None, may_be_one_class, centres, spreads, eigengenes.mean(), eigengenes.std())

    def profiles(self, values: pd.DataFrame, adaptation: Adaptation) -> Profiles:
        batch: PaperBatch | None = adaptation.batch
        if batch is None:
            genes = standardise(values, self.means, self.deviations)
            return Profiles(genes, self.eigengenes.project(genes))
        genes = standardise(values, batch.centres, batch.spreads)
        projected = self.eigengenes.project(genes)
        return Profiles(genes, standardise(projected, batch.eigengene_centres, batch.eigengene_spreads))

    def unusual(self, values: pd.DataFrame, profiles: Profiles, adaptation: Adaptation) -> pd.Series:
        noise = self.eigengenes.noise(profiles.genes)
        return self.limits.genes_beyond(profiles.genes) | self.limits.eigengenes_beyond(
            profiles.eigengenes, noise
        )

    def explain(self, network: Network, profiles: Profiles) -> Explanation:
        return Explanation(network.contributions(profiles), self.eigengenes.coverage(profiles.genes))


def fit_projection(
    training: Training, labels: pd.Series | None, folds: Iterable[InnerFold]
) -> tuple[PaperProjection, Examples, pd.Series | None]:
    kept = training.values[training.kept]
    means, deviations = training_moments(kept)
    genes = standardise(kept, means, deviations)
    weights = module_weights(genes, labels, training.classes)
    eigengenes = Eigengenes.from_weights(genes, weights)
    projected = eigengenes.project(genes).fillna(0)
    markers = marker_weights(genes.to_numpy(), training.classes, deviations.to_numpy())
    projection = PaperProjection(
        means,
        deviations,
        eigengenes,
        OutlierLimits.fit(genes, projected),
        training.holds_eigengenes,
        ClassMixEstimator.fit(genes, pd.DataFrame(markers, genes.columns), training.classes),
    )
    profiles = Profiles(genes, projected)
    return (
        projection,
        Examples(profiles, training.classes, training.patients, deviations=deviations.to_numpy()),
        labels,
    )


def fit_network(
    projection: Projection,
    examples: Examples,
    outcome: Target,
    study: Study,
    threads: int | None,
) -> Network:
    settings = study.networks
    return fit_vote(examples, count=settings.count, voters=settings.voters, seed=study.seed, threads=threads)
