"""The baseline for survival or a number: a signed sum of the most significant genes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Effect, Estimates
from eigenvote.classifiers.interface import Examples, Profiles
from eigenvote.records import saved_as

GENES = 50


@saved_as("signed-sum")
@dataclass(frozen=True)
class SignedSum:
    signature: tuple[str, ...]
    signs: np.ndarray
    effect: Effect

    def predict(self, profiles: Profiles) -> Estimates:
        return self.effect.predict(_mean(profiles.genes[list(self.signature)].to_numpy() * self.signs))


def fit_signed_sum(
    examples: Examples,
    target: Callable[[pd.DataFrame], np.ndarray],
    fit_effect: Callable[[np.ndarray, pd.DataFrame], Effect],
) -> SignedSum:
    """Effect is fitted on sums whose genes were chosen again without each sample's inner fold."""
    assert examples.held_out is not None
    genes, truth, folds = examples.profiles.genes, examples.observed, examples.held_out.folds
    values, filled, sums = genes.to_numpy(), np.nan_to_num(genes.to_numpy()), np.zeros((len(genes), 1))
    for fold in np.unique(folds):
        slopes = target(truth[folds != fold]) @ filled[folds != fold]
        best = np.argsort(-np.abs(slopes), kind="stable")[:GENES]
        sums[folds == fold] = _mean(values[np.ix_(folds == fold, best)] * np.sign(slopes[best]))
    signs = np.sign(target(truth) @ filled[:, :GENES])
    return SignedSum(tuple(genes.columns[:GENES]), signs, fit_effect(sums, truth))


def _mean(terms: np.ndarray) -> np.ndarray:
    """Over the genes that each sample has, as a column."""
    return np.nansum(terms, axis=1, keepdims=True) / (~np.isnan(terms)).sum(axis=1, keepdims=True).clip(1)
