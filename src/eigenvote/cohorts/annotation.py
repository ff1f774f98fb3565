"""Give each feature its gene, and sum transcripts by gene."""

from pathlib import Path

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import blaming
from eigenvote.io.formats import soft
from eigenvote.io.headings import is_id_heading
from eigenvote.io.id_columns import is_row_numbers, matching_column
from eigenvote.io.identifiers import DATE, KINDS, SEVERAL, among, column_kind, halves
from eigenvote.io.tables import MISSING, numbered, read_table
from eigenvote.io.text import opening
from eigenvote.io.words import find_word, find_words


def read_annotation(path: Path, *, column: str | None = None) -> pd.DataFrame:
    with blaming(path):
        if soft.is_soft(opening(path)):
            return soft.read_platform(path, also=column)
        # The first row is data too: a map of transcripts often has no header, and a heading is no probe.
        table = read_table(path, header=False)
    return table.set_axis(numbered(table.iloc[0].fillna("").tolist()), axis=1)


def annotate(features: pd.Index, table: pd.DataFrame, *, column: str | None, name: str) -> pd.Series:
    """What the annotation says of each feature, in their order."""
    matches = table.apply(lambda cells: cells.where(among(cells, features)))
    probes = matching_column(table, matches, name=name, remedy="Name the right one `probe`.")
    if matches[probes].isna().all():
        raise InputError(
            f"{name} lists none of the expression's features ({listing(features, limit=3)}), but "
            f"{listing(table[probes].dropna(), limit=3)}. Give the annotation of this platform."
        )
    others = _besides(table, probes)
    chosen = gene_column(others, column, name) or (others.columns[0] if others.shape[1] == 1 else None)
    if chosen is None:
        raise InputError(
            f"Set `gene_column` to the column of genes in {name}: {listing(table.columns, limit=60)}."
        )
    pairs = pd.DataFrame({"probe": table[probes], "gene": others[chosen]}).dropna().drop_duplicates()
    # BioMart gives a probe of several genes a row for each.
    repeated = pairs["probe"].duplicated(keep=False)
    joined = pairs[repeated].groupby("probe")["gene"].agg("///".join)
    by_probe = pd.concat([pairs[~repeated].set_index("probe")["gene"], joined])
    return by_probe.reindex(features).astype("str")


def _besides(table: pd.DataFrame, ids: str) -> pd.DataFrame:
    """The columns that could hold genes."""
    others = table.drop(columns=ids)
    named = [heading for heading in others if not is_row_numbers(heading, others[heading])]
    return others[named] if named else others


def gene_column(table: pd.DataFrame, column: str | None, name: str) -> str | None:
    """The column asked for, or else the first of symbols, Entrez ids or Ensembl ids."""
    if column is not None:
        # GEO's two tables of a platform head the same ids `Gene ID` and `ENTREZ_GENE_ID`.
        alike = [heading for heading in table if column_kind(heading) == column_kind(column) is not None]
        if len(alike) == 1 and not find_words(column, table.columns):
            return alike[0]
        return find_word(column, list(table.columns), setting="gene_column", among=f"the columns of {name}")
    offered = [heading for heading in table if column_kind(heading) and table[heading].iloc[1:].notna().any()]
    return min(offered, key=lambda heading: (*KINDS, "gene").index(column_kind(heading)), default=None)


def single_genes(entries: pd.Series) -> tuple[pd.Series, list[str], list[str]]:
    """The gene of each entry that names exactly one, and notes and warnings on the rest."""
    genes = entries.astype("str").str.strip()
    # Affymetrix's newer arrays write `transcript // symbol // description /// ...`.
    genes = genes.str.replace(r"[^/]+ // ([^/]+?) // .*?( ///|$)", r"\1///", regex=True)
    genes = genes.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    # A bar also joins two ids of one gene, as in TCGA's `A1BG|1`.
    is_pair = halves(genes).notna().any(axis=1) & ~genes.str.contains(r"ENS.*\|ENS")
    lists = (genes.str.contains(SEVERAL) & ~is_pair).to_numpy()
    named = [set(parts) - set(MISSING) for parts in genes[lists].str.split(SEVERAL, regex=True)]
    cells = genes.to_numpy(dtype=object, copy=True)
    cells[lists] = [next(iter(names)) if len(names) == 1 else np.nan for names in named]
    genes = pd.Series(cells, genes.index, dtype="str")
    dates = genes.str.fullmatch(DATE)
    notes, warnings = [], []
    if several := sum(len(names) > 1 for names in named):
        notes.append(f"{several:,} features belong to several genes and stand for none.")
    if dates.any():
        spoilt = genes[dates].unique()
        warnings.append(
            f"{len(spoilt)} gene symbols were turned into dates by a spreadsheet and are matched to no gene: "
            f"{listing(spoilt, limit=30)}."
        )
    return genes.mask(dates | genes.isin(MISSING)), notes, warnings


def sum_transcripts(values: pd.DataFrame, path: Path) -> tuple[pd.DataFrame, str]:
    """Samples x genes, and a note. Versions are ignored, since a map and an index seldom agree in them."""

    def bare(ids: pd.Series | pd.Index) -> pd.Series | pd.Index:
        return ids.str.replace(r"^(ENS[A-Z]*T\d+|[NX][MR]_\d+)[.|].*$", r"\1", regex=True)

    table = read_annotation(path)
    transcripts = bare(values.columns)
    ids = max(table.columns, key=lambda heading: among(transcripts, bare(table[heading])).sum())
    table[ids] = bare(table[ids])
    column = None
    if table.shape[1] > 2 and not any(column_kind(heading) or is_id_heading(heading) for heading in table):
        column = _besides(table, ids).columns[0]
    genes = annotate(transcripts, table, column=column, name=str(path))
    summed = values.T.groupby(genes.to_numpy(), sort=False).sum(min_count=1).T
    return summed.set_axis(summed.columns.astype("str"), axis=1), (
        f"{genes.notna().sum():,} transcripts were summed into {summed.shape[1]:,} genes; "
        f"{genes.isna().sum():,} are not in the map."
    )
