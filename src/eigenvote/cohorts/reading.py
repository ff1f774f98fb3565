"""Read a cohort's values and sample sheet, and join them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts.choosing import field_names
from eigenvote.cohorts.numeric_fields import as_fields, named_fields, unlike_genes
from eigenvote.cohorts.sample_sheet import choose_table, distinct_cells, join_sheet, read_sheets
from eigenvote.errors import InputError, listing
from eigenvote.io.expression import read_stored
from eigenvote.io.formats import gct
from eigenvote.io.formats.soft import choose_platform
from eigenvote.io.formats.stored import Stored
from eigenvote.io.orientation import orient
from eigenvote.io.text import opening, refuse_undecoded
from eigenvote.io.words import Word, find_words

Settings = dict[str, Any]


def read_with_fields(
    spec: Settings, files: dict[str, str], known_features: Iterable[str]
) -> tuple[Stored, pd.DataFrame]:
    """The oriented values, and every field of each sample."""
    path = Path(files.get("expression") or files["eigengenes"])
    others = [Path(file) for file in files.values()]
    stored = read_stored(path, platform=spec.get("platform"), member=spec.get("member"), besides=others)
    is_plain = not stored.oriented
    samples_in = spec.get("samples_in", "auto")
    if "eigengenes" in files and samples_in == "auto":
        samples_in = "columns" if stored.values.columns.str.fullmatch(r"ME\w+").all() else "rows"
    sheet_path = files.get("samples") or files.get("series")
    names = field_names(spec)
    # CLS has no ids to orient by: it labels whichever side is found to be the samples.
    has_ids = sheet_path and not gct.is_cls(opening(sheet_path))
    sheets = (
        read_sheets(Path(sheet_path), samples=pd.Index([]), fields=names) if sheet_path and has_ids else {}
    )
    # Where no field narrows a workbook's tables down, one may list the genes.
    cells = (cell for sheet in sheets.values() if names or len(sheets) == 1 for cell in distinct_cells(sheet))
    across, known = stored.values.index, pd.Index(list(known_features))
    stored = orient(stored, samples_in=samples_in, known_samples=cells, known_features=known)
    if stored.values.columns.equals(across):
        stored = as_fields(stored, unlike_genes(stored.values, known), "they look like fields of the samples")
    ids = stored.values.index.rename(None)
    if is_plain:
        refuse_undecoded([*ids, *stored.values.columns.tolist(), *_cells_in_use(stored.samples, names)], path)
    if not ids.is_unique:
        raise InputError(
            f"{path} has several samples named {listing(ids[ids.duplicated()].unique())}. Keep one."
        )
    fields = stored.samples.set_axis(ids) if stored.samples.shape[1] else pd.DataFrame(index=ids)
    if "platform" in spec and "platform_id" in fields:
        choose_platform(fields["platform_id"].dropna().unique().tolist(), spec["platform"], path)
    if sheet_path:
        sheets = sheets or read_sheets(Path(sheet_path), samples=ids, fields=names)
        sheet = choose_table(sheets, ids, name=sheet_path)
        refuse_undecoded(_cells_in_use(sheet, names), sheet_path)
        joined = join_sheet(sheet, ids, column=spec.get("sample_column"), name=sheet_path)
        fields = with_fields(joined, fields)
        if len(absent := ids[joined.isna().all(axis=1)]):
            note = f"{len(absent)} samples are not in the sample sheet: {listing(absent)}."
            stored = replace(stored, notes=(*stored.notes, note))
    if is_plain:
        named = named_fields(stored.values, map(str, names), fields)
        stored = as_fields(stored, named, "the study or its sample sheet has them as fields")
    return stored, with_fields(fields, stored.samples)


def _cells_in_use(fields: pd.DataFrame, names: list[Word]) -> list[str]:
    return distinct_cells(fields[[found for name in names for found in find_words(name, fields.columns)]])


def with_fields(fields: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """With those of `more` that `fields` lacks."""
    more = more.drop(columns=fields.columns, errors="ignore")
    return pd.concat([fields, more.set_axis(fields.index)], axis=1) if more.shape[1] else fields
