"""A long (tidy) table, which has a row for each pair of a sample and a feature."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.arrays import require_room
from eigenvote.io.frame_files import as_text
from eigenvote.io.grid import Body
from eigenvote.io.headings import (
    ANNOTATION,
    FEATURE_HEADING,
    ROW_HEADING,
    SAMPLE_HEADING,
    choose_measure,
    is_id_heading,
    measure_scale,
    split_measure,
)
from eigenvote.io.orientation import find_samples
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored

MOST_NUMERIC = 12  # columns
MOST_DISTINCT = 2 / 3  # of the rows, in a column that repeats


def read_long(body: Body, source: Source) -> Stored | None:
    """None for a table that is not long."""
    headings = pd.Index([*body.text.columns, *body.headings])
    if len(body.headings) > MOST_NUMERIC or not headings.is_unique:
        return None
    numbers = pd.DataFrame(body.values, columns=headings[body.text.shape[1] :], copy=False)
    table = pd.concat([body.text, numbers], axis=1)
    if not (keys := _find_keys(table, numbers.columns, source)):
        return None
    # Whole values in the first column were taken for ids.
    first = headings[0]
    if first not in keys and not (
        is_id_heading(first) or ROW_HEADING.fullmatch(first) or ANNOTATION.fullmatch(first)
    ):
        with suppress(ValueError):
            numbers[first] = table[first] = table[first].astype(float)
    table = table.dropna(subset=list(keys)).reset_index(drop=True)
    about = {key: _constant_within(table, key, besides=keys) for key in keys}
    measures = [each for each in numbers if each not in (*keys, *about[keys[0]], *about[keys[1]])]
    measures = measures or [each for each in numbers if _is_measure(each)]
    if not measures or (len(measures) > 1 and not _is_named(keys) and not all(map(_is_measure, measures))):
        return None
    chosen = choose_measure(measures, source.measure, source.path)

    # Whichever has a heading of features or samples is put where `find_samples` looks for that.
    down, across = sorted(keys, key=lambda key: (not FEATURE_HEADING.fullmatch(key), not is_id_heading(key)))
    codes, ids = {}, {}
    for key in keys:
        codes[key], distinct = pd.factorize(as_text(table[[key]])[key])
        ids[key] = pd.Index(distinct, dtype="str", name=key)
    if SAMPLE_HEADING.fullmatch(down) and source.samples_in == "auto":
        samples, features = down, across
    else:
        in_columns = find_samples(ids[across], ids[down], source) == "columns"
        samples, features = (across, down) if in_columns else (down, across)
    require_room(shape := (len(ids[samples]), len(ids[features])), source.path)
    matrix = np.full(shape, np.nan)
    matrix[codes[samples], codes[features]] = table[chosen]

    def text(key: str) -> pd.DataFrame:
        return as_text(table.drop_duplicates(key)[[each for each in about[key] if each != chosen]])

    return Stored(
        pd.DataFrame(matrix, ids[samples], ids[features], copy=False),
        text(samples),
        text(features),
        scale=measure_scale(chosen),
        format="Long table",
    ).leaving_out(f"measures other than {chosen}", [each for each in measures if each != chosen])


def _is_measure(heading: str) -> bool:
    return split_measure(heading) == ("", heading)


def _is_named(keys: tuple[str, str]) -> bool:
    return any(map(SAMPLE_HEADING.fullmatch, keys)) and any(map(FEATURE_HEADING.fullmatch, keys))


def _find_keys(table: pd.DataFrame, numeric: pd.Index, source: Source) -> tuple[str, str] | None:
    """Two columns that both repeat, and whose pairs are all different and fill most of a grid."""
    # Samples may be numbered under any heading.
    numbering = [each for each in numeric if len(numeric) > 1 and not (table[each] % 1).any()]
    text = [each for each in table if each not in numeric]
    sizes = table[text].nunique()
    if not (repeating := [each for each in text if 1 < sizes[each] <= MOST_DISTINCT * len(table)]):
        return None
    repeating = [each for each in repeating if is_id_heading(each) or not ANNOTATION.fullmatch(each)]
    has_own_ids = any(
        sizes[each] > MOST_DISTINCT * len(table) and not table[each].str.isdigit().all() for each in text
    )
    sizes = table[[*repeating, *numbering]].nunique()
    pairs = [
        pair
        for pair in combinations(sizes.index[(sizes > 1) & (sizes <= MOST_DISTINCT * len(table))], 2)
        if pair[0] in repeating
        and (_is_named(pair) or (not has_own_ids and sizes[pair[0]] * sizes[pair[1]] <= 2 * len(table)))
    ]
    pairs.sort(key=lambda pair: (-sum(map(is_id_heading, pair)), pair[1] in numbering))
    repeats = {pair: table[list(pair)].dropna().loc[lambda rows: rows.duplicated()] for pair in pairs}
    if keys := next((pair for pair in pairs if repeats[pair].empty), None):
        return keys
    if named := next(filter(_is_named, pairs), None):
        raise InputError(
            f"{source.path} is a long table with several rows for "
            f"{listing(map(' and '.join, repeats[named].to_numpy()[:3]))}. Keep one for each pair, or add a "
            "column `probe` that tells them apart."
        )
    return None


def _constant_within(table: pd.DataFrame, key: str, *, besides: tuple[str, str]) -> list[str]:
    others = [heading for heading in table if heading not in besides]
    most = table.groupby(key)[others].nunique().max()
    return most.index[most <= 1].tolist()
