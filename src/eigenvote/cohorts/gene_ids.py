"""Translate other cohorts' gene ids into the training cohort's, which are never renamed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.identifiers import DATE, KINDS, SEVERAL, among, canonical, column_kind, id_kind
from eigenvote.io.sources import fetch
from eigenvote.io.tables import read_table
from eigenvote.records import saved_as

ALIAS_HEADING = r"(?i)alias(es|.symbols?)?|synonyms?|prev(ious)?.symbols?"


@saved_as("gene-dictionary")
@dataclass(frozen=True)
class GeneDictionary:
    genes: pd.Series
    """The training gene by canonical id: its own, and its other ids and aliases where a table was used."""
    probes: pd.Series
    """The training gene by training probe, for a cohort on the same array without an annotation."""
    source: str = ""
    """The table of ids; empty if none was needed."""

    def translate(self, ids: pd.Series) -> pd.Series:
        """The training gene of each id, or NaN."""
        by_gene = ids.where(among(ids, self.genes)).fillna(canonical(ids).map(self.genes))
        by_probe = ids.map(self.probes)
        # Numeric probe ids can pass for Entrez ids, so a collection is read wholly as one or the other.
        are_probes = by_probe.count() > by_gene.count() and (
            id_kind(ids) != "entrez" or 2 * by_probe.count() > min(ids.count(), len(self.probes))
        )
        return (by_probe if are_probes else by_gene).astype("str")


def build_dictionary(
    training_genes: Collection[str] | pd.Series,
    other_ids: Iterable[Collection[str] | pd.Series],
    *,
    gene_ids: str | Path | None,
    downloads: dict[str, Any],
) -> GeneDictionary:
    """`training_genes` may be a Series by probe.

    `gene_ids` is a table's path or address, `ncbi`, `hgnc`, `none`, or `auto`: NCBI's table, but only if some
    collection in `other_ids` has another kind of id.
    """
    probes = training_genes.dropna() if isinstance(training_genes, pd.Series) else pd.Series([], dtype="str")
    genes = pd.Series(list(training_genes), dtype="str").dropna().drop_duplicates()
    probes = probes[probes.index.astype("str") != probes.to_numpy()]
    own = _first_of_each(pd.Series(genes.to_numpy(), canonical(genes).to_numpy(), dtype="str"))
    dictionary = GeneDictionary(own, _first_of_each(probes))

    source, reason = str(gene_ids or "auto"), ""
    if source == "auto":
        kind = id_kind(genes)
        collections = (pd.Series(list(ids), dtype="str").dropna().drop_duplicates() for ids in other_ids)
        foreign = {id_kind(ids) for ids in collections if dictionary.translate(ids).notna().mean() < 0.5}
        foreign -= {kind, "probe"}
        source = "ncbi" if foreign and kind != "probe" else "none"
        reason = f"A table is needed to link {kind} ids to {' and '.join(sorted(foreign))} ids. "
    if source == "none":
        return dictionary
    try:
        origin, path = fetch(downloads.get(f"{source}_genes", source), downloads)
    except InputError as error:
        raise InputError(f"{reason}{error} The key is `gene_ids`.") from None
    return GeneDictionary(_link(own, read_gene_table(path)), dictionary.probes, origin)


def read_gene_table(path: Path) -> pd.Series:
    """A row number by canonical id, from NCBI's gene_info, HGNC's complete set or a user's table.

    A current id always wins over an alias, and an id that still belongs to several genes is left out.
    """
    table = read_table(path)
    if "dbXrefs" in table:
        table["ensembl"] = table["dbXrefs"].str.findall(r"ENS[A-Z]*G\d+").str.join("|")
    current = [heading for heading in table if column_kind(heading) in KINDS]
    aliases = table.columns[table.columns.str.fullmatch(ALIAS_HEADING)].tolist()
    if len(current) + len(aliases) < 2:
        raise InputError(
            f"`gene_ids`: {path} needs two of the columns entrez, symbol, ensembl and aliases. "
            f"It has: {listing(table.columns)}."
        )
    # BioMart repeats a gene on a row for each of its other ids.
    key = min(current or aliases, key=lambda heading: table[heading].isna().sum())
    rows = table.groupby(table[key].fillna("#" + table.index.to_series().astype("str"))).ngroup()

    def pairs(headings: list[str]) -> pd.DataFrame:
        cells = pd.concat([pd.Series([], dtype="str"), *(table[heading].dropna() for heading in headings)])
        lists = cells.str.contains(SEVERAL)
        ids = pd.concat([cells[~lists], cells[lists].str.split(SEVERAL, regex=True).explode().astype("str")])
        ids = canonical(ids[~ids.isin(["", "-"]) & ~ids.str.fullmatch(DATE)])
        return pd.DataFrame({"id": ids.to_numpy(), "row": rows[ids.index].to_numpy()}).drop_duplicates()

    named, former = pairs(current), pairs(aliases)
    former = former[~among(former["id"], named["id"]) & ~former["id"].str.isdigit()]
    return pd.concat([named, former]).drop_duplicates("id", keep=False).set_index("id")["row"]


def _link(own: pd.Series, rows: pd.Series) -> pd.Series:
    """Add each training gene's other ids. If two share a row, the one with the current id takes them."""
    known = rows[among(rows.index, own.index)]
    gene_by_row = _first_of_each(pd.Series(own[known.index].to_numpy(), known.to_numpy(), dtype="str"))
    return _first_of_each(pd.concat([own, rows.map(gene_by_row).dropna().astype("str")]))


def _first_of_each(series: pd.Series) -> pd.Series:
    return series[~series.index.duplicated()].rename(None).rename_axis(None)
