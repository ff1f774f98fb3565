"""Decide whether a plain table has its samples in columns or in rows, or else refuse to."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing, suggestion
from eigenvote.io.faults import ChoiceError
from eigenvote.io.headings import ANNOTATION, FEATURE_HEADING, SAMPLE_HEADING, split_measure
from eigenvote.io.identifiers import FEATURE_ID, among, look_like_symbols
from eigenvote.io.source import Source

SIDES = ("auto", "columns", "rows")
SAMPLE_ID = r"(?i)(GSM|[SED]RR|TCGA[-.]|GTEX[-.]|MB-|sample|patient)[-_. ]?\w.*"
IDS_JUDGED = 2000
FEWEST_FOR_LOOKS = 20
LOPSIDED = 2


def find_samples(across: pd.Index, down: pd.Index, source: Source, *, beside: Iterable[str] = ()) -> str:
    """`columns` if the samples are the headings `across`, `rows` if they are the ids `down`.

    `beside` are the headings of any columns of text.
    """
    if source.samples_in not in SIDES:
        raise InputError(
            f"`samples_in` cannot be '{source.samples_in}'. {suggestion(source.samples_in, SIDES)}"
        )
    if source.samples_in != "auto":
        return source.samples_in
    if source.holds_eigengenes:
        return "columns" if down.str.fullmatch(r"ME\w+").all() else "rows"
    if lean := next(
        (lean for lean in _proofs(across, down, source) if abs(lean) > 0.5), _hints(across, down, beside)
    ):
        return "columns" if lean > 0 else "rows"
    columns, rows = (f"{len(ids):,} samples ({listing(ids, limit=3)})" for ids in (across, down))
    raise ChoiceError(
        f"{source.path} could hold {columns} in its columns, or {rows} in its rows. Set `samples_in` to "
        "`columns` or `rows`, or head its first column `gene` or `sample_id`."
    )


def _proofs(across: pd.Index, down: pd.Index, source: Source) -> list[float]:
    """The first that tells the two sides apart decides. Each is positive for samples in columns."""

    def named(ids: pd.Index, known: pd.Index) -> float:
        return among(ids, known).sum() / max(1, min(len(ids), len(known)))

    def share(ids: pd.Index, pattern: str) -> float:
        return float(ids[:IDS_JUDGED].str.fullmatch(pattern).mean())

    samples, features = (pd.Index(list(ids)) for ids in (source.known_samples, source.known_features))
    return [
        named(across, samples) - named(down, samples),
        named(down, features) - named(across, features),
        share(down, FEATURE_ID) - share(across, FEATURE_ID),
        share(across, SAMPLE_ID) - share(down, SAMPLE_ID),
        bool(FEATURE_HEADING.fullmatch(str(down.name or ""))),
        all(split_measure(heading)[1] for heading in across[:IDS_JUDGED]),
    ]


def _hints(across: pd.Index, down: pd.Index, beside: Iterable[str]) -> int:
    """The sum of weaker signs, none of which may outweigh another. Positive for samples in columns."""
    fewest = max(3, min(FEWEST_FOR_LOOKS, max(len(across), len(down))))
    looks = look_like_symbols(down, fewest) - look_like_symbols(across, fewest)
    shape = int(np.sign(len(down) - len(across)))
    is_lopsided = max(len(across), len(down)) >= LOPSIDED * min(len(across), len(down))
    # Xena writes a bare `sample` above its genes, as the name of the first row.
    corner = str(down.name or "")
    heading = 0 if not SAMPLE_HEADING.fullmatch(corner) else 1 if corner.lower() == "sample" else 2
    describes_genes = any(ANNOTATION.fullmatch(each) and each.lower() != "description" for each in beside)
    return looks + shape * is_lopsided + describes_genes - heading
