"""Tell kinds of gene id apart, and write each in one way."""

import re

import numpy as np
import pandas as pd

KINDS = ("symbol", "entrez", "ensembl")
KIND_NAMES = {
    "symbol": "gene symbols",
    "entrez": "Entrez ids or other numbers",
    "ensembl": "Ensembl gene ids",
    "probe": "probes",
    "transcript": "transcripts",
}
HEADINGS = {
    "symbol": r"((pr|gene|hugo|hgnc|mgi|approved|official)_?)*symbols?|(external_)?gene_?(short_)?name"
    r"|gene_assignment|ilmn_gene",
    "entrez": r"entrez.*|(ncbi_?)?gene_?id|locuslink.*",
    "ensembl": r"ensembl(_?gene)?(_?id)?",
    "gene": r"genes?",
}
SEVERAL = r"\s*(?:///|[;,|])\s*"
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec)"
DATE = (
    rf"(?i)\d{{1,2}}[-. ]+{MONTH}(?:[-. ]+\d+)?|{MONTH}[- ]\d{{2}}"
    r"|\d{4}-\d\d-\d\d(?:[ T].*)?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}"
)
FEATURE_ID = (
    r"(.*[|_ (])?ENS[A-Z]*[GT]\d+.*|(M?STRG\.|XLOC_)\d+.*|[A-Z?].*\|\d+"
    r"|.*_at|ILMN_\d+|A_\d+_P\d+|[NX][MR]_\d+.*|ME\d+|C\d+orf\d+|ZNF\d+|SLC\d+A\d+"
)
TRANSCRIPT_ID = r"ENS[A-Z]*T\d+|[NX][MR]_\d+"
# Compound ids, in upper case. `_` and `:` also occur within symbols, so they join only to an Ensembl id.
ENSEMBL_HALF = r"(?P<id>ENS[A-Z]*G\d+)(?:\.\d+)?(?:_PAR_Y)?"
SYMBOL_HALF = r"(?P<symbol>[^|()\s]*[A-Z][^|()\s]*)"
COMPOUNDS = (
    rf"{ENSEMBL_HALF}[|_: ]+\(?{SYMBOL_HALF}\)?",
    rf"{SYMBOL_HALF}[|_: ]+\(?{ENSEMBL_HALF}\)?",
    rf"(?:{SYMBOL_HALF}|\?)(?:\|| ?\()(?P<id>\d+)\)?",
    rf"(?P<id>\d+)\|{SYMBOL_HALF}",
    # An assembler numbers its genes anew in each run, so that half names nothing elsewhere.
    rf"(?:M?STRG\.|XLOC_)\d+\|{SYMBOL_HALF}(?P<id>)",
)
NO_SYMBOL = r"AT|PAR_Y|NA|ENS[A-Z]*\d+.*"
# Brainarray names every probe set ENTREZ_at. Many of Affymetrix's own, but never nearly all, look the same.
NEARLY_ALL = 0.98


def column_kind(heading: str) -> str | None:
    """The kind of gene id that a column's heading promises."""
    plain = re.sub(r"[\s.-]+", "_", heading.strip().lower())
    return next((kind for kind, pattern in HEADINGS.items() if re.fullmatch(pattern, plain)), None)


def among(ids: pd.Series | pd.Index | np.ndarray, others: pd.Series | pd.Index) -> np.ndarray:
    """`ids.isin(others)`, which pandas takes many times longer over when `others` is long text."""
    return pd.Index(others, dtype=object).unique().get_indexer(pd.Index(ids, dtype=object)) >= 0


def canonical(ids: pd.Series) -> pd.Series:
    """Upper case, without an Ensembl version, Brainarray's `_at` or the number in TCGA's `A1BG|1`."""
    text = ids.astype("str").str.strip().str.upper()
    named = text[text.notna() & ~text.str.startswith("AFFX")]
    if len(named) and named.str.fullmatch(r"(\d+|ENS[A-Z]*\d+)_AT").mean() >= NEARLY_ALL:
        text = text.str.removesuffix("_AT")
    text = text.str.replace(r"^(ENS[A-Z]*\d+)[.|].*$", r"\1", regex=True)
    return text.str.replace(r"^([^?|]+)\|\d+$", r"\1", regex=True)


def halves(ids: pd.Series) -> pd.DataFrame:
    """The `id` and the `symbol` within each compound id, in upper case; NaN for any other id.

    Examples
    --------
    >>> halves(pd.Series(["ENSG01.5_TP53", "ESR1 (2099)", "MSTRG.7|KRT5", "AR"])).fillna("").values.tolist()
    [['ENSG01', 'TP53'], ['2099', 'ESR1'], ['', 'KRT5'], ['', '']]
    """
    text = ids.astype("str").str.strip().str.upper().reset_index(drop=True)
    found = pd.DataFrame(index=text.index, columns=["id", "symbol"], dtype="str")
    text = text[text.str.contains(r"[|(]|ENS.*[_: ]|[_: ]ENS")]
    if text.empty:
        return found.set_axis(ids.index)
    for pattern in COMPOUNDS:
        if (fits := text.str.fullmatch(pattern)).any():
            found.loc[text.index[fits]] = text[fits].str.extract(f"^{pattern}$")[["id", "symbol"]]
            text = text[~fits]
    found["symbol"] = found["symbol"].mask(found["symbol"].str.fullmatch(NO_SYMBOL))
    return found.mask(found == "").set_axis(ids.index)


def spellings(ids: pd.Series) -> list[pd.Series]:
    """What to look each id up by, in turn: its canonical form, then either half of a compound."""
    return [canonical(ids), *(half for _, half in halves(ids).items() if half.notna().any())]


def id_kinds(ids: pd.Series) -> list[str]:
    """What most of these ids are, or hold as their halves. Each is a key of `KIND_NAMES`."""
    ids = ids.dropna()
    parts = [half for _, half in halves(ids).items() if 2 * half.count() > len(ids)]
    return [id_kind(part) for part in parts or [ids]]


def id_kind(ids: pd.Series) -> str:
    """What most of these ids are: `entrez`, `ensembl`, `symbol`, or `probe` for those that name no gene."""
    text = canonical(ids.dropna())
    patterns = {
        "entrez": r"\d+",
        "ensembl": r"ENS[A-Z]*G\d+",
        "probe": r".*_AT|ILMN_\d+|A_\d+_P\d+|ENS[A-Z]*T\d+|[NX][MR]_\d+.*",
    }
    found = (kind for kind, pattern in patterns.items() if 2 * text.str.fullmatch(pattern).sum() > len(text))
    return next(found, "symbol")


def look_like_symbols(ids: pd.Index, fewest: int = 3) -> bool:
    """Gene symbols differ in their letters, and samples and probes mostly in their numbers."""
    some = ids[:: 1 + len(ids) // 2000]
    stems = some.str.replace(r"\d+", "", regex=True).nunique()
    are_words = some.str.fullmatch(r"[A-Z][A-Za-z0-9-]{1,11}").mean() > 0.7
    return bool(len(some) >= fewest and are_words and stems > max(2, len(some) / 4))
