"""Read an interaction network as a frame of two gene columns."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts.gene_ids import GeneDictionary, build_dictionary
from eigenvote.errors import InputError, listing
from eigenvote.io.formats import interactions
from eigenvote.io.numbers import is_number
from eigenvote.io.tables import read_table

END_HEADING = re.compile(
    r"((official|preferred|entrez|gene|protein|node|interactor|symbol|name|source|target|from|to|tf).?)+"
    r"(id.?)?[ab12]?(.?(id|symbol|name))?|(id|v|var|x).?[ab12]",
    re.IGNORECASE,
)
STRING_ID = r"\d+\.[A-Za-z].*"
SAMPLED_ROWS = 2000


def read_edges(
    path: str | Path,
    *,
    known: Collection[str] = (),
    min_score: float = 0.4,
    string_info: str | Path | None = None,
) -> pd.DataFrame:
    """`source` and `target` as text, from an edge list or a download from STRING, BioGRID or HINT.

    Where a download has several kinds of id, the kind that names most of the `known` genes is used, and
    otherwise symbols. STRING's edges need a combined score of `min_score` (0.4 is its medium confidence),
    and its protein ids are named from `string_info`, by default the protein.info file in the same folder.
    Repeats and self-loops are left for the selection to drop and count.
    """
    path = Path(path)
    if not 0 <= min_score <= 1:
        raise InputError(f"The least score is {min_score:g}. Give a fraction, such as 0.7 for STRING's 700.")
    with interactions.open_download(path) as stream:
        headings, delimiter = interactions.read_headings(stream)
        if layout := interactions.find_layout(headings):
            chunks = interactions.read_chunks(stream, headings, delimiter, layout.headings)
            edges = _from_download(chunks, layout, known, min_score, path)
    if not layout:
        table = read_table(path, header=False)
        # A download that a spreadsheet has saved again is still one.
        headings = table.iloc[0].fillna("").str.lstrip("#").tolist()
        if layout := interactions.find_layout(headings):
            chunk = table.iloc[1:].set_axis(headings, axis="columns")
            edges = _from_download([chunk], layout, known, min_score, path)
        else:
            edges = _from_list(table, path)

    sample = edges.iloc[:SAMPLED_ROWS, 0].dropna()
    if len(sample) and sample.str.fullmatch(STRING_ID).all() and not sample.isin(known).any():
        names = interactions.string_names(path, Path(string_info) if string_info else None)
        edges = edges.apply(lambda ids: ids.map(names))
    edges = edges.dropna().set_axis(["source", "target"], axis="columns").reset_index(drop=True)
    if edges.empty:
        scored = f" with a score of {min_score:g} or more" if layout and layout.score_scale else ""
        raise InputError(
            f"{path} holds no edge between named genes{scored}. Check that it is the right file."
        )
    return edges


def translate_edges(edges: pd.DataFrame, dictionary: GeneDictionary) -> pd.DataFrame:
    """Rename the ends to the dictionary's genes. An id that it does not know stays as it is."""
    codes, ids = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    names = dictionary.translate(pd.Series(ids)).fillna(pd.Series(ids)).array[codes]
    return pd.DataFrame({"source": names[: len(edges)], "target": names[len(edges) :]})


def study_edges(path: str | Path, genes: pd.Series, **settings: Any) -> pd.DataFrame:
    """The study's network, in the ids of `genes`, which is by training probe."""
    known = genes.dropna().unique()
    edges = read_edges(Path(path).expanduser(), known=known)
    edges = translate_edges(edges, build_dictionary(genes, [edges.stack()], **settings))
    if not edges.isin(known).any(axis=None):
        raise InputError(
            f"interactions: {path} has none of the training genes. Its ids look like '{edges.iloc[0, 0]}' "
            f"and theirs like '{listing(known[:1])}'. Give the training cohort an annotation, or set "
            "`gene_ids`."
        )
    return edges


def _from_download(
    chunks: Iterable[pd.DataFrame],
    layout: interactions.Layout,
    known: Collection[str],
    min_score: float,
    path: Path,
) -> pd.DataFrame:
    table = pd.concat(interactions.confident(chunk, layout, min_score, path) for chunk in chunks)
    table = interactions.one_organism(table, layout)
    choices = [table[layout.both(heading)] for heading in layout.genes]
    if layout is interactions.BIOGRID_MITAB:
        choices = [ends.apply(lambda ids: ids.str.extract(r"locuslink:([^|]+)")[0]) for ends in choices]
    return max(choices, key=lambda ends: ends.iloc[:, 0].isin(known).sum())


def _from_list(table: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The first two columns headed like the ends of an edge, or else simply the first two."""
    # R and pandas leave the heading of their row names empty.
    has_row_names = table.shape[1] > 2 and pd.isna(table.iloc[0, 0])
    if has_row_names and table.iloc[0, 1:].tolist() == table.iloc[1:, 0].tolist():
        raise InputError(f"{path} is an adjacency matrix. Give an edge list: two columns of genes.")
    table = table.iloc[:, int(has_row_names) :: 2 if path.suffix.lower() == ".sif" else 1]
    if table.shape[1] < 2:
        raise InputError(f"{path} has one column. An edge list has two, of genes, and a row for each edge.")

    first, body = table.iloc[0].fillna(""), table.iloc[1:]
    numeric = body.head(SAMPLED_ROWS).map(is_number, na_action="ignore").astype(float).mean() > 0.9
    # A heading never comes back as a gene, which tells `gene1` the heading from `gene1` the gene.
    headed = [
        end for end in table if END_HEADING.fullmatch(first[end]) and not (body == first[end]).any(axis=None)
    ]
    ends = headed[:2] if len(headed) >= 2 else list(table.columns[:2])
    if len(body) and numeric[ends[0]] != numeric[ends[1]]:
        raise InputError(
            f"In {path}, a row starts {listing(body[ends].iloc[0])}, which is not a pair of genes. "
            "Give a row for each edge, with its two genes in the first two columns."
        )
    words_above_numbers = len(body) and (numeric & ~first.map(is_number)).any()
    return (body if len(headed) >= 2 or has_row_names or words_above_numbers else table)[ends]
