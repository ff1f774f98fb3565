"""A table of no known format. It is accepted where one reading is clearly right."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io import frame_files
from eigenvote.io.faults import ChoiceError
from eigenvote.io.formats.columns import find_columns, find_header
from eigenvote.io.formats.long import read_long
from eigenvote.io.formats.sample_columns import only_samples, shapes
from eigenvote.io.formats.tools import without_tallies
from eigenvote.io.grid import Body, Columns
from eigenvote.io.headings import ANNOTATION, ROW_HEADING, is_id_heading
from eigenvote.io.id_columns import counts_rows, find_ids, is_row_numbers
from eigenvote.io.numbers import NUMBER
from eigenvote.io.orientation import find_samples
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import MISSING, numbered

FEW_WORDS = 5
FEWEST_COUNTED = 10  # rows; fewer small numbers may be anything
NO_RESULT = r"#\w+[?!]|[Nn]\.?[Dd]\.?"
DECIMAL = r"-?\d+[.,]\d+"


def read_plain(source: Source) -> Stored:
    columns, described = find_columns(source.grid, *find_header(source.grid))
    body = source.grid.read(columns)
    fields = pd.DataFrame([[row[at] for at in columns.numeric] for row in described], dtype="str").T
    fields = fields.mask(fields.isin(MISSING)).set_axis(numbered([row[0] for row in described]), axis=1)
    return _interpret(body, columns, fields, source)


def read_typed(source: Source) -> Stored:
    """A frame whose file says which columns are numbers."""
    table = frame_files.read_frame(source.path)
    names = list(table.columns)
    kinds = [dtype.kind for dtype in table.dtypes]
    text = [
        at
        for at, heading in enumerate(names)
        if kinds[at] not in "iuf"
        or ANNOTATION.fullmatch(heading)
        or is_id_heading(heading)
        or (kinds[at] != "f" and ROW_HEADING.fullmatch(heading))
    ]
    if not text and kinds and kinds[0] != "f":
        text = [0]
    if not text:
        raise InputError(f"{source.path} has no ids. Store them as its row names or its first column.")
    columns = Columns(0, names, text, sorted(set(range(len(names))) - set(text)))
    piece = (
        frame_files.as_text(table.iloc[:, text]),
        table.iloc[:, columns.numeric].to_numpy(float, na_value=np.nan),
    )
    return _interpret(Body.of([piece], columns, str(source.path)), columns, pd.DataFrame(), source)


def _interpret(body: Body, columns: Columns, fields: pd.DataFrame, source: Source) -> Stored:
    if long := read_long(body, source):
        return long
    if (ids := find_ids(body.text, sum(at < min(columns.numeric) for at in columns.text))) is None:
        heading, cells = next(body.text.items())
        raise InputError(
            f"{source.path} has no ids: '{heading}' only repeats {listing(cells.dropna().unique())}. "
            "Give each gene, probe or sample its own id in the first column."
        )
    table = without_tallies(replace(body.by(ids), samples=fields))
    if counters := [each for each, cells in table.features.items() if is_row_numbers(each, cells)]:
        left_out = (*table.left_out, "row numbers")
        table = replace(table, features=table.features.drop(columns=counters), left_out=left_out)

    samples_in = find_samples(table.values.index, table.values.columns, source, beside=table.features.columns)
    _refuse_text_for_values(table, source, samples_in)
    if samples_in == "rows":
        table = replace(table.turned(), features=pd.DataFrame()).leaving_out("rows of text", fields.columns)
        return replace(table, samples_in="rows", notes=("Samples were read from rows.",))
    _refuse_counted_features(table.values.columns, source)
    return replace(only_samples(table, source), samples_in="columns")


def _refuse_counted_features(ids: pd.Index, source: Source) -> None:
    """Row numbers would pair the genes of two files by their place."""
    if not source.is_annotated and len(ids) >= FEWEST_COUNTED and counts_rows(str(ids.name), ids.to_series()):
        raise ChoiceError(
            f"{source.path} has row numbers ({listing(ids, limit=3)}) and no ids of genes. Add the ids. If "
            "these numbers name probes, give their `annotation`, or head their column `probe`."
        )


def _refuse_text_for_values(table: Stored, source: Source, samples_in: str) -> None:
    """A column of values whose first cells are words has been read as text, and would vanish."""
    for heading, column in table.features.items():
        if ANNOTATION.fullmatch(heading) or is_id_heading(heading):
            continue
        cells = column.set_axis(table.values.columns).dropna()
        words = cells[~cells.str.fullmatch(NUMBER.pattern)]
        if samples_in == "rows":
            # Fields mix words with whole numbers, as stages do, and bounds with decimals, as assays do.
            words = words[~words.str.match("[<>]")]
            holds_values = len(words) and cells.str.fullmatch(DECIMAL).mean() > 0.5
        else:
            is_alike = (shapes(table.values.index) == re.sub(r"\d+", "0", heading)).mean() > 0.5
            holds_values = cells.str.fullmatch(f"{NUMBER.pattern}|{NO_RESULT}").mean() > 0.5 or (
                (is_alike or heading in source.known_samples) and 0 < words.nunique() <= FEW_WORDS
            )
        if holds_values and len(words):
            row, cell = next(words.items())
            raise InputError(
                f"'{cell}' in row '{row}', column '{heading}' is text, not a number. Correct it, leave the "
                "cell empty if the value is missing, or delete the column if it holds no expression."
            )
