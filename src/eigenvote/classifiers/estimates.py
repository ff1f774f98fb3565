"""What a model gives for an outcome that is not a class, and the Effect node that gives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
import pandas as pd
lazy from scipy import special

from eigenvote.records import saved_as

type Regression = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

PRIOR_PRECISION = 1.0  # a deviation of any column is not expected to move the outcome by more than one
CLEAR = 1.96 * 2**0.5  # each pair of samples meets twice in cross-validation, which doubles a z's variance


@dataclass(frozen=True)
class Estimates:
    """A classifier's answers for a cohort, as `Prediction` holds them for classes."""

    table: pd.DataFrame
    """A row a sample, with the columns of predictions.tsv. The first is the estimate itself."""

    @property
    def values(self) -> np.ndarray:
        return self.table.iloc[:, 0].to_numpy()

    def withholding(self, rows: np.ndarray) -> Self:
        """With nothing said of these samples."""
        return replace(self, table=self.table.mask(pd.Series(rows, self.table.index), axis=0))

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, table=self.table.iloc[rows].reset_index(drop=True))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(pd.concat([part.table for part in parts], ignore_index=True))


class Effect(Protocol):
    """The outcome as a function of a weighted sum of columns. It predicts with NumPy alone."""

    @property
    def weighted_sum(self) -> WeightedSum: ...

    @property
    def unit(self) -> float:
        """A change in the estimate that is large."""

    def predict(self, columns: np.ndarray) -> Estimates: ...


@saved_as("score-effect")
@dataclass(frozen=True)
class ScoreEffect:
    """In place of a Calibration: the outcome as a function of a module network's score."""

    effect: Effect

    @property
    def has_signal(self) -> bool:
        return self.effect.weighted_sum.has_signal

    def predict(self, scores: np.ndarray) -> Estimates:
        """From the log likelihoods, samples x 2, that the outcome is one deviation low or high."""
        return self.effect.predict(np.diff(scores))


@saved_as("weighted-sum")
@dataclass(frozen=True)
class WeightedSum:
    """A regression's linear part, which is 0 for the average training sample."""

    centres: np.ndarray
    coefficients: np.ndarray
    has_signal: bool
    """Whether the first column clearly rises with the outcome."""

    @classmethod
    def fit(cls, columns: np.ndarray, regress: Regression, *, rising: bool) -> Self:
        """`regress` gives the coefficients of standardised columns, and their standard errors.

        A lone column that was built to be `rising` with the outcome is known to have a slope above 0, so
        it takes the posterior mean given that. Its order then stands, however little it is worth.
        """
        centres, deviations = columns.mean(axis=0), columns.std(axis=0)
        deviations = np.where(deviations > 1e-9, deviations, 1)
        slopes, errors = regress((columns - centres) / deviations)
        z = slopes / errors
        if rising:
            slopes = slopes + errors * np.sqrt(2 / np.pi) / special.erfcx(-z / np.sqrt(2))
        return cls(centres, slopes / deviations, bool(z[0] > CLEAR))

    def __call__(self, columns: np.ndarray) -> np.ndarray:
        return (columns - self.centres) @ self.coefficients
