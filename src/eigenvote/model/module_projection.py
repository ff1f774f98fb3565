"""The robust protocol's projection: any platform's values to z-scores, module nodes and eigengenes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Network, Profiles
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.cohorts.scale import has_zero_means
from eigenvote.model.batch_placement import PlacedBatch, Placer
from eigenvote.model.projection import Adaptation, Basis, Explanation, Obstacle
from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.modules.signature import Signature
from eigenvote.networks.linear_gaussian import LinearGaussian
from eigenvote.platforms.batch_mix import ScoreShapes
from eigenvote.platforms.normalisation import PlatformScale
from eigenvote.platforms.novelty import OutlierLimits
from eigenvote.records import saved_as

SURELY_LEVELS = 0.5  # correlation with the training levels, which ratios do not have
LEAST_AGREEMENT = 0.25  # platforms agree on which genes are high at about 0.65; unrelated values at 0


@saved_as("module-projection")
@dataclass(frozen=True)
class ModuleProjection:
    scales: tuple[PlatformScale, ...]
    """One for each training cohort."""
    class_means: pd.DataFrame
    """Classes x kept genes, as z-scores."""
    training_means: pd.Series
    """By kept gene: the mean z-score of the training samples."""
    signature: Signature
    gaussian: LinearGaussian
    eigengenes: Eigengenes
    shapes: ScoreShapes | None
    """Where held-out samples of each class scored. Without classes, a batch is simply centred."""
    limits: OutlierLimits
    holds_eigengenes: bool

    @property
    def genes(self) -> pd.Index:
        return self.training_means.index

    @property
    def prefers_reference(self) -> bool:
        return not self.holds_eigengenes

    def obstacle(self, values: pd.DataFrame, *, absolute: bool) -> Obstacle | None:
        if self.holds_eigengenes:
            return Obstacle.CENTRED_EIGENGENES if has_zero_means(values) else None
        if not self._with_levels:
            return Obstacle.NO_LEVELS
        return None if absolute or self._agreement(values).median() > SURELY_LEVELS else Obstacle.RATIOS

    def fit_batch(self, values: pd.DataFrame, *, absolute: bool) -> PlacedBatch:
        scale, z_scores = PlatformScale.fit(values, absolute=absolute, rankable=not self.holds_eigengenes)
        if self.shapes is None:
            return PlacedBatch(None, False, scale)

        def nodes_alone() -> pd.DataFrame:
            return self.signature.nodes(*self._by_levels(values, self._with_levels))

        has_levels = not self.holds_eigengenes and self.obstacle(values, absolute=absolute) is None
        placer = Placer(self.signature, self.gaussian, self.class_means, self.shapes)
        return placer.place(scale, z_scores, nodes_alone if has_levels else None)

    def profiles(self, values: pd.DataFrame, adaptation: Adaptation) -> Profiles:
        batch: PlacedBatch | None = adaptation.batch
        own = [] if adaptation.platform is None else [self.scales[adaptation.platform]]
        if batch and batch.scale:
            z_scores, reliability = batch.scale.apply(values, self.genes), batch.reliability
        elif adaptation.basis is Basis.TRAINING:
            z_scores, reliability = own[0].apply(values, self.genes), 1
        else:
            z_scores, reliability = self._by_levels(values, own or self._with_levels or self.scales)
        genes = z_scores - self.training_means.to_numpy()
        nodes = self.signature.nodes(z_scores, reliability) * (
            batch.trust(z_scores[self.signature.genes]) if batch else 1
        )
        return Profiles(genes, self.eigengenes.project(genes), self.eigengenes.noise(genes), nodes)

    def unusual(self, values: pd.DataFrame, profiles: Profiles, adaptation: Adaptation) -> pd.Series:
        if (adaptation.batch and adaptation.batch.scale) or not self._with_levels:
            genes_differ = self.limits.genes_beyond(profiles.genes)
        else:
            # Another platform alone moves ranked genes far, so here their order is judged instead.
            genes_differ = self._agreement(values) <= LEAST_AGREEMENT
        return genes_differ | self.limits.eigengenes_beyond(profiles.eigengenes, profiles.noise)

    def explain(self, network: Network, profiles: Profiles) -> Explanation:
        assert isinstance(network, ModuleNetwork)
        assert profiles.nodes is not None
        favoured, rivals = self.gaussian.compared(profiles.nodes.to_numpy())
        return Explanation(
            network.contributions(profiles),
            self.signature.coverage(profiles.genes),
            self.gaussian.intercepts[favoured] - self.gaussian.intercepts[rivals],
            rivals,
            favoured,
            network.has_signal,
            nodes=profiles.nodes,
        )

    @property
    def _with_levels(self) -> list[PlatformScale]:
        return [scale for scale in self.scales if scale.has_levels]

    def _agreement(self, values: pd.DataFrame) -> pd.Series:
        return pd.Series(np.max([scale.agreement(values) for scale in self._with_levels], 0), values.index)

    def _by_levels(
        self, values: pd.DataFrame, scales: Sequence[PlatformScale]
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Z-scores, and the reliability of the signature's genes in each sample.

        Several training platforms are averaged, as their own offsets then partly cancel. An offset hits a
        strong gene as hard as a weak one, so the more foreign a sample, the more evenly genes are weighed.
        """
        placed, foreignness = zip(*(scale.place(values, self.genes) for scale in scales), strict=True)
        counts = (~np.isnan(placed)).sum(axis=0)
        z_scores = np.nansum(placed, axis=0) / np.where(counts, counts, np.nan)
        reliability = self.signature.shares.to_numpy() ** -np.array(foreignness, float).min(axis=0)[:, None]
        return pd.DataFrame(z_scores, values.index, self.genes), reliability
