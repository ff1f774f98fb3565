"""A cohort as every later step sees it."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd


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
    """By sample: its class; NaN where unlabelled."""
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

    def shares_source(self, other: Self) -> bool:
        return bool(self.source) and self.source == other.source

    def subset(self, samples: pd.Index) -> Self:
        return replace(
            self,
            values=self.values.loc[samples],
            samples=self.samples.loc[samples],
            labels=self.labels.loc[samples],
            patients=None if self.patients is None else self.patients.loc[samples],
        )


def digest_features(ids: pd.Index) -> str:
    return hashlib.sha256("\n".join(sorted(set(ids.tolist()))).encode()).hexdigest()
