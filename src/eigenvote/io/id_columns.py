"""Tell a table's column of ids from row numbers, and from other columns that pass for ids."""

import re

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.headings import ANNOTATION, FEATURE_HEADING, ROW_HEADING, is_id_heading
from eigenvote.io.identifiers import look_like_symbols

OWN_HEADING = re.compile(
    r"(sample|specimen|probe(.?set)?)s?[ ._-]?(id|name|identifier)?|id(.ref)?|geo.?accession", re.IGNORECASE
)
FIRST_GAPS = 20
FEW_LABELS = 12
ROWS_JUDGED = 5000


def is_row_numbers(heading: str, cells: pd.Series) -> bool:
    """In any order and with gaps, as sorting and subsetting leave them. Longer numbers are real ids."""
    if not ROW_HEADING.fullmatch(heading):
        return False
    # An annotation keeps its heading among its cells.
    cells = cells[cells != heading].dropna()
    numbers = pd.to_numeric(cells[cells.str.fullmatch(r"(0|[1-9]\d{0,5})(\.0)?")])
    # Whatever rows were left out, the first is hardly further from 0 than the rest are from each other.
    return len(numbers) > 0.9 * len(cells) and bool(
        numbers.min() <= FIRST_GAPS * numbers.max() / len(numbers)
    )


def counts_rows(heading: str, cells: pd.Series) -> bool:
    """Row numbers with few gaps, which cannot be Entrez ids."""
    return is_row_numbers(heading, cells) and pd.to_numeric(cells, errors="coerce").max() <= 2 * len(cells)


def _numbers_otherwise(named: pd.Series, rows: pd.Series) -> bool:
    """Whether the names end in the same numbers as the rows have, but in another order."""
    ends, counted = pd.to_numeric(named.str.extract(r"(\d+)\D*$")[0]), pd.to_numeric(rows, errors="coerce")
    return bool(ends.isin(counted).mean() > 0.5 > (ends == counted).mean())


def has_few_values(cells: pd.Series) -> bool:
    """As a column of labels has. Genes repeat too, once for each of their probes."""
    distinct, count = cells.nunique(), cells.count()
    return 8 * distinct <= count or (distinct <= FEW_LABELS and 2 * distinct <= count)


def find_ids(text: pd.DataFrame, leading: int) -> str | None:
    """The heading of a matrix's ids, among its columns of text. The first `leading` precede the values."""
    varied = [heading for heading, cells in text.items() if not has_few_values(cells)]
    if not varied:
        return None
    first, *others = varied
    is_counter = is_row_numbers(first, text[first][:ROWS_JUDGED])
    if not is_counter and first and (first == text.columns[0] or is_id_heading(first)):
        return first
    others = [heading for heading in others if not is_row_numbers(heading, text[heading][:ROWS_JUDGED])]
    # Other row names give way only to the column beside them.
    is_certain = first or (is_counter and counts_rows(first, text[first]))
    beside = [
        each for each in others if each in text.columns[1:leading][:1] and not ANNOTATION.fullmatch(each)
    ]
    if not is_certain and not is_counter:
        are_symbols = look_like_symbols(pd.Index(text[first].dropna()))
        return first if are_symbols else next(filter(is_id_heading, beside), first)
    # Descriptions have spaces: the numbers before those are real ids.
    in_front = (
        heading
        for heading in text.columns[:leading].intersection(others)
        if is_id_heading(heading)
        or (not ANNOTATION.fullmatch(heading) and text[heading].str.contains(" ").mean() < 0.5)
    )
    further = next(filter(is_id_heading, others), first) if is_certain else first
    return next(in_front, further) if is_counter else further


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
