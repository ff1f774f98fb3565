"""A table of numbers with ids: plain text, a workbook or Parquet, and the body of most other formats."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from eigenvote.errors import InputError
from eigenvote.io import layout
from eigenvote.io.formats.numbers import NO_VALUE, find_decimal_mark, is_number, to_numbers
from eigenvote.io.formats.stored import Stored
from eigenvote.io.id_columns import ROW_HEADING, first_ids
from eigenvote.io.layout import DESCRIPTIVE, Row
from eigenvote.io.tables import MISSING, choose_sheet, numbered, read_parquet, sheet_rows, worksheets
from eigenvote.io.text import cut_off

CHUNK_CHARACTERS = 8_000_000
SUMMARY_ROW = r"(?i)(grand )?totals?:?|sum|mean|average"
UNNAMED_SAMPLE = "sample"

Piece = tuple[pd.DataFrame, np.ndarray]


@dataclass(frozen=True)
class Columns:
    names: Row
    text: list[int]
    """Positions of any row numbers, of the ids, then of any other columns of text."""
    numeric: list[int]
    decimal: str


def read_text_matrix(stream: IO[str], name: str, *, end: str | None = None) -> Stored:
    """Read in chunks, so that little more than the matrix is ever held. `end` starts the closing line."""
    head = layout.read_head(stream, name)
    lines = [line for line in head if not (end and line.startswith(end))]
    delimiter = layout.find_delimiter(lines, name)
    rows = [layout.split_rows([line], delimiter, name)[0] for line in lines]
    start, columns = _find_columns(rows, delimiter, name)
    chunks = _chunks("".join(head[start:]), stream, end, name)
    return _assemble((_parse(chunk, columns, delimiter, name) for chunk in chunks), columns, name)


def read_workbook_matrix(path: Path, *, member: str | None) -> Stored:
    sheets = worksheets(path)
    sheet = choose_sheet(sheets, path, member=member, remedy=", or in a study name it as `member`")
    rows = sheet_rows(sheet)
    start, columns = _find_columns(rows[: layout.HEAD_LINES], "\t", str(path))
    stored = _assemble([_parse_rows(rows[start:], columns, str(path))], columns, str(path))
    notes = (f"The values were read from the sheet '{sheet.name}'.",) if len(sheets) > 1 else ()
    return replace(stored, notes=(*notes, *stored.notes))


def read_parquet_matrix(path: Path) -> Stored:
    table = read_parquet(path)
    names = list(table.columns)
    numeric = [
        position
        for position, dtype in enumerate(table.dtypes)
        if position
        and dtype.kind in "iuf"
        and not DESCRIPTIVE.fullmatch(names[position])
        and not (dtype.kind != "f" and _follows_row_numbers(names, position))
    ]
    if table.dtypes.iloc[0].kind == "f":
        raise InputError(f"{path} has no ids. Store them as its index or its first column.")
    text = sorted(set(range(len(names))) - set(numeric))
    piece = table.iloc[:, text].astype("str"), table.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    return _assemble([piece], Columns(names, text, numeric, "."), str(path))


def _find_columns(rows: list[Row], delimiter: str, name: str) -> tuple[int, Columns]:
    """The first row of values, and what each column holds."""
    start, names = layout.find_start(rows, name)
    given = names[: max(at for at, cell in enumerate(names) if cell) + 1]
    if len(given) > 1 and is_number(given[-1]) and names[0] and not layout.is_id_heading(names[0]):
        # HTSeq writes no header. Elsewhere, whole numbers may well be the samples' names.
        if not any(map(is_number, given[1:-1])):
            names, start = ["gene", *["gene_name"] * (len(given) - 2), UNNAMED_SAMPLE], start - 1
        elif not all(cell.isdigit() for cell in given[1:]):
            raise InputError(f"{name} starts with values. Add a first row that names the columns.")
    body = [row for row in rows[start + 1 :] if len(row) >= len(names) and layout.filled(row) > 1]
    # A wide table is judged by a few rows.
    body = body[: max(5, 8000 // len(names))]
    text: list[int] = []
    numeric: list[int] = []
    for position, heading in enumerate(names):
        cells = [row[position] for row in body if row[position] not in NO_VALUE]
        if not heading and not cells and (text or body):
            continue
        is_text = 2 * sum(map(is_number, cells)) < len(cells) or DESCRIPTIVE.fullmatch(heading)
        holds_ids = _follows_row_numbers(names, position) and all(map(str.isdigit, cells))
        (text if is_text or holds_ids or not text else numeric).append(position)
    if (
        body
        and text[0] == 0 < text[-1] == len(names) - 1
        and all(is_number(row[0] or "0") for row in body)
        and _ends_in_ids(names)
    ):
        text, numeric = [text[-1], *text[1:-1]], [0, *numeric]
    if body and all(re.fullmatch(r"-?\d+\.\d+", row[text[0]]) for row in body[:3]) and len(text) == 1:
        raise InputError(f"{name} has no ids. Put those of the genes, probes or samples in its first column.")
    cells = [row[position] for row in body for position in numeric]
    return start + 1, Columns(names, text, numeric, find_decimal_mark(cells, delimiter, name))


def _follows_row_numbers(names: Row, position: int) -> bool:
    """Whether the headings promise ids here, or row numbers again, although the cells are numbers."""
    if not 0 < position < min(4, len(names) - 1) or not (heading := names[position]):
        return False
    is_promised = layout.is_id_heading(heading) or ROW_HEADING.fullmatch(heading)
    return bool(is_promised) and all(map(ROW_HEADING.fullmatch, names[:position]))


def _ends_in_ids(names: Row) -> bool:
    starts_with_ids = not names[0] or layout.is_id_heading(names[0]) or DESCRIPTIVE.fullmatch(names[0])
    return layout.is_id_heading(names[-1]) and not starts_with_ids


def _chunks(first: str, stream: IO[str], end: str | None, name: str) -> Iterator[str]:
    """Whole lines. The next chunk is unpacked while this one is parsed."""

    def read() -> str:
        return stream.read(CHUNK_CHARACTERS) + stream.readline()

    with ThreadPoolExecutor(1) as reader:
        chunk = first + read()
        while chunk:
            coming = reader.submit(read)
            if end and (mark := chunk.find(end[0])) >= 0 and (stop := chunk.find(end, mark)) >= 0:
                # Reading on to the end makes gzip check its sum.
                coming.result()
                yield chunk[:stop]
                return
            yield chunk
            chunk = coming.result()
    if end:
        raise cut_off(name)


def _parse(chunk: str, columns: Columns, delimiter: str, name: str) -> Piece:
    """Arrow reads a clean chunk. Any other is read cell by cell, which also finds what to complain of."""
    keys = [str(position) for position in range(len(columns.names))]
    text, numeric = [keys[at] for at in columns.text], [keys[at] for at in columns.numeric]
    content = chunk.encode()
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(column_names=keys, use_threads=False, block_size=len(content) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(text, pa.string()) | dict.fromkeys(numeric, pa.float64()),
                null_values=NO_VALUE,
                decimal_point=columns.decimal,
            ),
        )
        (numbers,) = table.select(numeric).combine_chunks().to_batches()
        values = np.asarray(numbers.to_tensor(null_to_nan=True))
    except pa.ArrowException, ValueError:
        return _parse_rows(layout.split_rows(chunk.split("\n"), delimiter, name), columns, name)
    return table.select(text).to_pandas(), values


def _parse_rows(rows: list[Row], columns: Columns, name: str) -> Piece:
    width = len(columns.names)
    needed = max(columns.text + columns.numeric) + 1
    # A row of one cell is a note, and a repeated header comes from joining files.
    rows = [row for row in rows if layout.filled(row) > (len(row) < needed) and row != columns.names]
    if wrong := next((row for row in rows if len(row) < needed or any(row[width:])), None):
        raise InputError(
            f"In {name}, the row of '{wrong[0]}' has {len(wrong)} cells and the header {width}. "
            "Correct the row, or copy the file again if it is cut off."
        )
    cells = np.array([row[:needed] for row in rows], dtype=object).reshape(len(rows), needed)
    headings = [columns.names[position] for position in columns.numeric]
    text = pd.DataFrame(cells[:, columns.text], dtype="str")
    ids = text.iloc[:, first_ids(_tidy(text, columns), columns.text)].tolist()
    return text, to_numbers(cells[:, columns.numeric], columns.decimal, rows=ids, columns=headings, name=name)


def _tidy(text: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    text = text.set_axis(numbered([columns.names[position] for position in columns.text]), axis=1)
    text = text.apply(lambda column: column.astype("str").str.strip())
    return text.mask(text.isin(MISSING))


def _assemble(pieces: Iterable[Piece], columns: Columns, name: str) -> Stored:
    headings = [columns.names[position] for position in columns.numeric]
    if not headings:
        raise InputError(f"{name} has no columns of numbers. Check that it is the expression table.")
    if "" in headings:
        raise InputError(f"In {name}, a column of numbers has no heading. Name it, or delete it.")
    matrix = np.empty((0, len(headings)))
    texts = []
    dropped = 0
    first = None
    for cells, values in pieces:
        text = _tidy(cells, columns)
        first = first_ids(text, columns.text) if first is None else first
        text = text.iloc[:, first:]
        kept = (text.notna().any(axis=1) & ~text.iloc[:, 0].str.fullmatch(SUMMARY_ROW)).to_numpy()
        dropped += (~np.isnan(values[~kept])).any(axis=1).sum()
        texts.append(text[kept])
        # Growing in place spares a second copy of the matrix.
        done = len(matrix)
        matrix.resize((done + kept.sum(), len(headings)), refcheck=False)
        matrix[done:] = values if kept.all() else values[kept]
    if not len(matrix):
        raise InputError(f"{name} has a header but no values. Check that it was saved whole.")
    text = pd.concat(texts, ignore_index=True)
    # cBioPortal leaves the symbol empty where it has only an Entrez id.
    ids = text.iloc[:, 0].fillna(text.iloc[:, min(1, text.shape[1] - 1)]).fillna("unnamed")
    features = pd.Index(ids, dtype="str", name=text.columns[0])
    frame = pd.DataFrame(matrix.T, pd.Index(headings, dtype="str"), features, copy=False)
    notes = (f"Rows with no id, or of totals, that were left out: {dropped}.",) if dropped else ()
    return Stored(frame, features=text.iloc[:, 1:], oriented=False, notes=notes)
