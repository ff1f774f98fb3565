"""Censored times, and the sums over their risk sets that every Cox statistic is made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class FollowUp:
    """Each patient's time to an event, or to the end of follow-up. Ties are handled by Efron's method.

    Attributes
    ----------
    time : ndarray of shape (samples,)
    event : ndarray of bool, of shape (samples,)
    strata : ndarray of shape (samples,)
        Codes from 0. Patients are compared only within a stratum, such as a cohort.

    Examples
    --------
    >>> follow_up = FollowUp.of(pd.DataFrame({"time": [2, 5, 9], "event": [1, 1, 0]}))
    >>> follow_up.martingale_residuals().round(2).tolist()
    [0.67, 0.17, -0.83]
    """

    time: np.ndarray
    event: np.ndarray
    strata: np.ndarray

    @classmethod
    def of(cls, measures: pd.DataFrame) -> Self:
        """From the columns `time`, `event` and, for the strata, any `cohort`."""
        codes = pd.factorize(measures["cohort"])[0] if "cohort" in measures else np.zeros(len(measures), int)
        return cls(measures["time"].to_numpy(float), measures["event"].to_numpy() == 1, codes)

    def pooled(self) -> Self:
        """As one stratum."""
        return type(self)(self.time, self.event, np.zeros_like(self.strata))

    @cached_property
    def _order(self) -> np.ndarray:
        """By stratum and time, events first: an event's risk set runs from its ties to the stratum's end."""
        return np.lexsort((~self.event, self.time, self.strata))

    @cached_property
    def _bounds(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """By event, in that order: where its ties start and end, where its stratum ends, Efron's fraction."""
        time, event, strata = (each[self._order] for each in (self.time, self.event, self.strata))
        at = np.flatnonzero(event)
        ties = np.cumsum((np.diff(time[at], prepend=-1) != 0) | (np.diff(strata[at], prepend=-1) != 0))
        starts, sizes = at[np.searchsorted(ties, ties)], np.bincount(ties)[ties]
        return starts, starts + sizes, np.searchsorted(strata, strata[at], "right"), (at - starts) / sizes

    @cached_property
    def events(self) -> np.ndarray:
        """The rows of those who had the event, by stratum and then time."""
        return self._order[self.event[self._order]]

    def risk_sums(self, values: np.ndarray) -> np.ndarray:
        """Events x columns: the sums of samples x columns over those who were still at risk."""
        starts, tie_ends, ends, fractions = self._bounds
        # Summed from the end, the small late sets lose no digits to the large early ones.
        onwards = np.zeros((len(values) + 1, values.shape[1]))
        np.cumsum(values[self._order[::-1]], axis=0, out=onwards[-2::-1])
        sums = onwards[starts]
        tied = np.flatnonzero(fractions)
        sums[tied] -= fractions[tied, None] * (sums[tied] - onwards[tie_ends[tied]])
        return sums - onwards[ends] if self.strata.any() else sums

    def cumulative_hazard(self, risk: np.ndarray, times: np.ndarray) -> np.ndarray:
        """Of a patient whose log hazard ratio `risk` is 0, with the strata pooled."""
        pooled = self.pooled()
        steps = 1 / pooled.risk_sums(np.exp(risk)[:, None])[:, 0]
        return np.append(0, steps.cumsum())[np.searchsorted(self.time[pooled.events], times, "right")]

    def martingale_residuals(self) -> np.ndarray:
        """Each patient's event less the number expected of anyone followed as long."""
        starts, tie_ends, ends, fractions = self._bounds
        steps = 1 / self.risk_sums(np.ones((len(self.time), 1)))[:, 0]
        changes = np.zeros(len(self.time) + 1)
        for places, change in ((starts, 1 - fractions), (tie_ends, fractions), (ends, -1)):
            np.add.at(changes, places, change * steps)
        return self.event - changes.cumsum()[np.argsort(self._order)]
