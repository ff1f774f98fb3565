"""Tell a table's column of ids from row numbers, and from other columns that pass for ids."""

import re

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.layout import DESCRIPTIVE, FEATURE_HEADING, is_id_heading

# What R, readr and pandas call row names, once written and after reading them back.
ROW_HEADING = re.compile(r"(|Unnamed: \d+|X|\.\.\.\d+|index|level_0|[Rr]ow.?names?)([.#]\d+)?")
OWN_HEADING = re.compile(
    r"(sample|specimen|probe(.?set)?)s?[ ._-]?(id|name|identifier)?|id(.ref)?|geo.?accession", re.IGNORECASE
)
FIRST_GAPS = 20


def is_row_numbers(heading: str, cells: pd.Series) -> bool:
    """In any order and with gaps, as sorting and subsetting leave them. Longer numbers are real ids."""
    if not ROW_HEADING.fullmatch(heading):
        return False
    # An annotation keeps its heading among its cells.
    cells = cells[cells != heading].dropna()
    numbers = pd.to_numeric(cells[cells.str.fullmatch(r"\d{1,6}(\.0)?")])
    # Whatever rows were left out, the first is hardly further from 0 than the rest are from each other.
    return len(numbers) > 0.9 * len(cells) and bool(
        numbers.min() <= FIRST_GAPS * numbers.max() / len(numbers)
    )


def _numbers_otherwise(named: pd.Series, rows: pd.Series) -> bool:
    """Whether the names end in the same numbers as the rows have, but in another order."""
    ends, counted = pd.to_numeric(named.str.extract(r"(\d+)\D*$")[0]), pd.to_numeric(rows, errors="coerce")
    return bool(ends.isin(counted).mean() > 0.5 > (ends == counted).mean())


def first_ids(text: pd.DataFrame, positions: list[int]) -> int:
    """Which of a matrix's columns of text holds its ids. `positions` are theirs in the file."""
    for at, heading in enumerate(text.columns[1:]):
        before, cells = text.columns[at], text.iloc[:, at + 1].dropna()
        if is_id_heading(heading):
            gives_way = not before or is_row_numbers(before, text.iloc[:, at])
        else:
            # Descriptions have spaces and labels repeat: the numbers before those are real ids.
            gives_way = (
                is_row_numbers(before, text.iloc[:, at])
                and positions[at + 1] == positions[at] + 1
                and not DESCRIPTIVE.fullmatch(heading)
                and 2 * cells.nunique() > len(cells) > 2 * cells.str.contains(" ").sum()
            )
        if not gives_way:
            return at
    return text.shape[1] - 1


def matching_column(table: pd.DataFrame, matches: pd.DataFrame, *, name: str, remedy: str) -> str:
    """The column that names the most ids. `matches` has the id that each cell names, or NaN.

    Numeric ids are matched by any column that counts, so among close rivals the heading decides.
    """
    counts = matches.nunique()
    close = [
        heading
        for heading, count in counts.sort_values(ascending=False, kind="stable").items()
        if count >= counts.max() * (0.5 if OWN_HEADING.fullmatch(heading) else 0.8)
    ]
    close = [heading for heading in close if not is_row_numbers(heading, table[heading])] or close
    own = next(filter(OWN_HEADING.fullmatch, counts.index), None)
    first = table[close[0]]
    if own and counts.max() and is_row_numbers(close[0], first) and _numbers_otherwise(table[own], first):
        raise InputError(
            f"In {name}, the row numbers match the ids better than the column '{own}' does "
            f"({listing(table[own].dropna(), limit=3)}). Make the ids agree."
        )
    if len(close) == 1:
        return close[0]

    def standing(heading: str) -> tuple[bool, ...]:
        is_exact = (table[heading] == matches[heading]).sum() == matches[heading].count()
        return bool(OWN_HEADING.fullmatch(heading)), bool(FEATURE_HEADING.fullmatch(heading)), is_exact

    best = max(close, key=standing)
    rivals = [
        heading
        for heading in close
        if (matches[heading].fillna(matches[best]) != matches[best])[matches[best].notna()].any()
    ]
    if tied := [heading for heading in rivals if standing(heading) == standing(best)]:
        headings = listing(f"'{heading}'" for heading in (best, *tied))
        raise InputError(f"In {name}, the columns {headings} could each hold the ids, and disagree. {remedy}")
    return next(heading for heading in close if heading not in rivals)
