"""What a section of the page is made of. templates/blocks.html has a macro for each, and escapes all text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from eigenvote.io.writing import table_text

if TYPE_CHECKING:
    from eigenvote.report.figures.sheet import Sheet


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    warns: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Genes:
    """A module's genes, where the page's gene finder looks."""

    title: str
    module: str
    """Empty for the genes that joined none."""
    names: Sequence[str]


@dataclass(frozen=True)
class Table:
    title: str
    rows: pd.DataFrame
    """What “Save TSV” writes."""
    note: str = ""
    folded: bool = False
    file: str = ""
    """The file in the results folder that `rows` are taken from, if any."""
    shown: pd.DataFrame | None = None
    """The same rows, under the same index, in another order or with other columns for reading."""
    pick: str = ""
    """A shown column whose values the reader can choose from a menu."""

    @cached_property
    def text(self) -> str:
        return table_text(self.rows)


@dataclass(frozen=True)
class Figure:
    name: str
    """Of its two files in figures/."""
    title: str
    caption: str
    """How to read it."""
    draw: Callable[[], Sheet | str]
    """Gives a sheet, or SVG. It may be pickled, to be called in another process."""
    rows: pd.DataFrame
    """The table behind it."""
    open_table: bool = False
    shown: pd.DataFrame | None = None
    """As in `Table`."""

    @property
    def file(self) -> str:
        return f"figures/{self.name}.tsv"

    @cached_property
    def table(self) -> Table:
        return Table(self.title, self.rows, file=self.file, shown=self.shown)


@dataclass(frozen=True)
class Fold:
    """Blocks behind a title that opens them."""

    title: str
    blocks: Sequence[Block]
    aside: str = ""
    anchor: str = ""


Block = Heading | Paragraph | Bullets | Code | Genes | Table | Figure | Fold
