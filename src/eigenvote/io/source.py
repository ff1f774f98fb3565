"""A file or folder to read, with what the user has said about it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from eigenvote.io.foreign import refuse_foreign
from eigenvote.io.grid import Grid, TextGrid
from eigenvote.io.tables import choose_sheet, is_workbook, sheet_rows, worksheets
from eigenvote.io.text import first_bytes, opening


@dataclass(frozen=True)
class Source:
    path: Path
    member: str | None = None
    """Which file, sheet, layer or measure to read, of several."""
    platform: str | None = None
    samples_in: str = "auto"
    known_samples: Collection[str] = ()
    known_features: Collection[str] = ()
    """These two help to orient a plain table."""
    holds_eigengenes: bool = False
    is_annotated: bool = False
    """Whether an annotation explains the features' ids."""
    wants_transcripts: bool = False
    """Whether to prefer a tool's table of transcripts to its table of genes."""
    besides: Collection[Path] = ()
    """Files that are no samples of a folder."""

    @cached_property
    def magic(self) -> bytes:
        return first_bytes(self.path)

    @cached_property
    def start(self) -> str:
        return opening(self.path)

    @cached_property
    def is_workbook(self) -> bool:
        return is_workbook(self.path)

    @property
    def measure(self) -> str | None:
        """`member`, unless it names a sheet."""
        return None if self.is_workbook else self.member

    @cached_property
    def grid(self) -> Grid:
        if not self.is_workbook:
            refuse_foreign(self.magic, self.path)
            return TextGrid(self.path)
        sheets = worksheets(self.path)
        sheet = choose_sheet(sheets, self.path, member=self.member, remedy=", or name it as `member`")
        return Grid(sheet_rows(sheet), str(self.path), [each.name for each in sheets if each is not sheet])
