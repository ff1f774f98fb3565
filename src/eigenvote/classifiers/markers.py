"""A ridge regression on each class's best genes, which shows what the network's modules add."""

from dataclasses import dataclass

import numpy as np

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.tuning_folds import held_out_masks
from eigenvote.genes.markers import marker_weights
from eigenvote.networks.softmax import fit_softmax
from eigenvote.records import saved_as


@saved_as("marker-ridge")
@dataclass(frozen=True)
class MarkerRidge:
    signature: tuple[str, ...]
    weights: np.ndarray
    """Genes x contrasts; each sum has deviation 1 in training."""
    shares: np.ndarray
    """Genes x contrasts: each gene's part in that variance, by which others stand in for a missing one."""
    coefficients: np.ndarray
    """Contrasts x classes."""
    intercepts: np.ndarray

    def predict(self, profiles: Profiles) -> Prediction:
        genes = profiles.genes[list(self.signature)].to_numpy()
        reach = ~np.isnan(genes) @ self.shares
        sums = np.nan_to_num(genes) @ self.weights / np.where(reach > 0, reach, np.inf)
        return Prediction.from_log_scores(sums @ self.coefficients + self.intercepts)


def fit_markers(examples: Examples, *, seed: int) -> MarkerRidge:
    """The probabilities are fitted to each sample's sums under weights that were learned without it."""
    genes, classes = examples.profiles.genes.to_numpy(), examples.classes
    deviations = np.ones(genes.shape[1]) if examples.deviations is None else examples.deviations
    filled = np.nan_to_num(genes)

    def unit_weights(rows: np.ndarray) -> np.ndarray:
        weights = marker_weights(genes[rows], classes[rows], deviations)
        return weights / (filled @ weights)[rows].std(axis=0).clip(1e-12)

    weights = unit_weights(np.ones(len(classes), bool))
    sums = filled @ weights
    shares = weights * (filled.T @ sums) / len(sums)
    for held_out in held_out_masks(examples, seed):
        # A class of one patient cannot be held out.
        held_out &= np.isin(classes, classes[~held_out])
        sums[held_out] = filled[held_out] @ unit_weights(~held_out)
    used = weights.any(axis=1)
    return MarkerRidge(
        tuple(examples.profiles.genes.columns[used]),
        weights[used],
        shares[used],
        *fit_softmax(sums, classes, examples.class_count),
    )
