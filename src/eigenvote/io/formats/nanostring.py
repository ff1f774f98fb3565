"""NanoString's nCounter: one sample's RCC file, and the tables that nSolver or R makes of several."""

import re
from dataclasses import replace

from eigenvote.errors import InputError
from eigenvote.io.faults import cut_off
from eigenvote.io.formats.columns import find_columns
from eigenvote.io.formats.sample_columns import only_samples
from eigenvote.io.grid import Grid, TextGrid
from eigenvote.io.layout import Row
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.text import open_text

CLASS = re.compile(r"code[ ._]?class|class[ ._]name", re.IGNORECASE)
NAME = re.compile(r"((probe|gene)[ ._]?)?name|gene", re.IGNORECASE)
CONTROLS = r"(?i)positive|negative|ligation|spike.?in|binding|purification|reserved"
# The RCC Collector leaves the samples' headings to one of the rows above.
NAMING_ROWS = ("filename", "sampleid", "id")


def is_rcc(source: Source) -> bool:
    return source.start.lstrip().startswith("<Header>")


def read_rcc(source: Source) -> Stored:
    with open_text(source.path) as stream:
        opening = next((at for at, line in enumerate(stream) if line.startswith("<Code_Summary>")), None)
    if opening is None:
        raise cut_off(source.path)
    return _read(TextGrid(source.path, skip=opening + 1, end="</Code_Summary>"), source)


def _header(grid: Grid) -> int | None:
    rows = (row[:20] for row in grid.rows[:60])
    return next(
        (at for at, row in enumerate(rows) if all(any(map(p.fullmatch, row)) for p in (CLASS, NAME))), None
    )


def is_table(source: Source) -> bool:
    return _header(source.grid) is not None


def read_table(source: Source) -> Stored:
    return _read(source.grid, source)


def _read(grid: Grid, source: Source) -> Stored:
    if (header := _header(grid)) is None:
        raise InputError(f"{source.path} has no table of CodeClass, Name and Count. Copy it again.")
    names = grid.header(header)
    width = max(map(len, grid.rows[header:]))
    if naming := _naming_row(grid.rows[:header]):
        names = [own or above for own, above in zip([*names, *[""] * width], naming[:width], strict=False)]
    table = grid.read(find_columns(grid, header, names)[0]).by(next(filter(NAME.fullmatch, names)))
    classes = table.features.reindex(columns=[next(filter(CLASS.fullmatch, names))]).iloc[:, 0]
    controls = classes.astype("str").str.match(CONTROLS).to_numpy()
    table = only_samples(table.without_features(controls, "control probes"), source)
    return replace(table, features=table.features.iloc[:, :0])


def _naming_row(rows: list[Row]) -> Row | None:
    by_key = {re.sub(r"[\W_]", "", next(filter(None, row)).lower()): row for row in rows if any(row)}
    row = next((by_key[key] for key in NAMING_ROWS if key in by_key), None)
    return [re.sub(r"(?i)\.rcc$", "", cell) for cell in row] if row else None
