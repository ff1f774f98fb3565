"""Join a sample sheet to the samples of an expression table."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from eigenvote.cohorts.sample_ids import TCGA, find_within, match_ids
from eigenvote.errors import InputError, listing
from eigenvote.io.faults import blaming
from eigenvote.io.formats import series_matrix
from eigenvote.io.id_columns import OWN_HEADING, has_few_values, matching_column
from eigenvote.io.identifiers import among
from eigenvote.io.layout import Row, filled
from eigenvote.io.tables import frame_of, is_workbook, read_rows, sheet_rows, worksheets
from eigenvote.io.text import opening
from eigenvote.io.words import Word, find_fields, find_word

FIRST_NORMAL_CODE = 10  # of a TCGA barcode's sample types


@dataclass(frozen=True)
class Joined:
    fields: pd.DataFrame
    """By sample; all NaN for one that the sheet lacks."""
    patient_field: str | None = None
    """The column of ids, if one of its ids stands for several samples."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def read_sheets(path: Path, *, fields: list[Word], turned: bool = False) -> dict[str, pd.DataFrame]:
    """The file's table, or by name a workbook's tables that have the study's `fields`.

    A table that has these fields down its first column is turned, as every one is if `turned` is set.
    """
    with blaming(path):
        if series_matrix.is_series_matrix(opening(path)):
            return {"": series_matrix.read_series_samples(path).reset_index(drop=True)}
        books = (
            {each.name: sheet_rows(each) for each in worksheets(path)}
            if is_workbook(path)
            else {"": read_rows(path)}
        )

        def tables(turn: bool) -> dict[str, pd.DataFrame]:
            found = {}
            for title, rows in books.items():
                with suppress(InputError):
                    found[title] = frame_of(_turned(rows) if turn else rows, str(path))
            return found

        def fitting(found: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
            return {
                title: each
                for title, each in found.items()
                if all(find_fields(field, each.columns) for field in fields)
            }

        first = tables(turned)
        if chosen := fitting(first) or (not turned and fitting(tables(True))) or first:
            return chosen
        return {"": frame_of(max(books.values(), key=len), str(path))}


def _turned(rows: list[Row]) -> list[Row]:
    rows = [row for row in rows if filled(row) > 1 and not row[0].startswith("#")]
    lengths = [max(at for at, cell in enumerate(row) if cell) for row in rows]
    # R writes its header one cell short.
    if len(rows) > 1 and rows[0][0] and lengths[0] == max(lengths) - 1:
        rows[0] = ["", *rows[0]]
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def distinct_cells(table: pd.DataFrame) -> list[str]:
    return [cell for _, column in table.items() for cell in column.dropna().unique().tolist()]


def count_named(table: pd.DataFrame, samples: pd.Index) -> int:
    """How many samples the best of its columns names."""
    return int(max(_matches(table, samples)[0].nunique(), default=0))


def choose_table(tables: dict[str, pd.DataFrame], samples: pd.Index, *, name: str) -> pd.DataFrame:
    """The one that names the samples."""
    titles = list(tables)
    if len(titles) > 1:
        titles = [title for title in titles if count_named(tables[title], samples)] or titles[:1]
    if len(titles) > 1:
        raise InputError(
            f"{name} has several tables that could describe the samples: {listing(titles)}. "
            "Save the one to use as a file of its own."
        )
    return tables[titles[0]]


def _matches(sheet: pd.DataFrame, samples: pd.Index) -> tuple[pd.DataFrame, dict[str, dict[str, str]]]:
    """A sample that each cell names; and, for each column of ids shorter than the samples', the id by sample.

    Ids match in part only where hardly any match whole.
    """
    whole = sheet.where(among(sheet.to_numpy().ravel(), samples).reshape(sheet.shape))
    # Beside a column that names every sample exactly, only a heading of ids could make a rival.
    is_settled = whole.nunique().max() == len(samples)
    for heading in sheet.columns[whole.nunique() < len(samples)]:
        if not is_settled or OWN_HEADING.fullmatch(heading):
            whole[heading] = match_ids(sheet[heading], samples)
    named = whole.nunique().max()
    if 2 * named >= min(len(samples), len(sheet)):
        return whole, {}
    partial, shorter = whole.copy(), {}
    for heading, cells in sheet.items():
        if not has_few_values(cells):
            inward, outward = find_within(samples, cells), find_within(cells, samples)
            if len(inward) > len(set(outward.values())):
                shorter[heading], outward = inward, {cell: sample for sample, cell in inward.items()}
            partial[heading] = cells.map(outward).astype("str")
    return (partial, shorter) if partial.nunique().max() > 2 * named else (whole, {})


def join_sheet(
    sheet: pd.DataFrame, samples: pd.Index, *, column: str | None, in_use: list[str], name: str
) -> Joined:
    """A sample may have several rows, one for each run or file, if they agree in the fields `in_use`."""
    columns = list(sheet.columns)
    if column is not None:
        columns = [find_word(column, columns, setting="sample_column", among=f"the columns of {name}")]
    matches, shorter = _matches(sheet[columns], samples)
    best = matching_column(sheet, matches, name=name, remedy="Set `sample_column` to the right one.")
    if not matches[best].notna().any():
        raise InputError(
            f"No column of {name} holds the expression's sample ids ({listing(samples, limit=3)}). "
            f"Its column '{best}' has {listing(sheet[best].dropna(), limit=3)}. Make the ids agree."
        )
    keys = sheet[best].where(matches[best].notna()) if best in shorter else matches[best]
    rows, notes = _one_row_each(
        sheet.set_axis(pd.Index(keys).rename(None))[keys.notna().to_numpy()], in_use, name
    )
    if best not in shorter:
        return Joined(rows.reindex(samples), notes=notes)
    owners = pd.Series(shorter[best])
    notes += (f"The ids in '{best}' match the samples in part, as {owners.iloc[0]} does {owners.index[0]}.",)
    if not owners.is_unique:
        notes += ("Samples that share a row of the sheet count as one patient, unless `patient` is set.",)
    fields = rows.reindex(owners.reindex(samples)).set_axis(samples)
    return Joined(fields, None if owners.is_unique else best, notes, _normal_tissue(owners))


def _one_row_each(rows: pd.DataFrame, in_use: list[str], name: str) -> tuple[pd.DataFrame, tuple[str, ...]]:
    if rows.index.is_unique:
        return rows, ()
    groups = rows.groupby(level=0, sort=False)
    varies = groups.nunique() > 1
    if (disputed := varies[in_use]).any(axis=None):
        raise InputError(
            f"{name} has rows that disagree for {listing(disputed.index[disputed.any(axis=1)])} in "
            f"{listing(disputed.columns[disputed.any()])}. Keep one row for each sample."
        )
    merged = groups.first()
    for field in (several := varies.columns[varies.any()]):
        merged[field] = (
            groups[field].agg(lambda cells: "; ".join(cells.dropna().unique()) or None).astype("str")
        )
    note = f"Samples have several rows in the sheet, whose values were joined in: {listing(several)}."
    return merged, (note,) if len(several) else ()


def _normal_tissue(owners: pd.Series) -> tuple[str, ...]:
    """A TCGA patient's row describes the tumour, and matches the normal tissue beside it too."""
    codes = pd.to_numeric(owners.index.str.extract(TCGA, expand=False))
    normal = owners.index[(codes >= FIRST_NORMAL_CODE) & ~owners.str.match(TCGA).to_numpy()]
    warning = (
        f"{len(normal)} samples are normal tissue or controls by their barcodes, and take their patient's "
        f"fields: {listing(normal, limit=3)}. `filter: {{sample: {{pattern: '^.{{13}}0'}}}}` keeps tumours."
    )
    return (warning,) if len(normal) else ()
