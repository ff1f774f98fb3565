"""What a source holds, before any choice or transform."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.io.arrays import shrunk_frame


@dataclass(frozen=True)
class Stored:
    """A source's values and text. Leaving part of it out reuses its memory, and so spoils it."""

    values: pd.DataFrame
    """Float64, with ids as text. Samples x features."""
    samples: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The source's own text about the rows of `values`, in their order."""
    features: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The source's own text about the columns of `values`, in their order."""
    samples_in: str | None = None
    """Where a plain table had its samples: `columns` or `rows`. None for any other format."""
    scale: str | None = None
    """The scale that the file claims. It settles only what the values leave open."""
    holds_transcripts: bool = False
    notes: tuple[str, ...] = ()
    format: str = ""
    left_out: tuple[str, ...] = ()
    """Phrases for the parts of the source that are not among the values."""

    def leaving_out(self, what: str, names: Iterable[object]) -> Self:
        """With a phrase for these, if there are any."""
        distinct = list(dict.fromkeys(names))
        phrases = [f"{what} ({listing(distinct, limit=6)})"] if distinct else []
        return replace(self, left_out=(*self.left_out, *phrases))

    def keeping(self, *, samples: np.ndarray | None = None, features: np.ndarray | None = None) -> Self:
        def part(text: pd.DataFrame, kept: np.ndarray | None) -> pd.DataFrame:
            return text[kept] if kept is not None and len(text) else text

        return replace(
            self,
            values=shrunk_frame(self.values, rows=samples, columns=features),
            samples=part(self.samples, samples),
            features=part(self.features, features),
        )

    def without_features(self, dropped: np.ndarray, what: str) -> Self:
        return self.leaving_out(what, self.values.columns[dropped]).keeping(features=~dropped)

    def without_samples(self, dropped: np.ndarray, what: str) -> Self:
        return self.leaving_out(what, self.values.index[dropped]).keeping(samples=~dropped)

    def named(self, samples: Iterable[str]) -> Self:
        return replace(self, values=self.values.set_axis(pd.Index(list(samples), dtype="str")))

    def turned(self) -> Self:
        return replace(self, values=self.values.T, samples=self.features, features=self.samples)
