"""Match the ids that a sheet or a list gives to the samples of an expression table."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd

from eigenvote.io.identifiers import among

MOST_PARTS = 16
FEWEST_DIGITS = 4  # in a number that is to be found within a longer id
LEADING = r"^x?0*(\d)"
TCGA = r"(?i)TCGA[-._]\w\w[-._]\w{4}[-._](\d\d)"


def match_ids(ids: pd.Series, samples: pd.Index) -> pd.Series:
    """The sample that each id names, or NaN.

    Failing an exact match, R's `X01005` and a spreadsheet's `1005` are both taken for `01005`.
    """
    exact = ids.where(among(ids, samples))
    rest = samples.difference(exact.dropna())
    keys = _loose(rest.to_series())
    by_key = pd.Series(rest, keys.to_numpy())[~keys.duplicated(keep=False).to_numpy()]
    return exact.fillna(_loose(ids).map(by_key)) if len(by_key) else exact


def find_within(longer: Iterable[str], shorter: Iterable[str]) -> dict[str, str]:
    """For each longer id, the shorter one that it holds as whole parts, if there is one clear best.

    Examples
    --------
    >>> find_within(["TCGA.A1.B001.01A.11R", "runs/P7_1.fastq.gz", "P70_T"], ["TCGA-A1-B001-01", "P7"])
    {'TCGA.A1.B001.01A.11R': 'TCGA-A1-B001-01', 'runs/P7_1.fastq.gz': 'P7'}
    """
    long_ids, short_ids = (
        pd.Series(list(ids), dtype="str").dropna().drop_duplicates() for ids in (longer, shorter)
    )
    keys = _loose(short_ids)
    usable = ~keys.duplicated(keep=False) & ~keys.str.fullmatch(rf"\d{{0,{FEWEST_DIGITS - 1}}}|.")
    by_key = dict(zip(keys[usable].tolist(), short_ids[usable].tolist(), strict=True))
    found = {}
    for whole, key in zip(long_ids.tolist(), _loose(long_ids).tolist(), strict=True):
        held = {re.sub(LEADING, r"\1", span) for span in _spans(key)} & by_key.keys()
        best = max(held, key=len, default="")
        if held and all(span in best for span in held):
            found[whole] = by_key[best]
    return found


def _spans(key: str) -> Iterator[str]:
    parts = key.split(".")[-MOST_PARTS:]
    yield from (".".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end))
    # TCGA joins the vial's letter to the code of the sample.
    if barcode := re.match(TCGA, key):
        yield barcode[0]


def _loose(ids: pd.Series) -> pd.Series:
    text = ids.astype("str").str.lower().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    text = text.str.replace(r"[-._\s/()]+", ".", regex=True)
    return text.str.replace(LEADING, r"\1", regex=True)
