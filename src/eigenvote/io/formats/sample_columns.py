"""Among a table's columns of numbers, keep one for each sample: no annotation, and no second measure."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.headings import (
    ABBREVIATION,
    ANNOTATION,
    SAMPLE_HEADING,
    STATISTIC,
    SUMMARY,
    choose_measure,
    measure_scale,
    split_measure,
)
from eigenvote.io.sample_names import sample_name
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored

FEWEST_ALIKE = 3  # samples, beside which another column can stand out
ROWS_JUDGED = 2000


def shapes(headings: pd.Index) -> pd.Index:
    return headings.str.replace(r"\d+", "0", regex=True)


def only_samples(table: Stored, source: Source) -> Stored:
    """`table` has its features in rows, and as yet every column of numbers as a sample."""
    beside = [heading.partition("#")[0] for heading in table.features]
    table = table.leaving_out(
        "columns of annotation", [each for each in beside if ANNOTATION.fullmatch(each)]
    )
    odd = _annotation(table, beside) & ~table.values.index.isin(list(source.known_samples))
    if odd.all():
        raise InputError(
            f"{source.path} holds statistics ({listing(table.values.index)}), and no sample's values. "
            "Give the table of expression that they were computed from."
        )
    return _one_measure(table.without_samples(odd, "columns that describe the features"), beside, source)


def _annotation(table: Stored, beside: list[str]) -> np.ndarray:
    """By column: whether it describes the features, although a sample could have its name."""
    headings = table.values.index
    has_statistics = any(map(STATISTIC.fullmatch, beside))
    summaries = np.array([bool(SUMMARY.fullmatch(heading)) for heading in headings])
    short = np.array([bool(ABBREVIATION.fullmatch(heading)) for heading in headings])
    # Samples called A, B and C stay whole.
    if headings[~short & ~summaries].str.fullmatch("[A-Za-z]{1,3}").any():
        short[:] = False
    found = summaries | (short & (has_statistics | (headings.str.len() > 1)))
    if found.all() and not has_statistics:
        return ~found
    # Whole numbers under a name unlike those of the samples, which have fractions.
    kinds = shapes(headings)
    alike = (kinds == kinds[~found].value_counts().index[0]) if not found.all() else ~found
    if alike.sum() >= FEWEST_ALIKE and 0 < (~alike & ~found).sum() < alike.sum():
        some = table.values.to_numpy()[:, :: 1 + table.values.shape[1] // ROWS_JUDGED][:, :ROWS_JUDGED]
        whole = np.array([not (np.floor(column) < column).any() for column in some])
        if not whole[alike].any():
            # A constant describes no feature. It is a failed sample, and gets no call.
            lowest, highest = np.fmin.reduce(some, axis=1), np.fmax.reduce(some, axis=1)
            found |= whole & ~alike & ~headings.str.contains(r"\d") & (lowest > 0) & (lowest < highest)
    return found


def _one_measure(table: Stored, beside: list[str], source: Source) -> Stored:
    parts = [split_measure(heading) for heading in table.values.index]
    by_measure: dict[str, set[str]] = defaultdict(set)
    for sample, measure in parts:
        by_measure[measure].add(sample)
    measured = [measure for measure in by_measure if measure]
    # `P1_norm` beside `P1` is normal tissue, and what a sheet lists is a sample.
    is_listed = all(heading in source.known_samples for heading in table.values.index)
    if not measured or is_listed or {measure.lower() for measure in by_measure} == {"", "norm"}:
        return table
    samples = max((by_measure[measure] for measure in measured), key=len)
    rivals = [measure for measure, own in by_measure.items() if own == samples]
    covered = sum(sample in samples for sample, _ in parts)
    # One measure stays part of the samples' names, unless they have no others, or share them with companions.
    has_companions = any(heading.startswith(min(samples)) for heading in beside)
    is_split = covered > len(samples) or has_companions or samples == {""}
    if (
        not is_split
        or (len(parts) > 2 * covered and samples != {""})
        or (samples == {""} and _has_samples(parts))
    ):
        return table
    chosen = choose_measure(rivals, source.measure, source.path)
    kept = np.array([measure == chosen for _, measure in parts])
    others = [measure or sample for sample, measure in parts if measure != chosen]
    table = table.leaving_out(f"measures other than {chosen or 'the first'}", others).keeping(samples=kept)
    names = [sample or _lone_name(table, source) for sample, measure in parts if measure == chosen]
    return replace(table.named(names), scale=measure_scale(chosen))


def _has_samples(parts: list[tuple[str, str]]) -> bool:
    """Whether a heading such as `norm` or `raw` stands among the names of samples."""
    return 2 * sum(bool(sample) for sample, _ in parts) >= len(parts)


def _lone_name(table: Stored, source: Source) -> str:
    named = (cells for heading, cells in table.features.items() if SAMPLE_HEADING.fullmatch(heading))
    return next(
        (cells.dropna().iloc[0] for cells in named if cells.nunique() == 1),
        sample_name(source.path.absolute()),
    )
