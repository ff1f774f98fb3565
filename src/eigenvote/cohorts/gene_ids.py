"""Translate other cohorts' gene ids into the training cohort's, which are never renamed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.identifiers import (
    DATE,
    KINDS,
    SEVERAL,
    among,
    canonical,
    column_kind,
    id_kind,
    id_kinds,
    spellings,
)
from eigenvote.io.sources import fetch, forget
from eigenvote.io.tables import read_table
from eigenvote.records import saved_as

ALIAS_HEADING = r"(?i)alias(es|.symbols?)?|synonyms?|prev(ious)?.symbols?"
HUMAN_ALIASES = Path(__file__).parent / "aliases" / "hgnc.tsv.xz"


@saved_as("gene-dictionary")
@dataclass(frozen=True)
class GeneDictionary:
    """How a collection of ids is matched depends on that collection alone, never on a study's others."""

    genes: pd.Series
    """The training gene by canonical id: its own, and its other ids and aliases if a table was named."""
    probes: pd.Series
    """The training gene by training probe, for a cohort on the same array without an annotation."""
    source: str = ""
    """The table of ids; empty if none was needed."""
    aliases: pd.Series | None = None
    """The training gene by its other symbols. They serve for the genes that a collection otherwise lacks."""
    links: pd.Series | None = None
    """As `genes`, from a table that was fetched unasked. It serves only collections that need one."""

    def translate(self, ids: pd.Series) -> pd.Series:
        """The training gene of each id, or NaN."""
        # Adapting, judging and scoring each ask for the same cohort's.
        if not (latest := self._latest.get(len(ids))) or not latest[0].equals(ids):
            latest = self._latest[len(ids)] = ids.copy(), self._translate(ids)
        return latest[1].copy()

    @cached_property
    def _latest(self) -> dict[int, tuple[pd.Series, pd.Series]]:
        return {}

    def _translate(self, ids: pd.Series) -> pd.Series:
        found = self._match(ids, self.genes)
        if self.links is not None and self.needs_table(ids):
            return self._match(ids, self.links)
        if self.aliases is not None and (left := found.isna().to_numpy()).any():
            renamed = _look_up(ids[left], self.aliases)
            found[left] = renamed.mask(among(renamed, found.dropna())).to_numpy()
        return found

    def needs_table(self, ids: pd.Series) -> bool:
        """Whether these are gene ids of another kind than training's."""
        ids = ids.dropna().drop_duplicates()
        ours, theirs = set(id_kinds(self.genes.drop_duplicates())), set(id_kinds(ids))
        differ = ours.isdisjoint(theirs) and "probe" not in ours | theirs
        return differ and bool(self._match(ids, self.genes).notna().mean() < 0.5)

    def _match(self, ids: pd.Series, genes: pd.Series) -> pd.Series:
        by_gene = ids.where(among(ids, genes), _look_up(ids, genes).to_numpy())
        # A table with symbols beside its Ensembl ids serves a training cohort that has only the ids.
        if ids.index.dtype == "str" and id_kind(features := ids.index.to_series()) == "ensembl":
            by_feature = _look_up(features, genes)
            by_gene = by_feature if by_feature.count() > 2 * by_gene.count() else by_gene
        by_probe = ids.map(self.probes)
        # Numeric probe ids can pass for Entrez ids, so a collection is read wholly as one or the other.
        are_probes = by_probe.count() > by_gene.count() and (
            id_kind(ids) != "entrez" or 2 * by_probe.count() > min(ids.count(), len(self.probes))
        )
        return (by_probe if are_probes else by_gene).astype("str")


def _look_up(ids: pd.Series, genes: pd.Series) -> pd.Series:
    found, *others = (spelt.map(genes).astype("str") for spelt in spellings(ids))
    for other in others:
        found = found.where(found.notna(), other.to_numpy())
    return found


def build_dictionary(
    training_genes: Collection[str] | pd.Series,
    other_ids: Iterable[Collection[str] | pd.Series],
    *,
    gene_ids: str | Path | None,
    downloads: dict[str, Any],
) -> GeneDictionary:
    """`training_genes` may be a Series by probe.

    `gene_ids` is a table's path or address, `ncbi`, `hgnc`, `none`, or `auto`: the human aliases that come
    with eigenvote, and NCBI's table for any collection in `other_ids` that has another kind of id.
    """
    probes = training_genes.dropna() if isinstance(training_genes, pd.Series) else pd.Series([], dtype="str")
    genes = pd.Series(list(training_genes), dtype="str").dropna().drop_duplicates()
    probes = probes[probes.index.astype("str") != probes.to_numpy()]
    own = pd.concat(genes.set_axis(pd.Index(spelt, dtype="str")) for spelt in spellings(genes))
    own = _first_of_each(own[own.index.notna()])
    dictionary = GeneDictionary(own, _first_of_each(probes))

    source = str(gene_ids or "auto")
    if source == "none":
        return dictionary
    if source != "auto":
        origin, rows = _fetch_table(source, downloads)
        return replace(dictionary, genes=_link(own, rows), source=origin)
    dictionary = replace(dictionary, aliases=_link(own, _human_aliases()).iloc[len(own) :])
    for ids in (pd.Series(each, dtype="str") for each in other_ids):
        if dictionary.needs_table(ids):
            reason = f"A table is needed to link {id_kind(genes)} ids to {id_kind(ids)} ids. "
            origin, rows = _fetch_table("ncbi", downloads, reason)
            return replace(dictionary, links=_link(own, rows), source=origin)
    return dictionary


def _fetch_table(source: str, downloads: dict[str, Any], reason: str = "") -> tuple[str, pd.Series]:
    try:
        origin, path = fetch(downloads.get(f"{source}_genes", source), downloads)
    except InputError as error:
        raise InputError(f"{reason}{error} The key is `gene_ids`.") from None
    try:
        return origin, read_gene_table(path)
    except InputError:
        forget(origin, path)
        raise


def _human_aliases() -> pd.Series:
    """The current symbol by itself and by each of its aliases."""
    table = pd.read_csv(HUMAN_ALIASES, sep="\t", dtype="str", na_filter=False)
    current = table["symbol"].drop_duplicates()
    return pd.concat([current.set_axis(current), table.set_index("alias")["symbol"]])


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
