"""Small tables of text, as people and spreadsheets save them."""

import zipfile
from pathlib import Path

import pandas as pd
lazy from python_calamine import CalamineSheet, CalamineWorkbook

from eigenvote.errors import InputError, listing
from eigenvote.io import frame_files
from eigenvote.io.faults import ChoiceError, parsing
from eigenvote.io.foreign import refuse_foreign
from eigenvote.io.layout import HEAD_LINES, Row, filled, find_delimiter, find_start, read_head, split_rows
from eigenvote.io.text import first_bytes, open_seekable, open_text, refuse_expansion
from eigenvote.io.words import find_word

MISSING = (
    *("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "null", "NULL", "Null", "<NA>", "---"),
    *("#N/A", "#NUM!", "#DIV/0!", "#VALUE!", "[Not Available]", "[Not Applicable]"),
)
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
RIVAL_SIZE = 0.1  # of the fullest sheet's cells


def read_table(path: str | Path, *, header: bool = True) -> pd.DataFrame:
    """A frame of stripped text, NaN where a cell is empty or says `NA`, `null` or the like.

    Reads tabs, commas, semicolons or spaces, compressed or not, workbooks, Parquet and .rds. Titles,
    comments, empty rows and empty columns are left out.
    Without `header`, the columns are numbered and the first row is data.
    """
    return frame_of(read_rows(path), str(path), header=header)


def read_rows(path: str | Path) -> list[Row]:
    if is_workbook(path):
        return sheet_rows(choose_sheet(worksheets(path), path))
    start = first_bytes(path)
    if frame_files.holds_frame(start):
        table = frame_files.as_text(frame_files.read_frame(Path(path))).fillna("")
        return [list(table.columns), *table.to_numpy().tolist()]
    refuse_foreign(start, path)
    with open_text(path) as stream:
        head = read_head(stream, str(path))
        return split_rows([*head, *stream], find_delimiter(head, str(path)), str(path))


def frame_of(rows: list[Row], name: str, *, header: bool = True) -> pd.DataFrame:
    start, first = find_start(rows[:HEAD_LINES], name)
    body = [
        row for row in rows[start + 1 :] if any(row) and not (row[0].startswith("#") and filled(row) == 1)
    ]
    width = len(first)
    if long := next((row for row in body if len(row) > width and any(row[width:])), None):
        raise InputError(
            f"In {name}, the row of '{long[0]}' has {len(long)} cells and the first row {width}. "
            "Put quotes around any cell that holds the delimiter."
        )
    cells = [row if len(row) == width else (row + [""] * width)[:width] for row in body]
    table = pd.DataFrame(cells if header else [first, *cells], columns=range(width), dtype="str")
    table = table.mask(table.isin(MISSING))
    used = [column for column in table if first[column] or table[column].notna().any()]
    table = table[used]
    table.columns = numbered([first[column] for column in used]) if header else pd.RangeIndex(len(used))
    return table


def numbered(names: list[str] | pd.Index) -> pd.Index:
    """The names, with `#2`, `#3` and so on after each repeat."""
    index = pd.Index(names, dtype="str")
    if index.is_unique:
        return index
    turns = index.to_series().groupby(level=0).cumcount() + 1
    return pd.Index([name if turn == 1 else f"{name}#{turn}" for name, turn in turns.items()], dtype="str")


def is_workbook(path: str | Path) -> bool:
    """Excel's and OpenDocument's are zip archives, which other archives must be told from."""
    if not (start := first_bytes(path)).startswith(ZIP):
        return start.startswith(OLD_WORKBOOK)
    with (
        parsing(Path(path), "workbook or archive"),
        open_seekable(path) as file,
        zipfile.ZipFile(file) as book,
    ):
        refuse_expansion(Path(path).stat().st_size, sum(each.file_size for each in book.infolist()), path)
        return not {"[Content_Types].xml", "mimetype"}.isdisjoint(book.namelist())


def worksheets(path: str | Path) -> list[CalamineSheet]:
    """The fullest sheet, and every other that is large enough for a table."""
    with parsing(Path(path), "workbook"), open_seekable(path) as stream:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = [book.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in book.sheet_names]
        fullest = max(sheets, key=_size)
    return [sheet for sheet in sheets if sheet is fullest or min(sheet.height, sheet.width) > 1]


def choose_sheet(
    sheets: list[CalamineSheet], path: str | Path, *, member: str | None = None, remedy: str = ""
) -> CalamineSheet:
    """The sheet named, or else the one that is by far the fullest."""
    names = [sheet.name for sheet in sheets]
    if member is not None:
        return sheets[names.index(find_word(member, names, setting="member", among=f"the sheets of {path}"))]
    rivals = [sheet for sheet in sheets if _size(sheet) >= RIVAL_SIZE * max(map(_size, sheets))]
    if len(rivals) > 1:
        raise ChoiceError(
            f"{path} has several tables: {listing(sheet.name for sheet in rivals)}. "
            f"Save the one to use as a file of its own{remedy}."
        )
    return rivals[0]


def _size(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width


def sheet_rows(sheet: CalamineSheet) -> list[Row]:
    return [[_cell_text(cell) for cell in row] for row in sheet.to_python()]


def _cell_text(cell: object) -> str:
    return (
        str(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).splitlines()).strip()
    )
