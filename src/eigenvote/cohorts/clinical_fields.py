"""Turn a study's `clinical` fields into columns of numbers, the same way for every cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.cohorts.fields import as_numbers, recorded
from eigenvote.errors import listing
from eigenvote.io.words import find_words, plain
from eigenvote.records import saved_as

LEAST_NUMBERS = 0.8  # of a field's values; the rest are then taken for notes such as "not assessed"
MOST_CATEGORIES = 30
FEWEST_IN_CATEGORY = 2  # a category of one sample would say that sample's outcome
MOST_DEVIATIONS = 4  # so that a code such as 999 does not decide the call


@saved_as("clinical-field")
@dataclass(frozen=True)
class ClinicalField:
    """One field as training saw it. A value that is missing or unknown counts as the training average."""

    name: str
    categories: tuple[str, ...]
    """Empty for a number."""
    centres: np.ndarray
    """By column: the training mean."""
    deviation: float

    @classmethod
    def fit(cls, samples: pd.DataFrame, name: str) -> Self:
        text = field_text(samples, name).dropna()
        numbers = _numbers(text).dropna()
        if len(numbers) > LEAST_NUMBERS * len(text):
            return cls(name, (), np.array([numbers.mean()]), float(numbers.std(ddof=0)) or np.inf)
        counts = text.value_counts().sort_index().loc[lambda count: count >= FEWEST_IN_CATEGORY]
        if counts.empty:
            return cls(name, (), np.zeros(1), np.inf)
        return cls(name, tuple(counts.index), (counts / counts.sum()).to_numpy(), 1.0)

    @property
    def varies(self) -> bool:
        return len(self.categories) != 1 and self.deviation < np.inf

    def missing(self, samples: pd.DataFrame) -> np.ndarray:
        """By sample: whether it has no value that training could have used."""
        return np.isnan(self.columns(samples)[:, 0])

    def unknown(self, samples: pd.DataFrame) -> pd.Series:
        """By sample: its value, where it has one and that counts as missing."""
        return field_text(samples, self.name).where(self.missing(samples))

    def unknown_sentence(self, values: pd.Series) -> str:
        known = (
            f"among the training categories ({listing(self.categories)})" if self.categories else "a number"
        )
        return (
            f"In {len(values)} of the samples '{self.name}' is not {known}, so it counts as missing: "
            f"{listing(values.unique())}."
        )

    def columns(self, samples: pd.DataFrame) -> np.ndarray:
        """Samples x columns about 0; NaN for a sample without a usable value."""
        text = field_text(samples, self.name)
        if self.categories:
            codes = pd.Index(self.categories).get_indexer(text)
            values = np.where(codes[:, None] >= 0, np.eye(len(self.categories))[codes], np.nan)
        else:
            values = _numbers(text).to_numpy()[:, None]
        return ((values - self.centres) / self.deviation).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)


def design(fields: Sequence[ClinicalField], samples: pd.DataFrame) -> np.ndarray:
    """Samples x the columns of all fields."""
    return np.nan_to_num(np.hstack([field.columns(samples) for field in fields]))


def missing_fields(fields: Sequence[ClinicalField], samples: pd.DataFrame) -> list[tuple[str, ...]]:
    """By sample: the names of those that count as missing."""
    names = [field.name for field in fields]
    return [tuple(compress(names, row)) for row in np.transpose([each.missing(samples) for each in fields])]


def field_text(samples: pd.DataFrame, name: str) -> pd.Series:
    """By sample, whatever the case and spaces of the heading and values; NaN where not recorded."""
    # Training cohorts may each spell the heading in their own way.
    headings = sorted(find_words(name, samples.columns.astype("str")), key=lambda each: each != name)
    text = pd.Series(np.nan, range(len(samples)), dtype="str")
    for heading in headings:
        text = text.fillna(recorded(samples[heading].reset_index(drop=True)).map(plain).astype("str"))
    return text


def _numbers(text: pd.Series) -> pd.Series:
    """Sheets write the oldest patients' ages as >89 or 90+."""
    return as_numbers(text.str.strip("<>=≤≥+"))
