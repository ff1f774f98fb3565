"""Decide which gene each of a cohort's features stands for."""

from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts import annotation as annotating
from eigenvote.io.identifiers import column_kind, id_kind, look_like_symbols
from eigenvote.io.stored import Stored
from eigenvote.io.tables import numbered

Settings = dict[str, Any]


def identify_genes(
    stored: Stored, spec: Settings, files: dict[str, str], notes: list[str], warnings: list[str]
) -> tuple[pd.DataFrame, pd.Series]:
    """The values under unique ids, and the gene of each."""
    values, own = stored.values, stored.features
    annotation, transcripts, column = (
        files.get("annotation"),
        files.get("transcripts"),
        spec.get("gene_column"),
    )
    if stored.holds_transcripts and not transcripts:
        annotation, transcripts = None, annotation
    if transcripts:
        values, note = annotating.sum_transcripts(values, Path(transcripts))
        own = pd.DataFrame()
        notes.append(note)
    elif stored.holds_transcripts:
        notes.append("The features are transcripts. Give `transcripts` to sum them by gene.")

    entries = values.columns.to_series()
    if annotation:
        table = annotating.read_annotation(Path(annotation), column=column)
        entries = annotating.annotate(values.columns, table, column=column, name=annotation)
    elif spec.get("annotation") != "none" and (column or _needs_own_genes(stored)):
        chosen = annotating.gene_column(own, column, "the expression file")
        entries = own[chosen] if chosen else entries
    ids = numbered(values.columns)
    genes, remarks, spoilt = annotating.single_genes(entries.set_axis(ids))
    warnings += spoilt
    if repeats := values.columns.duplicated().sum():
        notes.append(f"{repeats:,} feature ids are repeats, and are kept as further probes of their genes.")
    notes.append(
        f"{genes.notna().sum():,} of {len(ids):,} features have one gene: {genes.nunique():,} genes in all."
    )
    notes += remarks
    return values.set_axis(ids, axis=1), genes


def _needs_own_genes(stored: Stored) -> bool:
    """Whether to take genes from a column beside the ids: yes, unless the ids are symbols."""
    heading = str(stored.values.columns.name or "").lower()
    named_by_symbol = "symbol" in heading or heading in ("gene", "gene_name")
    if "symbol" not in map(column_kind, stored.features):
        named_by_symbol |= look_like_symbols(stored.values.columns)
    return bool(stored.features.shape[1]) and (
        not named_by_symbol or id_kind(stored.values.columns.to_series()) != "symbol"
    )
