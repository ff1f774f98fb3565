"""Read a file that lists samples."""

import re
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from eigenvote.cohorts.sample_ids import match_ids
from eigenvote.errors import InputError
from eigenvote.io.headings import ROW_HEADING, is_id_heading
from eigenvote.io.id_columns import matching_column
from eigenvote.io.tables import numbered, read_rows
from eigenvote.io.text import refuse_undecoded

REMEDY = "Keep only the ids, one a line."


def read_ids(path: Path, samples: pd.Index) -> pd.Series:
    """Ids one a line, with or without remarks beside them, or several a line, or a column of a table."""
    rows = [row for row in read_rows(path) if any(row) and not row[0].startswith("#")]
    if not rows or (len(rows) == 1 and is_id_heading(rows[0][0]) and rows[0][0] not in samples):
        raise InputError(f"{path} lists no samples. Check that it is the right file and was saved whole.")
    # A remark on a few lines is too little to tell a delimiter by.
    rows = [
        re.split(r"\s*[,;]\s*", row[0]) if len(row) == 1 and row[0] not in samples else row for row in rows
    ]
    table = pd.DataFrame(zip_longest(*rows, fillvalue=""), dtype="str").T
    table = table.mask(table == "")
    matches = table.apply(match_ids, samples=samples)
    first = table.iloc[0].fillna("")
    if matches.iloc[0].isna().all() and (ROW_HEADING.fullmatch(first[0]) or any(map(is_id_heading, first))):
        table, matches = (part[1:].set_axis(numbered(first.tolist()), axis=1) for part in (table, matches))
        ids = table[matching_column(table, matches, name=str(path), remedy=REMEDY)]
    elif len(table) == 1 or matches.count().equals(table.count()):
        ids = table.stack().reset_index(drop=True)
    elif len(others := matches.stack().dropna()[lambda found: ~found.isin(matches[0])]):
        raise InputError(f"In {path}, {others.iloc[0]} could be a listed sample or a remark. {REMEDY}")
    else:
        ids = table[0]
    refuse_undecoded(ids.dropna(), path)
    return ids.dropna()
