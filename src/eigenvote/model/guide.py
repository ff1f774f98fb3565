"""What a model carries so that a call can be read: its track record, its classes and its modules' pathways.

Scoring needs none of it. It holds counts and class means, and never a sample's values.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.records import saved_as

BANDS = (1.5, 3, 9)  # odds of the called class against the next
REACH, BINS = 7.0, 28  # log odds, in steps of a half
FEWEST_TO_AVERAGE = 3
SPREADS = 3  # of estimates, on either side of their mean


def band(chances: np.ndarray, calls: np.ndarray) -> np.ndarray:
    """How clear each call is, from samples x classes. Among many classes, 45% can be a toss-up or a rout."""
    called = np.eye(chances.shape[1], dtype=bool)[calls]
    return np.searchsorted(
        BANDS, chances[called] / (chances * ~called).max(axis=1).clip(1e-300), side="right"
    )


def position(probability: np.ndarray) -> np.ndarray:
    """From 0 to 1, evenly in the log odds."""
    with np.errstate(divide="ignore"):
        return 0.5 + (np.log(probability) - np.log1p(-probability)).clip(-REACH, REACH) / (2 * REACH)


@saved_as("track-record")
@dataclass(frozen=True)
class TrackRecord:
    """How one classifier called training samples that it had not learned from."""

    calls: np.ndarray
    """Counts by true class, called class, and `band`."""
    places: np.ndarray
    """Counts by true class, class, and bin of that class's probability's `position`."""

    @classmethod
    def of(cls, truth: np.ndarray, prediction: Prediction) -> Self:
        """Samples without a label or a call are left out."""
        rows = (truth >= 0) & (prediction.calls != NO_CALL)
        truth, called, chances = truth[rows], prediction.calls[rows], prediction.probabilities[rows]
        count = chances.shape[1]
        calls, places = np.zeros((count, count, len(BANDS) + 1), int), np.zeros((count, count, BINS), int)
        np.add.at(calls, (truth, called, band(chances, called)), 1)
        bins = (position(chances) * BINS).astype(int).clip(max=BINS - 1)
        np.add.at(places, (truth[:, None], np.arange(count), bins), 1)
        return cls(calls, places)


@saved_as("estimate-record")
@dataclass(frozen=True)
class EstimateRecord:
    """The same for a risk or a number."""

    figures: dict[str, float]
    """As a row of metrics.tsv."""
    span: tuple[float, float]
    places: np.ndarray
    """Counts by group of `Cohort.labels`, and even bin of the estimate within `span`."""

    @classmethod
    def of(cls, groups: np.ndarray, estimates: np.ndarray, figures: dict[str, float]) -> Self:
        rows = (groups >= 0) & np.isfinite(estimates)
        groups, estimates = groups[rows], estimates[rows]
        middle, reach = estimates.mean(), SPREADS * estimates.std() or 1
        places = np.zeros((2, BINS), int)
        np.add.at(
            places,
            (groups, ((estimates - middle + reach) / (2 * reach) * BINS).astype(int).clip(0, BINS - 1)),
            1,
        )
        return cls(figures, (middle - reach, middle + reach), places)


@saved_as("guide")
@dataclass(frozen=True)
class Guide:
    sizes: np.ndarray
    """Training samples by class."""
    means: pd.DataFrame
    deviations: pd.DataFrame
    """Classes x modules: of their levels in training. NaN for a class of very few samples."""
    records: dict[str, TrackRecord | EstimateRecord]
    """By classifier."""
    validation: str = "the inner cross-validation"
    """Where the records were measured."""
    pathways: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By module: its best significant gene sets."""

    @classmethod
    def of(cls, levels: pd.DataFrame, classes: np.ndarray, records: Mapping[str, TrackRecord]) -> Self:
        by_class = levels.groupby(classes)
        enough = by_class.count() >= FEWEST_TO_AVERAGE
        return cls(np.bincount(classes), by_class.mean()[enough], by_class.std()[enough], dict(records))
