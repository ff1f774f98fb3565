"""The cells of a text file or a worksheet: its first rows to recognise it by, and its body as numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from eigenvote.errors import InputError
from eigenvote.io import layout
from eigenvote.io.arrays import shrunk
from eigenvote.io.faults import cut_off
from eigenvote.io.layout import Row
from eigenvote.io.numbers import NO_VALUE, find_decimal_mark, to_numbers
from eigenvote.io.stored import Stored
from eigenvote.io.tables import MISSING, numbered
from eigenvote.io.text import open_text

CHUNK_CHARACTERS = 8_000_000
CELLS_JUDGED = 8000
FIRST_ROWS, FIRST_CELLS = 60, 30  # in which a signature lies
TOTALS = r"(?i)(grand )?totals?:?|sum|mean|average"
WIDE = 2000  # columns
# Arrow builds a table of the missing values for each column, so the rare ones wait for a second attempt.
COMMONLY_MISSING = ("", "NA", "null")

type Piece = tuple[pd.DataFrame, np.ndarray]


@dataclass(frozen=True)
class Columns:
    """Where a table's body starts, and which of its columns to read as what. Others are passed over."""

    start: int
    names: Row
    text: Sequence[int]
    numeric: Sequence[int]


@dataclass(frozen=True)
class Body:
    text: pd.DataFrame
    """Stripped, NaN where missing, under unique headings."""
    values: np.ndarray
    """Rows x the numeric columns."""
    headings: pd.Index

    @classmethod
    def of(cls, pieces: Iterable[Piece], columns: Columns, name: str) -> Body:
        headings = pd.Index([columns.names[position] for position in columns.numeric], dtype="str")
        if headings.empty:
            raise InputError(f"{name} has no columns of numbers. Check that it is the expression table.")
        if "" in headings:
            raise InputError(f"In {name}, a column of numbers has no heading. Name it, or delete it.")
        matrix, texts = np.empty((0, len(headings))), []
        for cells, values in pieces:
            texts.append(cells)
            # Growing in place spares a second copy of the matrix.
            matrix.resize((len(matrix) + len(values), len(headings)), refcheck=False)
            matrix[len(matrix) - len(values) :] = values
        if not len(matrix):
            raise InputError(f"{name} has a header but no values. Check that it was saved whole.")
        names = numbered([columns.names[position] for position in columns.text])
        text = pd.concat([cells.set_axis(names, axis=1) for cells in texts], ignore_index=True)
        text = text.apply(lambda column: column.astype("str").str.strip())
        return cls(text.mask(text.isin(MISSING)), matrix, headings)

    def by(self, ids: str) -> Stored:
        """With the numeric columns as samples, and the rows as features named by the column `ids`."""
        others = self.text.drop(columns=ids)
        # cBioPortal leaves the symbol empty where it has only an Entrez id.
        beside = self.text.columns[self.text.columns.get_loc(ids) + 1 :][:1]
        names = self.text[ids].fillna(self.text[beside[0]]) if len(beside) else self.text[ids]
        totals = self.text.iloc[:, 0].str.fullmatch(TOTALS) | names.str.fullmatch(TOTALS)
        kept = (names.notna() & ~totals).to_numpy()
        if not kept.any():
            raise InputError(f"The column '{ids}' should hold the ids, and is empty.")
        unnamed = (~np.isnan(self.values[~kept])).any(axis=1).sum()
        matrix = shrunk(self.values, kept, np.ones(len(self.headings), bool))
        features = pd.Index(names[kept], dtype="str", name=ids)
        return Stored(
            pd.DataFrame(matrix.T, self.headings, features, copy=False),
            features=others[kept],
            left_out=(f"rows of totals or with no id ({unnamed})",) if unnamed else (),
        )


def _key(heading: str) -> str:
    return re.sub(r"[ ._#-]", "", heading.lower())


class Grid:
    """Rows that are all in memory, as a worksheet's are."""

    delimiter = "\t"
    other_sheets: Sequence[str] = ()

    def __init__(self, rows: list[Row], name: str, other_sheets: Sequence[str]) -> None:
        self.name, self._all, self.other_sheets = name, rows, other_sheets
        self.rows = rows[: layout.HEAD_LINES]

    @cached_property
    def _keys(self) -> list[set[str]]:
        return [set(map(_key, row[:FIRST_CELLS])) for row in self.rows[:FIRST_ROWS]]

    def find_row(self, *headings: str) -> int | None:
        """The first row that starts with all these cells, in any order, case or punctuation."""
        wanted = set(map(_key, headings))
        return next((at for at, keys in enumerate(self._keys) if wanted <= keys), None)

    def header(self, at: int, *spellings: str) -> Row:
        """That row, with these cells spelt so. R writes it one cell short, for its row names."""
        spelt = {_key(cell): cell for cell in spellings}
        row = [spelt.get(_key(cell), cell) for cell in self.rows[at]]
        below = [each for each in self.rows[at + 1 :] if any(each)][:3]
        is_short = below and all(len(each) == len(row) + 1 and each[-1] for each in below)
        return ["", *row] if is_short else row

    def sample_rows(self, start: int, width: int) -> list[Row]:
        """Whole rows from `start` on, to judge the columns by. A few do for a wide table."""
        whole = [row for row in self.rows[start:] if len(row) >= width and layout.filled(row) > 1]
        return whole[: max(9, CELLS_JUDGED // width)]

    def read(self, columns: Columns) -> Body:
        rows = self.sample_rows(columns.start, len(columns.names))
        cells = [row[position] for row in rows for position in columns.numeric]
        decimal = find_decimal_mark(cells, self.delimiter, self.name)
        return Body.of(self._pieces(columns, decimal), columns, self.name)

    def _pieces(self, columns: Columns, decimal: str) -> Iterator[Piece]:
        yield self._parse_rows(self._all[columns.start :], columns, decimal)

    def _parse_rows(self, rows: list[Row], columns: Columns, decimal: str) -> Piece:
        width, needed = len(columns.names), max((*columns.text, *columns.numeric)) + 1
        # A row of one cell is a note, and a repeated header comes from joining files.
        rows = [row for row in rows if layout.filled(row) > (len(row) < needed) and row != columns.names]
        if wrong := next((row for row in rows if len(row) < needed or any(row[width:])), None):
            raise InputError(
                f"In {self.name}, the row of '{wrong[0]}' has {len(wrong)} cells and the header {width}. "
                "Correct the row, or copy the file again if it is cut off."
            )
        cells = np.array([row[:needed] for row in rows], dtype=object).reshape(len(rows), needed)
        text = cells[:, columns.text]
        return pd.DataFrame(text, dtype="str"), to_numbers(
            cells[:, columns.numeric],
            decimal,
            rows=[next((cell for cell in row if cell and not cell.isdigit()), row[0]) for row in text],
            columns=[columns.names[position] for position in columns.numeric],
            name=self.name,
        )


class TextGrid(Grid):
    """Delimited text, read in chunks so that little more than the matrix is ever held.

    The table follows `skip` lines, and closes with a line that starts with `end`, which must come unless it
    is `optional`. At least `fewest` of its lines are among the opening rows.
    """

    def __init__(
        self,
        path: Path,
        *,
        skip: int = 0,
        end: str = "",
        optional: bool = False,
        fewest: int = layout.FEWEST_HEAD_LINES,
    ) -> None:
        self.name, self._path, self._end, self._must_end = str(path), path, end, bool(end) and not optional
        with open_text(path) as stream:
            next(islice(stream, skip, skip), None)
            head = layout.read_head(stream, self.name, fewest)
        self._lines_read = skip + len(head)
        count = next((at for at, line in enumerate(head) if self._find_end(line) is not None), len(head))
        self.delimiter = layout.find_delimiter(head[:count], self.name)
        lines = layout.unwrapped(head[:count], self.delimiter)
        self.rows = layout.split_rows(lines, self.delimiter, self.name)
        self._head = [*lines, *head[count:]]

    def _find_end(self, text: str) -> int | None:
        if not self._end or (first := text.find(self._end[0])) < 0:
            return None
        found = re.compile(f'^"?{re.escape(self._end)}', re.MULTILINE).search(text, max(0, first - 1))
        return found.start() if found else None

    def _pieces(self, columns: Columns, decimal: str) -> Iterator[Piece]:
        # Chunks are parsed while the next is unpacked. Arrow's memory grows with the columns being parsed.
        workers = 1 if len(columns.names) > WIDE else 2
        with open_text(self._path) as stream, ThreadPoolExecutor(workers) as pool:
            next(islice(stream, self._lines_read, self._lines_read), None)
            chunks = self._chunks("".join(self._head[columns.start :]), stream)
            yield from pool.map(
                lambda chunk: self._parse(chunk, columns, decimal), chunks, buffersize=workers
            )
        pa.default_memory_pool().release_unused()

    def _chunks(self, first: str, stream: IO[str]) -> Iterator[str]:
        """Whole rows."""
        while chunk := first + stream.read(CHUNK_CHARACTERS) + stream.readline():
            chunk, first = chunk + "".join(layout.rest_of_cell(stream, chunk)), ""
            if (stop := self._find_end(chunk)) is not None:
                # Reading on to the end makes gzip check its sum.
                stream.read(CHUNK_CHARACTERS)
                yield chunk[:stop]
                return
            yield chunk
        if self._must_end:
            raise cut_off(self.name)

    def _parse(self, chunk: str, columns: Columns, decimal: str) -> Piece:
        """Arrow reads a clean chunk. Any other is read cell by cell, which also finds what to complain of."""
        if piece := self._parse_clean(chunk, columns, decimal, COMMONLY_MISSING):
            return piece
        lines = layout.unwrapped([line + "\n" for line in chunk.split("\n")], self.delimiter)
        # A note among the rows should not cost the whole chunk its speed.
        rows = "".join(line for line in lines if self.delimiter in line)
        return self._parse_clean(rows, columns, decimal, NO_VALUE) or self._parse_rows(
            layout.split_rows(lines, self.delimiter, self.name), columns, decimal
        )

    def _parse_clean(
        self, chunk: str, columns: Columns, decimal: str, missing: Sequence[str]
    ) -> Piece | None:
        keys = [str(position) for position in range(len(columns.names))]
        numeric = [keys[at] for at in columns.numeric]
        content = chunk.encode()
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(content),
                arrow_csv.ReadOptions(column_names=keys, use_threads=False, block_size=len(content) + 1),
                arrow_csv.ParseOptions(delimiter=self.delimiter),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(keys, pa.string()) | dict.fromkeys(numeric, pa.float64()),
                    null_values=missing,
                    decimal_point=decimal,
                ),
            )
            (numbers,) = table.select(numeric).combine_chunks().to_batches()
            values = np.asarray(numbers.to_tensor(null_to_nan=True))
        except pa.ArrowException, ValueError:
            return None
        # Arrow runs a cell on over the line's end, wherever its quote was left open.
        words = table.select(list(set(keys) - set(numeric))).columns if '"' in chunk else []
        if any(compute.any(compute.match_substring(cells, "\n")).as_py() for cells in words):
            return None
        return table.select([keys[at] for at in columns.text]).to_pandas(), values
