"""The Effect node of a continuous outcome: a linear regression."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import PRIOR_PRECISION, Estimates, WeightedSum
from eigenvote.confidence import Z95
from eigenvote.records import saved_as


@saved_as("line")
@dataclass(frozen=True)
class Line:
    """The outcome is normal, with the deviation `error`, about `mean` plus a weighted sum."""

    weighted_sum: WeightedSum
    mean: float
    error: float

    @property
    def unit(self) -> float:
        return self.error

    def predict(self, columns: np.ndarray) -> Estimates:
        predicted, reach = self.mean + self.weighted_sum(columns), Z95 * self.error
        bounds = {"predicted_low": predicted - reach, "predicted_high": predicted + reach}
        return Estimates(pd.DataFrame({"predicted": predicted} | bounds))


def fit_line(columns: np.ndarray, values: np.ndarray, cohorts: np.ndarray, *, rising: bool) -> Line:
    """Fit the slopes within the cohorts. How their means differ counts as error."""

    def regress(z_scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        both = pd.DataFrame(np.column_stack([z_scores, values]))
        design, target = np.hsplit((both - both.groupby(cohorts).transform("mean")).to_numpy(), [-1])
        inverse = np.linalg.inv(design.T @ design + PRIOR_PRECISION * np.eye(design.shape[1]))
        slopes = inverse @ design.T @ target[:, 0]
        return slopes, deviation(target[:, 0] - design @ slopes) * np.sqrt(inverse.diagonal())

    def deviation(residuals: np.ndarray) -> float:
        return max(float(np.sqrt(residuals @ residuals / max(len(values) - columns.shape[1] - 1, 1))), 1e-300)

    weighted_sum = WeightedSum.fit(columns, regress, rising=rising)
    return Line(weighted_sum, float(values.mean()), deviation(values - values.mean() - weighted_sum(columns)))
