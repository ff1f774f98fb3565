"""A cohort as every later step sees it."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

BY_SAMPLE = ("values", "samples", "labels", "patients", "measures")


@dataclass(frozen=True)
class Cohort:
    name: str
    values: pd.DataFrame
    """Samples x features, float64, transformed for analysis; NaN where missing. Ids are unique text."""
    genes: pd.Series
    """By feature: its gene; NaN for a probe of no gene or of several."""
    samples: pd.DataFrame
    """By sample: every metadata field, as text."""
    labels: pd.Series
    """By sample: its class or, under another outcome, the group that stratifies folds. NaN if unknown."""
    patients: pd.Series | None = None
    """By sample: its patient, where a patient field is declared."""
    scale: str = "log"
    """What the stored values were taken to be."""
    absolute: bool = False
    """Whether genes can be compared within a sample: false for log ratios and values centred per gene."""
    holds_eigengenes: bool = False
    notes: tuple[str, ...] = ()
    """What was done to the data and what was counted, as sentences for the log and the report."""
    checksums: dict[str, str] = field(default_factory=dict)
    """SHA-256 by file name or address."""
    source: str = ""
    """Names the matrix that the samples were taken from: its file's checksum, and which part of that file."""
    reading: str = ""
    """How the file was read, in one line: format, samples, features, kind of id, scale, what was left out."""
    warnings: tuple[str, ...] = ()
    """What the user should look into, as sentences. They are not among the notes."""
    feature_digest: str = ""
    """SHA-256 of the set of feature ids as stored, before any is dropped: equal for files of one array."""
    measures: pd.DataFrame | None = None
    """By sample, where the outcome has numbers: `time` and `event`, or `value`."""

    @property
    def observed(self) -> pd.DataFrame:
        """By sample: any measures, and the `cohort` within which they can be compared."""
        return (self.samples[[]] if self.measures is None else self.measures).assign(cohort=self.name)

    def shares_source(self, other: Self) -> bool:
        return bool(self.source) and self.source == other.source

    def qualified(self, clashing: Sequence[bool]) -> Self:
        """With the cohort's name before these samples' ids, to tell them from another cohort's."""
        ids = self.values.index
        return self.renamed(ids.where(~pd.Index(clashing), f"{self.name}:" + ids)) if any(clashing) else self

    @property
    def given_ids(self) -> pd.Index:
        """The sample ids as the user gave them."""
        return self.values.index.str.removeprefix(f"{self.name}:")

    def renamed(self, samples: pd.Index) -> Self:
        return self._by_sample(lambda table: table.set_axis(samples))

    def subset(self, samples: pd.Index) -> Self:
        return self._by_sample(lambda table: table.loc[samples])

    def _by_sample(self, change: Callable[[Any], Any]) -> Self:
        tables = {name: getattr(self, name) for name in BY_SAMPLE}
        return replace(self, **{name: change(table) for name, table in tables.items() if table is not None})


def digest_features(ids: pd.Index) -> str:
    return hashlib.sha256("\n".join(sorted(set(ids.tolist()))).encode()).hexdigest()
