"""Find a table within a file as people save it: its delimiter, and the row on which it starts."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median_low
from typing import IO

from eigenvote.errors import InputError
from eigenvote.io.headings import is_id_heading
from eigenvote.io.text import is_web_page

type Row = list[str]

HEAD_LINES = 200
HEAD_CHARACTERS = 100_000
FEWEST_HEAD_LINES = 12
LONGEST_CELL = 20  # lines


def read_head(stream: IO[str], name: str, fewest: int = FEWEST_HEAD_LINES) -> list[str]:
    """Enough lines to tell the layout."""
    lines: list[str] = []
    size = 0
    while len(lines) < fewest or (len(lines) < HEAD_LINES and size < HEAD_CHARACTERS):
        if not (line := stream.readline()):
            break
        lines.append(line)
        size += len(line)
    lines += rest_of_cell(stream, "".join(lines))
    start = "".join(lines[:5])
    if "\0" in start:
        raise InputError(f"{name} is not UTF-8 text. Save it as UTF-8 CSV or tab-separated text, or as xlsx.")
    if is_web_page(start):
        raise InputError(f"{name} is a web page, not a table. Download the file itself again.")
    return lines


def rest_of_cell(stream: IO[str], text: str) -> list[str]:
    """The lines that close a quoted cell which `text` leaves open."""
    lines: list[str] = []
    quotes = text.count('"') if '"' in text else 0
    while quotes % 2 and len(lines) < LONGEST_CELL and (line := stream.readline()):
        lines.append(line)
        quotes += line.count('"')
    return lines


def unwrapped(lines: Sequence[str], delimiter: str) -> list[str]:
    """One line a row: a line break within quotes becomes a space, and a quote that is never closed goes."""
    mark = re.escape(delimiter)
    opens = re.compile(rf'(?:^|{mark}) *(")(?:[^"]|"")*+$')
    closes = re.compile(rf'(?:[^"]|"")*+" *(?:{mark}|$)')
    usual = max(1, median_low([line.count(delimiter) for line in lines[:HEAD_LINES]] or [0]))
    rows: list[str] = []
    at = 0
    while at < len(lines):
        row, at = lines[at], at + 1
        while row.count('"') % 2 and (opened := opens.search(row)):
            ahead = lines[at : at + LONGEST_CELL]
            last = next((n for n, line in enumerate(ahead) if line.count('"') % 2), None)
            # Two stray quotes must not swallow the whole rows that they stand in.
            if (
                last is None
                or not closes.match(ahead[last])
                or min(row.count(delimiter), ahead[0].count(delimiter)) >= usual
            ):
                row = row[: opened.start(1)] + row[opened.end(1) :]
                break
            row = " ".join(part.rstrip("\n") for part in (row, *ahead[: last + 1])) + "\n"
            at += last + 1
        rows.append(row)
    return rows


def split_rows(lines: Iterable[str], delimiter: str, name: str) -> list[Row]:
    """The stripped cells of each row."""
    rows = unwrapped(list(lines), delimiter)
    if delimiter == " ":
        rows = [row.strip(" \n") for row in rows]
    try:
        return [
            [cell.strip() for cell in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True), [])]
            for row in rows
        ]
    except csv.Error as error:
        raise InputError(f"{name} cannot be split into cells ({error}). Check that it is a table.") from None


def find_delimiter(lines: Sequence[str], name: str) -> str:
    """A tab if half the lines have one, else the mark that cuts most lines into equally many cells."""
    body = [line for line in lines if line.strip() and not line.startswith("#")][:30]
    if 2 * sum("\t" in line for line in body) >= len(body):
        return "\t"

    def agreement(delimiter: str) -> int:
        widths = Counter(len(row) for row in split_rows(body, delimiter, name) if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(";,|", key=agreement)
    if 2 * agreement(best) >= len(unwrapped(body, best)):
        return best
    return " " if agreement(" ") >= max(len(body) - 1, 2) else "\t"


def filled(row: Row) -> int:
    return len(row) - row.count("")


def find_start(rows: Sequence[Row], name: str) -> tuple[int, Row]:
    """The table's first row and its position, past titles, comments and empty rows.

    R's header, which is one field short, gets an empty first field.
    """
    plain = [number for number, row in enumerate(rows) if filled(row) and not row[0].startswith("#")]
    if not plain:
        raise InputError(f"{name} holds no table. Check that it is the right file and was saved whole.")
    width = max(Counter(len(rows[number]) for number in plain).items(), key=lambda pair: pair[::-1])[0]
    fills = sorted(filled(rows[number]) for number in plain if len(rows[number]) == width)
    # The upper quartile, since a few rows may have notes beside them.
    full = max(fills[3 * (len(fills) - 1) // 4], min(2, fills[-1]))

    def is_table_row(row: Row) -> bool:
        has_no_corner = len(row) > 1 and not row[0] and bool(row[1])
        enough = 2 * filled(row) > full or (has_no_corner and full == 2)
        return enough and len(row) >= min(width, full)

    start = next(number for number in plain if is_table_row(rows[number]))
    # A row of group names, or a title with commas in it, can be as wide as the header under it.
    if not any(map(is_id_heading, rows[start])):
        headers = (
            at for at in plain[:6] if at > start and is_table_row(rows[at]) and is_id_heading(rows[at][0])
        )
        start = next(headers, start)
    first = rows[start]
    above = rows[start - 1] if start else []
    if filled(above) and not is_id_heading(first[0]):
        if above[0].startswith("#"):
            if filled(above) == len(above) == width > 1:
                return start - 1, [above[0].lstrip("# "), *above[1:]]
        elif filled(above) == len(above) == width - 1 and (width > 3 or " " not in above[0]):
            return start - 1, ["", *above]
    below = [rows[number] for number in plain if number > start]
    if below and len(first) == width - 1:
        return start, ["", *first]
    return start, first
