"""Join a sample sheet to the samples of an expression table."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.formats import gct, series_matrix
from eigenvote.io.id_columns import matching_column
from eigenvote.io.tables import WORKBOOKS, frame_of, read_table, sheet_rows, worksheets
from eigenvote.io.text import first_bytes, opening
from eigenvote.io.words import Word, find_word, find_words


def read_sheets(path: Path, *, samples: pd.Index, fields: list[Word]) -> dict[str, pd.DataFrame]:
    """The file's table, or by name a workbook's tables with the study's `fields`. `samples` serves CLS."""
    if first_bytes(path).startswith(WORKBOOKS):
        tables = {}
        for sheet in worksheets(path):
            with suppress(InputError):
                tables[sheet.name] = frame_of(sheet_rows(sheet), str(path))
        fitting = {
            title: table
            for title, table in tables.items()
            if all(find_words(field, table.columns) for field in fields)
        }
        return fitting or tables or {"": read_table(path)}
    start = opening(path)
    if series_matrix.is_series_matrix(start):
        return {"": series_matrix.read_series_samples(path).reset_index(drop=True)}
    table = gct.read_cls(path, samples).reset_index(names="sample") if gct.is_cls(start) else read_table(path)
    return {"": table}


def distinct_cells(table: pd.DataFrame) -> list[str]:
    return [cell for _, column in table.items() for cell in column.dropna().unique().tolist()]


def choose_table(tables: dict[str, pd.DataFrame], samples: pd.Index, *, name: str) -> pd.DataFrame:
    """The one that names the samples."""

    def has_ids(title: str) -> bool:
        return any(match_ids(column, samples).notna().any() for _, column in tables[title].items())

    titles = list(tables)
    if len(titles) > 1:
        titles = list(filter(has_ids, titles)) or titles[:1]
    if len(titles) > 1:
        raise InputError(
            f"{name} has several tables that could describe the samples: {listing(titles)}. "
            "Save the one to use as a file of its own."
        )
    return tables[titles[0]]


def join_sheet(sheet: pd.DataFrame, samples: pd.Index, *, column: str | None, name: str) -> pd.DataFrame:
    """The sheet's row for each sample; all NaN for a sample that it lacks."""
    columns = list(sheet.columns)
    if column is not None:
        columns = [find_word(column, columns, setting="sample_column", among=f"the columns of {name}")]
    matches = pd.DataFrame({heading: match_ids(sheet[heading], samples) for heading in columns})
    best = matching_column(sheet, matches, name=name, remedy="Set `sample_column` to the right one.")
    if not matches[best].notna().any():
        raise InputError(
            f"No column of {name} holds the expression's sample ids ({listing(samples, limit=3)}). "
            f"Its column '{best}' has {listing(sheet[best].dropna(), limit=3)}. Make the ids agree."
        )
    rows = sheet.set_axis(pd.Index(matches[best], name=None))[
        matches[best].notna().to_numpy()
    ].drop_duplicates()
    if not rows.index.is_unique:
        twice = rows.index[rows.index.duplicated()].unique()
        raise InputError(f"{name} has rows that disagree for {listing(twice)}. Keep one row for each sample.")
    return rows.reindex(samples)


def match_ids(ids: pd.Series, samples: pd.Index) -> pd.Series:
    """The sample that each id names, or NaN.

    Failing an exact match, R's `X01005` and a spreadsheet's `1005` are both taken for `01005`.
    """
    exact = ids.where(ids.isin(samples))
    rest = samples.difference(exact.dropna())
    keys = _loose(rest.to_series())
    by_key = pd.Series(rest, keys.to_numpy())[~keys.duplicated(keep=False).to_numpy()]
    return exact.fillna(_loose(ids).map(by_key)) if len(by_key) else exact


def _loose(ids: pd.Series) -> pd.Series:
    text = ids.astype("str").str.lower().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    text = text.str.replace(r"[-._\s]+", ".", regex=True)
    return text.str.replace(r"^x?0*(\d)", r"\1", regex=True)
