"""The robust projection of format 1: ranks within each sample, or a batch placed by its class mix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Network, Profiles
from eigenvote.cohorts.scale import has_zero_means
from eigenvote.model.format1.ranks import RankScale
from eigenvote.model.projection import Adaptation, Batch, Explanation, Obstacle, StandardisedBatch
from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.platforms.class_mix import ClassMixEstimator, mixture_moments
from eigenvote.platforms.novelty import OutlierLimits
from eigenvote.platforms.standard import batch_moments, standardise
from eigenvote.records import saved_as

MARKERS = "markers"
SURELY_LEVELS = 0.5  # correlation with the training levels, which ratios do not have
LEAST_AGREEMENT = 0.25  # platforms agree on which genes are high at about 0.65; unrelated values at 0


@saved_as("marker-projection")
@dataclass(frozen=True)
class MarkerProjection:
    ranks: RankScale | None
    """Present where samples are compared through the order of their own genes."""
    means: pd.Series
    deviations: pd.Series
    """Of each kept gene, after the ranks."""
    class_means: pd.DataFrame
    class_squares: pd.DataFrame
    """Classes x kept genes: the first two moments of the standardised genes."""
    eigengenes: Eigengenes
    """The modules, then the label-guided markers."""
    mix: ClassMixEstimator
    limits: OutlierLimits
    holds_eigengenes: bool

    prefers_reference = False

    @property
    def genes(self) -> pd.Index:
        return self.means.index

    def obstacle(self, values: pd.DataFrame, *, absolute: bool) -> Obstacle | None:
        if self.holds_eigengenes:
            return Obstacle.CENTRED_EIGENGENES if has_zero_means(values) else None
        if self.ranks is None:
            return Obstacle.NO_LEVELS
        return None if absolute or self.ranks.agreement(values).median() > SURELY_LEVELS else Obstacle.RATIOS

    def fit_batch(self, values: pd.DataFrame, *, absolute: bool) -> Batch:
        """Give each gene the mean and deviation that training would have in the batch's class mix."""
        centres, spreads = batch_moments(values, self.genes)
        mix, may_be_one_class = self.mix.estimate(standardise(values, centres, spreads))
        expected, spread = mixture_moments(mix, self.class_means.to_numpy(), self.class_squares.to_numpy())
        return StandardisedBatch(
            mix, may_be_one_class, centres - expected * spreads / spread, spreads / spread
        )

    def profiles(self, values: pd.DataFrame, adaptation: Adaptation) -> Profiles:
        platform_noise = None
        if batch := adaptation.batch:
            genes = standardise(values, batch.centres, batch.spreads)
        elif self.ranks is None:
            genes = standardise(values, self.means, self.deviations)
        else:
            genes = standardise(self.ranks.apply(values), self.means, self.deviations)
            # Ranks cannot remove a platform's offsets, which show in how far out a sample lies.
            variances = self.deviations**2
            excess = ((genes**2 - 1) * variances).mean(axis=1).clip(lower=0)
            platform_noise = pd.DataFrame(np.outer(excess, 1 / variances), genes.index, genes.columns)
        return Profiles(genes, self.eigengenes.project(genes), self.eigengenes.noise(genes, platform_noise))

    def unusual(self, values: pd.DataFrame, profiles: Profiles, adaptation: Adaptation) -> pd.Series:
        if adaptation.batch or self.ranks is None:
            genes_differ = self.limits.genes_beyond(profiles.genes)
        else:
            # Another platform alone moves ranked genes far, so here their order is judged instead.
            genes_differ = self.ranks.agreement(values) <= LEAST_AGREEMENT
        return genes_differ | self.limits.eigengenes_beyond(profiles.eigengenes, profiles.noise)

    def explain(self, network: Network, profiles: Profiles) -> Explanation:
        """A marker's part goes to the modules of its genes; that of other genes stays as `markers`."""
        markers, members = list(self.mix.markers.names), self.eigengenes.members
        by_node = network.contributions(profiles)
        guided = members["module"].isin(markers)
        homes = members[~guided].set_index("gene")["module"]
        totals = by_node.drop(columns=markers).assign(**{MARKERS: 0.0})
        for marker, genes in members[guided].groupby("module"):
            terms = profiles.genes[genes["gene"]].fillna(0) * genes["weight"].to_numpy()
            parts = terms.T.groupby(homes.reindex(terms.columns).fillna(MARKERS)).sum().T
            totals[parts.columns] += parts.mul(by_node[marker] / parts.sum(axis=1), axis=0).fillna(0)

        probabilities = network.predict(profiles).probabilities
        last_two = np.argsort(probabilities, axis=1, kind="stable")[:, -2:]
        odds = np.log(np.take_along_axis(probabilities, last_two, axis=1)) @ [-1, 1]
        coverage = self.eigengenes.coverage(profiles.genes)
        coverage = coverage.assign(**{MARKERS: coverage[markers].mean(axis=1)})
        return Explanation(totals, coverage, odds - totals.sum(axis=1).to_numpy(), last_two[:, 0])
