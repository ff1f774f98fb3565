"""Decide whether a plain table has its samples in columns or in rows."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.formats.numbers import NUMBER
from eigenvote.io.formats.stored import Stored
from eigenvote.io.identifiers import FEATURE_ID, among
from eigenvote.io.layout import DESCRIPTIVE, FEATURE_HEADING, SAMPLE_HEADING, is_id_heading

SAMPLE_ID = r"(?i)(GSM|[SED]RR|TCGA-|MB-|sample|patient)[-_. ]?\w.*"
IDS_JUDGED = 2000
FEW_WORDS = 5
NO_RESULT = r"#\w+[?!]|[Nn]\.?[Dd]\.?"
DECIMAL = r"-?\d+[.,]\d+"


def orient(
    table: Stored, *, samples_in: str, known_samples: Iterable[str] = (), known_features: Iterable[str] = ()
) -> Stored:
    if table.oriented:
        return table
    samples, features = pd.Index(list(known_samples)), pd.Index(list(known_features))
    if samples_in == "auto":
        samples_in = _find_samples(table.values, samples, features)
    _refuse_text_for_values(table, samples, samples_in)
    if samples_in == "columns":
        return replace(table, oriented=True)
    values = table.values.T
    return Stored(
        values, table.features.set_axis(values.index), notes=(*table.notes, "Samples were read from rows.")
    )


def _refuse_text_for_values(table: Stored, samples: pd.Index, samples_in: str) -> None:
    """A column of values whose first cells are words has been read as text, and would vanish."""
    for heading, column in table.features.items():
        if DESCRIPTIVE.fullmatch(heading) or is_id_heading(heading):
            continue
        cells = column.set_axis(table.values.columns).dropna()
        words = cells[~cells.str.fullmatch(NUMBER.pattern)]
        if samples_in == "rows":
            # Fields mix words with whole numbers, as stages do, and bounds with decimals, as assays do.
            words = words[~words.str.match("[<>]")]
            holds_values = len(words) and cells.str.fullmatch(DECIMAL).mean() > 0.5
        else:
            shapes = table.values.index.str.replace(r"\d+", "0", regex=True)
            is_sample = heading in samples or (shapes == re.sub(r"\d+", "0", heading)).mean() > 0.5
            holds_values = cells.str.fullmatch(f"{NUMBER.pattern}|{NO_RESULT}").mean() > 0.5 or (
                is_sample and 0 < words.nunique() <= FEW_WORDS
            )
        if holds_values:
            row, cell = next((words if len(words) else cells).items())
            raise InputError(
                f"'{cell}' in row '{row}', column '{heading}' is text, not a number. Correct it, leave the "
                "cell empty if the value is missing, or delete the column if it holds no expression."
            )


def _find_samples(values: pd.DataFrame, samples: pd.Index, features: pd.Index) -> str:
    """The first evidence that tells the two sides apart decides. Each is positive for samples in columns."""
    across, down = values.index[:IDS_JUDGED], values.columns[:IDS_JUDGED]
    corner = str(down.name or "")

    def share(ids: pd.Index, pattern: str) -> float:
        return float(ids.str.fullmatch(pattern).mean())

    def variety(ids: pd.Index) -> float:
        """Gene symbols differ in their letters, and samples mostly in their numbers."""
        return float(len(ids) > 30) * ids.str.replace(r"\d+", "", regex=True).nunique() / len(ids)

    def named(ids: pd.Index, known: pd.Index) -> float:
        return among(ids, known).sum() / max(1, min(len(ids), len(known)))

    evidence = (
        named(values.index, samples) - named(values.columns, samples),
        named(values.columns, features) - named(values.index, features),
        share(down, FEATURE_ID) - share(across, FEATURE_ID),
        share(across, SAMPLE_ID) - share(down, SAMPLE_ID),
        bool(FEATURE_HEADING.fullmatch(corner)) - bool(SAMPLE_HEADING.fullmatch(corner)),
        variety(down) - variety(across),
    )
    verdict = next((lean for lean in evidence if abs(lean) > 0.5), values.shape[1] - values.shape[0])
    return "columns" if verdict >= 0 else "rows"
