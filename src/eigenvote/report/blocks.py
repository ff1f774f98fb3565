"""What a section of the page is made of. templates/blocks.html has a macro for each, and escapes all text."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd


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
class Table:
    title: str
    rows: pd.DataFrame
    note: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Figure:
    name: str
    """Of its two files in figures/."""
    title: str
    caption: str
    """How to read it."""
    svg: str
    rows: pd.DataFrame
    """The table behind it."""
    open_table: bool = False


@dataclass(frozen=True)
class Fold:
    """Blocks behind a title that opens them."""

    title: str
    blocks: Sequence[Block]
    aside: str = ""
    anchor: str = ""


Block = Heading | Paragraph | Bullets | Code | Table | Figure | Fold
