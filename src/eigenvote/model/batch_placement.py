"""Place an unlabelled batch from a new platform among the classes of a module network."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.genes.effects import WINSOR
from eigenvote.io.arrays import with_columns
from eigenvote.model.projection import Batch
from eigenvote.modules.signature import Signature
from eigenvote.networks.linear_gaussian import LinearGaussian
from eigenvote.platforms.batch_mix import ScoreShapes
from eigenvote.platforms.causes import Cause
from eigenvote.platforms.normalisation import PlatformScale
from eigenvote.platforms.reliability import agreement, measurability

WELL_SEPARATED = 0.9  # held-out AUC; under it, a mix of classes has much the shape of a single one
SURELY_MIXED = 4  # a log Bayes factor against a single class: about 50 to 1
LOPSIDED = 0.7  # a class's share from which the rest may be only its tail
NEARLY_ALL = 0.85  # a class's share from which users are warned
MISFIT = 0.02  # log likelihood that a mix gains on each sample of a large class, whose shape is never exact
LARGE = 100  # samples, beyond which that shows
TRUST = 0.7  # of the log odds, which were calibrated on the training platform and hold less on another
ITERATIONS = 3  # as z-scores are cut off, scores do not quite follow a shift


@dataclass(frozen=True)
class PlacedBatch(Batch):
    scale: PlatformScale | None
    """None where each sample is placed by its own levels instead."""
    reliability: np.ndarray | float = 1
    """By gene of the signature."""
    usual_distance: float | None = None
    """Of its samples from the point halfway between the classes. None where nodes are left as they are."""

    def trust(self, z_scores: pd.DataFrame) -> np.ndarray | float:
        """By sample, a factor on its nodes: lower for a noisy one, which lies far out in all the genes."""
        if self.usual_distance is None:
            return 1
        return TRUST / (_distances(z_scores)[:, None] / self.usual_distance).clip(0.5)


def _distances(z_scores: pd.DataFrame) -> np.ndarray:
    """Each sample's root mean square."""
    squares = z_scores.to_numpy().clip(-WINSOR, WINSOR) ** 2
    return np.sqrt(np.nansum(squares, axis=1) / np.maximum((~np.isnan(squares)).sum(axis=1), 1)).clip(1e-12)


@dataclass(frozen=True)
class Placer:
    """The parts of a model that place a batch."""

    signature: Signature
    gaussian: LinearGaussian
    class_means: pd.DataFrame
    shapes: ScoreShapes

    def place(
        self, scale: PlatformScale, z_scores: pd.DataFrame, nodes_alone: Callable[[], pd.DataFrame] | None
    ) -> PlacedBatch:
        """From the batch's own scale and z-scores, and its nodes by absolute levels, if those can be had."""
        genes = self.signature.genes
        z_scores, effects = with_columns(z_scores, genes), self.class_means[genes].to_numpy()
        reliability = measurability(scale, genes)
        reliability = reliability * agreement(
            z_scores.to_numpy(), self._scores(z_scores, reliability), effects
        )
        scores = self._scores(z_scores, reliability)
        mix = self.shapes.estimate(scores)
        separable, evidence = (
            self.shapes.auc >= WELL_SEPARATED,
            mix.evidence - MISFIT * max(len(scores) - LARGE, 0),
        )

        in_doubt = bool(evidence < SURELY_MIXED or mix.shares.max() > NEARLY_ALL)
        if nodes_alone and (in_doubt or mix.shares.max() > LOPSIDED):
            calls = self.gaussian.scores(nodes_alone().to_numpy()).argmax(axis=1)
            shares = np.bincount(calls, minlength=len(effects)) / len(calls)
            if separable and shares.max() > LOPSIDED:
                return PlacedBatch(shares, False, None, by_levels=True)
            in_doubt = in_doubt and bool(shares.max() > LOPSIDED)

        # The z-scores are centred on the batch. Move them along the classes until the scores lie as found.
        wanted = mix.centre + (mix.gain - 1 / TRUST) * (
            self.gaussian.intercepts - self.gaussian.intercepts.mean()
        )
        measured = pd.DataFrame(np.where(z_scores.notna().any(), effects, np.nan), columns=genes)
        inverse, moves = (
            np.linalg.pinv(self._scores(measured, reliability), rtol=1e-3),
            np.zeros(len(effects)),
        )
        for _ in range(ITERATIONS):
            moves = (moves + (wanted - scores.mean(axis=0)) @ inverse).clip(-2, 2)
            scores = self._scores(z_scores + moves @ effects, reliability)
        one_class = separable and not nodes_alone and evidence < 0
        return PlacedBatch(
            mix.shares,
            in_doubt and not one_class,
            scale.shifted(-moves @ self.class_means),
            reliability,
            float(np.median(_distances(z_scores + moves @ effects))),
            withheld=Cause.ONE_CLASS if one_class else None,
        )

    def _scores(self, z_scores: pd.DataFrame, reliability: np.ndarray) -> np.ndarray:
        """Samples x classes, without the intercepts."""
        scores = self.signature.nodes(z_scores, reliability).to_numpy() @ self.gaussian.slopes
        return scores - scores.mean(axis=1, keepdims=True)
