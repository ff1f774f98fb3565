"""What a source holds, before any choice or transform."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True)
class Stored:
    values: pd.DataFrame
    """Float64, with ids as text. Samples x features once oriented."""
    samples: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The source's own text about the rows of `values`, in their order."""
    features: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The source's own text about the columns of `values`, in their order."""
    oriented: bool = True
    """False for a plain table, whose rows are taken for features until there is evidence."""
    scale: str | None = None
    """The scale, where the format fixes it."""
    holds_transcripts: bool = False
    notes: tuple[str, ...] = ()
    format: str = "Plain table"
    left_out: tuple[str, ...] = ()
    """Phrases for the rows and columns of the file that are not among the values."""
