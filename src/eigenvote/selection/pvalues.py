"""Read a table of genes with their p-values, such as limma, DESeq2 or edgeR write."""

import re
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError, listing, suggestion
from eigenvote.io.numbers import find_decimal_mark, is_number, to_numbers
from eigenvote.io.tables import read_table

PVALUE_HEADING = re.compile(r"(raw.?)?p.?(val(ue)?s?)?|pr\(>.*\)", re.IGNORECASE)
STATISTIC_HEADING = re.compile(r"z.?(score|value)?|stat(istic)?", re.IGNORECASE)
# The model needs p-values that are uniform for null genes.
DERIVED_HEADING = re.compile(r".*(adj|fdr|log|bonferroni).*|q.?(val(ue)?)?", re.IGNORECASE)


def read_pvalues(
    path: str | Path,
    *,
    column: str | None = None,
    gene_column: str | None = None,
    sign_column: str | None = None,
    statistics: bool = False,
) -> tuple[pd.Series, pd.Series | None]:
    """The p-values (or with `statistics` the z statistics) by gene, and the signs if their column is named.

    Rows with no gene, and rows that repeat another exactly, are left out.
    """
    table = read_table(path, header=False)
    first = table.iloc[0].fillna("")
    if table.shape[1] == 2 and is_number(first.iloc[1]):
        table.columns = pd.Index(["gene", "value"])
    else:
        table = table.iloc[1:].set_axis(first, axis="columns")
        table = table[~(table == first.to_numpy()).iloc[:, 1:].all(axis=1)]
    if table.shape[1] < 2 or table.empty:
        raise InputError(
            f"{path} needs a column of genes and a column of p-values, with a row for each gene."
        )
    if table.columns.has_duplicates:
        repeated = table.columns[table.columns.duplicated()][0]
        raise InputError(f"{path} has several columns headed '{repeated}'. Give each its own heading.")
    for name in (column, gene_column, sign_column):
        if name is not None and name not in table:
            raise InputError(f"{path} has no column '{name}'. {suggestion(name, table.columns)}")

    gene_column = gene_column or _gene_column(table)
    table = table.dropna(subset=gene_column).drop_duplicates().set_index(gene_column)
    values = _numbers(table[column or _value_column(table, statistics, path)], path)
    return values, _numbers(table[sign_column], path) if sign_column else None


def _gene_column(table: pd.DataFrame) -> str:
    """The first that holds neither measurements nor the row numbers that R and pandas write unheaded."""
    for heading, cells in table.items():
        ids = cells.dropna()
        is_measured = all(map(is_number, ids)) and not ids.str.isdigit().all()
        if not is_measured and (heading or not ids.str.isdigit().all() or not _has_words(table)):
            return str(heading)
    return table.columns[0]


def _has_words(table: pd.DataFrame) -> bool:
    return not table.head(20).stack().dropna().map(is_number).all()


def _value_column(table: pd.DataFrame, statistics: bool, path: str | Path) -> str:
    pattern = STATISTIC_HEADING if statistics else PVALUE_HEADING
    found = [heading for heading in table if pattern.fullmatch(heading)]
    if not found and table.shape[1] == 1 and not DERIVED_HEADING.fullmatch(table.columns[0]):
        return table.columns[0]
    if len(found) != 1:
        what = "z statistics" if statistics else "unadjusted, unlogged p-values"
        raise InputError(
            f"Cannot tell which column of {path} holds the {what}: {listing(table.columns)}. "
            "Name it with --column."
        )
    return found[0]


def _numbers(cells: pd.Series, path: str | Path) -> pd.Series:
    # No p-value or effect runs to thousands, so a doubtful comma is read as in a file with semicolons.
    mark = find_decimal_mark(cells.dropna().tolist(), ";", str(path))
    values = to_numbers(
        cells.to_numpy()[:, None], mark, rows=cells.index.tolist(), columns=[str(cells.name)], name=str(path)
    )
    return pd.Series(values[:, 0], cells.index)
