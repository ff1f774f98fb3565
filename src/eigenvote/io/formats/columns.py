"""Find a table's header, and tell its columns of text from those of numbers, by its first rows."""

import re

from eigenvote.errors import InputError
from eigenvote.io import layout
from eigenvote.io.grid import Columns, Grid
from eigenvote.io.headings import ANNOTATION, ROW_HEADING, is_id_heading
from eigenvote.io.layout import Row
from eigenvote.io.numbers import NO_VALUE, is_number

# Above samples that are named by numbers there stands a word or nothing, not the id of a gene.
CORNER = re.compile(r"|[A-Za-z][a-z]*([ ._][A-Za-z]+)*|[A-Z]{1,2}")


def find_header(grid: Grid) -> tuple[int, Row]:
    """The header's position and its cells."""
    start, names = layout.find_start(grid.rows, grid.name)
    given = [cell for cell in names[1:] if cell]
    if given and is_number(given[-1]) and names[0] and not is_id_heading(names[0]):
        is_values = all(map(is_number, given[1:])) and not CORNER.fullmatch(names[0])
        if is_values or any(is_number(cell) and not cell.isdigit() for cell in given[-3:]):
            raise InputError(f"{grid.name} starts with values. Add a first row that names the columns.")
    return start, names


def find_columns(grid: Grid, header: int, names: Row) -> tuple[Columns, list[Row]]:
    """The columns, and the rows of text beside the header that describe those of numbers."""
    body = grid.sample_rows(header + 1, len(names))
    text: list[int] = []
    numeric: list[int] = []
    for position, heading in enumerate(names):
        cells = [row[position] for row in body if row[position] not in NO_VALUE]
        if heading or cells or not (text or body):
            is_text = 2 * sum(map(_is_value, cells)) < len(cells) or ANNOTATION.fullmatch(heading)
            counts = position < 4 and ROW_HEADING.fullmatch(heading) and all(map(str.isdigit, cells))
            is_counter = counts and all(map(ROW_HEADING.fullmatch, names[:position]))
            (text if is_text or is_counter or is_id_heading(heading) else numeric).append(position)
    if not numeric and len(text) > 1 and body and all(is_number(row[text[-1]] or "0") for row in body):
        # A lone sample may be headed `sample`.
        numeric = [text.pop()] if is_id_heading(names[text[-1]]) else []
    if numeric and (not text or numeric[0] < text[0]) and not _ends_in_ids(names, text, numeric):
        first = [row[numeric[0]] for row in body]
        has_fractions = any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", cell) for cell in first)
        if has_fractions and not text:
            raise InputError(
                f"{grid.name} has no ids. Put those of the genes or samples in its first column."
            )
        if not text or not names[numeric[0]] or not (has_fractions or 2 * len(set(first)) <= len(first)):
            text.insert(0, numeric.pop(0))
    return _past_descriptions(grid, Columns(header + 1, names, text, numeric))


def _is_value(cell: str) -> bool:
    """A number with a leading zero is a code."""
    return is_number(cell) and not (len(cell) > 1 and cell[0] == "0" and cell.isdigit())


def _ends_in_ids(names: Row, text: list[int], numeric: list[int]) -> bool:
    """Whether the first column holds values, as the ids come further on."""
    named = [at for at in text if is_id_heading(names[at])]
    return bool(names[numeric[0]] and named and (named[0] > numeric[-1] or text[0] > numeric[0] + 1))


def _past_descriptions(grid: Grid, columns: Columns) -> tuple[Columns, list[Row]]:
    """Rows of units or of groups may stand under the header. Of two, the one that names each column leads."""
    names, numeric, start = columns.names, columns.numeric, columns.start

    def cells(row: Row) -> list[str]:
        return [row[at] for at in numeric] if len(row) >= len(names) else []

    def is_description(row: Row) -> bool:
        words = [cell for cell in cells(row) if cell not in NO_VALUE and not is_number(cell)]
        return len(words) > 1 and 2 * len(words) > len(numeric)

    def names_each(row: Row) -> bool:
        return len(set(cells(row)) - {""}) == len(numeric)

    described = []
    for row in grid.rows[columns.start : -1]:
        if is_description(row):
            described.append(row)
        elif layout.filled(row) > 1 or (any(row) and not is_id_heading(row[0])):
            break
        start += 1
    above = [row for row in grid.rows[: columns.start - 1][-1:] if is_description(row)]
    if not names_each(names) and (better := next(filter(names_each, (*above, *described)), None)):
        described = [row for row in (names, *described) if row is not better]
        names = [better[at] if at in numeric else cell or better[at] for at, cell in enumerate(names)]
    return Columns(start, names, columns.text, numeric), described
