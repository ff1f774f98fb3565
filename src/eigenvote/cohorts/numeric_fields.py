"""Find the numbers in a table that describe its samples, such as a coded label or an age, among the genes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from eigenvote.cohorts.fields import as_numbers
from eigenvote.cohorts.scale import HIGHEST_LOG
from eigenvote.errors import listing
from eigenvote.io.identifiers import FEATURE_ID, among
from eigenvote.io.stored import Stored

FEWEST_COLUMNS = 12  # among fewer, nothing stands out
ROWS_JUDGED = 200
MOST_CODES = 6
SAMPLES_A_CODE = 4
FIELD_HEADING = (
    r"(?i)(.*[ ._])?(age|sex|gender|grade|stage|batch|bmi|weight|size|label|class|group|status|event"
    r"|survival|time|days|months|years)([ ._].*)?"
)


def as_fields(stored: Stored, chosen: np.ndarray, reason: str) -> Stored:
    """With the chosen features moved to the samples' fields, and a note."""
    if not chosen.any():
        return stored
    moved = stored.values.loc[:, chosen]
    text = moved.map("{:.15g}".format, na_action="ignore").astype("str")
    fields = pd.concat([stored.samples.reindex(moved.index), text], axis=1)
    return replace(
        stored.leaving_out("fields of the samples", moved.columns).keeping(features=~chosen),
        samples=fields.loc[:, ~fields.columns.duplicated()].rename_axis(columns=None),
        notes=(*stored.notes, f"Not taken for genes, as {reason}: {listing(moved.columns, limit=30)}."),
    )


def named_fields(values: pd.DataFrame, names: Iterable[str], fields: pd.DataFrame) -> np.ndarray:
    """By feature: whether it is one of the study's `names`, or repeats one of the other `fields`."""

    def keys(headings: Iterable[str]) -> pd.Index:
        return pd.Index(headings, dtype="str").str.lower().str.replace(" ", "")

    features, known = keys(values.columns), keys(fields.columns)
    named = features.isin(keys(list(names)).difference(known))
    repeated = np.zeros(len(features), bool)
    for at in np.flatnonzero(features.isin(known)):
        # A sheet's TP53 may be the state of the gene, whose expression must stay.
        own, other = values.iloc[:, at], fields.loc[:, known == features[at]].iloc[:, 0].dropna()
        is_coded = own.nunique() <= min(MOST_CODES, other.nunique(), len(own) / 2)
        repeated[at] = is_coded or 2 * (as_numbers(other) == own[other.index]).sum() > len(other)
    # Amid the genes it is a gene, whose values were copied into the sheet.
    return named | _at_either_end(named | repeated)


def unlike_genes(values: pd.DataFrame, known_features: pd.Index) -> np.ndarray:
    """By column: whether it stands at either end of the table, with a mark that those in the middle lack."""
    headings = values.columns
    if len(headings) < FEWEST_COLUMNS:
        return np.zeros(len(headings), bool)
    matrix = values.to_numpy()[:: 1 + len(values) // ROWS_JUDGED]
    low, high = np.fmin.reduce(matrix), np.fmax.reduce(matrix)
    whole = ~(np.floor(matrix) < matrix).any(axis=0)
    # Where no reads give zero, log2(reads + 1) of a faint gene is whole too.
    faint = (low == 0) & ((~whole & (low == 0)).sum() > 0.01 * (~whole).sum())
    marks = np.array([whole & ~faint & (low < high), whole & (high > HIGHEST_LOG)])
    quarter = len(headings) // 4
    odd = marks[marks[:, quarter:-quarter].mean(axis=1) < 0.01].any(axis=0)
    odd &= (matrix == 0).mean(axis=0) < 0.9
    odd[odd] = ~headings[odd].str.fullmatch(rf"{FEATURE_ID}|\d+")
    return _at_either_end((odd | headings.str.fullmatch(FIELD_HEADING)) & ~among(headings, known_features))


def _at_either_end(odd: np.ndarray) -> np.ndarray:
    return _leading(odd) | _leading(odd[::-1])[::-1]


def _leading(odd: np.ndarray) -> np.ndarray:
    """Those in the longest opening stretch of which they make up half."""
    places = np.arange(1, len(odd) + 1)
    return odd & (places <= places[2 * odd.cumsum() >= places].max(initial=0))


def label_codes(stored: Stored, labels: pd.Series) -> np.ndarray:
    """By feature: whether it has a few values only, each of which occurs in one class.

    Only a plain table can hold such a field, and one with genes in rows only above or below them.
    """
    values, labels = stored.values, labels.dropna()
    matrix, rows, classes = values.to_numpy(), values.index.get_indexer(labels.index), labels.factorize()[0]
    most = max(MOST_CODES, labels.nunique())
    found = np.zeros(values.shape[1], bool)
    if labels.nunique() < 2 or not stored.samples_in:
        return found
    # A few samples rule out nearly every gene.
    some = np.linspace(0, len(rows) - 1, min(len(rows), SAMPLES_A_CODE * most), dtype=int)
    few = matrix[rows[some]]
    suspects = np.flatnonzero((np.diff(np.sort(few, axis=0), axis=0) > 0).sum(axis=0) < most)
    suspects = suspects[_count_codes(few[:, suspects], classes[some]) <= most]
    block = matrix[np.ix_(rows, suspects)]
    codes, known = _count_codes(block, classes), (~np.isnan(block)).sum(axis=0)
    is_coded = (codes > 1) & (codes <= most) & (known >= SAMPLES_A_CODE * codes) & (2 * known > len(rows))
    found[suspects[is_coded]] = True
    at_ends = _at_either_end(found)
    # A faint gene that is off in one class has several small counts in the other.
    found[suspects[(np.fmin.reduce(block) == 0) & (codes > labels.nunique())]] = False
    return at_ends | (found & (stored.samples_in == "rows"))


def _count_codes(block: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each column's number of different values; infinite if two classes share one."""
    order = block.argsort(axis=0)
    steps = np.diff(np.take_along_axis(block, order, axis=0), axis=0)
    shared = ((steps == 0) & (np.diff(classes[order], axis=0) != 0)).any(axis=0)
    return np.where(shared, np.inf, 1 + (steps > 0).sum(axis=0))
