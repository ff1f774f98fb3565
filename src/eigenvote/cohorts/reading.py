"""Read a cohort's values and sample sheet, and join them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts.choosing import field_names
from eigenvote.cohorts.numeric_fields import as_fields, named_fields, unlike_genes
from eigenvote.cohorts.sample_sheet import (
    Joined,
    choose_table,
    count_named,
    distinct_cells,
    join_sheet,
    read_sheets,
)
from eigenvote.errors import listing
from eigenvote.io.expression import read_stored
from eigenvote.io.formats import gct
from eigenvote.io.formats.soft import choose_platform
from eigenvote.io.identifiers import TRANSCRIPT_ID
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.text import opening, refuse_undecoded
from eigenvote.io.words import Word, find_fields

type Settings = dict[str, Any]


def read_with_fields(
    spec: Settings, files: dict[str, str], known_features: Iterable[str]
) -> tuple[Stored, Joined]:
    """The values, and every field of each sample."""
    path = Path(files.get("expression") or files["eigengenes"])
    sheet_path = files.get("samples") or files.get("series")
    names = field_names(spec)
    # CLS has no ids to orient by: it labels whichever side is found to be the samples.
    is_cls = bool(sheet_path) and gct.is_cls(opening(sheet_path or ""))
    sheets = read_sheets(Path(sheet_path), fields=names) if sheet_path and not is_cls else {}
    # Where no field narrows a workbook's tables down, one may list the genes.
    cells = {cell for sheet in sheets.values() if names or len(sheets) == 1 for cell in distinct_cells(sheet)}
    known = pd.Index(list(known_features))
    stored = read_stored(_source(path, spec, files, cells, known))
    if stored.samples_in == "rows":
        stored = as_fields(stored, unlike_genes(stored.values, known), "they look like fields of the samples")
    ids = stored.values.index.rename(None)
    own = stored.samples.set_axis(ids) if stored.samples.shape[1] else pd.DataFrame(index=ids)
    if stored.samples_in:
        in_use = distinct_cells(own[_in_use(own, names)])
        refuse_undecoded([*ids, *stored.values.columns.tolist(), *in_use], path)
    if "platform" in spec and "platform_id" in own:
        choose_platform(own["platform_id"].dropna().unique().tolist(), spec["platform"], path)

    joined = Joined(pd.DataFrame(index=ids))
    if sheet_path and is_cls:
        labels, warnings = gct.read_cls(Path(sheet_path), ids)
        joined = Joined(labels, warnings=tuple(warnings))
    elif sheet_path:
        joined = _join(sheets, ids, names, spec.get("sample_column"), sheet_path)
    fields = with_fields(joined.fields, own)
    if stored.samples_in:
        named = named_fields(stored.values, map(str, names), fields)
        stored = as_fields(stored, named, "the study or its sample sheet has them as fields")
    return stored, replace(joined, fields=with_fields(fields, stored.samples))


def _source(
    path: Path, spec: Settings, files: dict[str, str], samples: set[str], features: pd.Index
) -> Source:
    # A map of transcripts may be given as the annotation.
    maps_transcripts = "annotation" in files and re.search(TRANSCRIPT_ID, opening(files["annotation"]))
    return Source(
        path,
        member=spec.get("member"),
        platform=spec.get("platform"),
        samples_in=spec.get("samples_in", "auto"),
        known_samples=samples,
        known_features=features,
        holds_eigengenes="eigengenes" in files,
        is_annotated="annotation" in files or "annotation" in spec or "gene_column" in spec,
        wants_transcripts="transcripts" in files or bool(maps_transcripts),
        besides=[Path(file) for file in files.values()],
    )


def _join(
    sheets: dict[str, pd.DataFrame], ids: pd.Index, names: list[Word], column: str | None, path: str
) -> Joined:
    sheet = choose_table(sheets, ids, name=path)
    if not count_named(sheet, ids):
        turned = read_sheets(Path(path), fields=names, turned=True).values()
        sheet = next((table for table in turned if count_named(table, ids)), sheet)
    refuse_undecoded(distinct_cells(sheet[in_use := _in_use(sheet, names)]), path)
    joined = join_sheet(sheet, ids, column=column, in_use=in_use, name=path)
    if len(absent := ids[joined.fields.isna().all(axis=1)]):
        note = f"{len(absent)} samples are not in the sample sheet: {listing(absent)}."
        return replace(joined, notes=(*joined.notes, note))
    return joined


def _in_use(fields: pd.DataFrame, names: list[Word]) -> list[str]:
    return list(dict.fromkeys(found for name in names for found in find_fields(name, fields.columns)))


def with_fields(fields: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """With those of `more` that `fields` lacks."""
    more = more.drop(columns=fields.columns, errors="ignore")
    return pd.concat([fields, more.set_axis(fields.index)], axis=1) if more.shape[1] else fields
