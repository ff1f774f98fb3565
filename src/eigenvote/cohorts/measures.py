"""Read an outcome that is made of numbers, and the groups by which its samples are dealt into folds."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from eigenvote.cohorts.events import read_events
from eigenvote.cohorts.fields import as_numbers, recorded
from eigenvote.errors import InputError, listing

SURVIVAL_GROUPS = ("censored", "event")
VALUE_GROUPS = ("lower values", "higher values")
ONE_GROUP = ("sample",)


def read_follow_up(
    time: pd.Series, event: pd.Series, event_values: Collection[str] | None = None
) -> tuple[pd.Series, pd.DataFrame]:
    """Each sample's group, and its `time` and `event`. All are NaN for a sample that lacks either.

    Examples
    --------
    >>> groups, measures = read_follow_up(pd.Series(["12", "30", "NA"]), pd.Series(["Dead", "Alive", "Dead"]))
    >>> groups.tolist(), measures["time"].tolist()
    (['event', 'censored', nan], [12.0, 30.0, nan])
    """
    times = _numbers(time, "time")
    if len(negative := times[times < 0]):
        raise InputError(
            f"`time`: the field '{time.name}' is negative for "
            f"{listing(f'{sample} ({value:g})' for sample, value in negative.items())}. "
            "Mend the sheet, or leave these samples out with `exclude`."
        )
    measures = pd.DataFrame({"time": times, "event": read_events(recorded(event), event_values)})
    measures = measures.dropna().reindex(time.index)
    return _named(measures["event"], SURVIVAL_GROUPS), measures


def read_value(label: pd.Series) -> tuple[pd.Series, pd.DataFrame]:
    """Each sample's side of the median, and its `value`.

    Examples
    --------
    >>> read_value(pd.Series(["1,5", "7"]))[1]["value"].tolist()
    [1.5, 7.0]
    """
    values = _numbers(label, "label")
    higher = values > values.median() if values.median() < values.max() else values > values.min()
    return _named(higher.astype(float).reindex(label.index), VALUE_GROUPS), values.reindex(
        label.index
    ).to_frame("value")


def _numbers(field: pd.Series, setting: str) -> pd.Series:
    text = recorded(field)
    numbers = as_numbers(text.str.normalize("NFKC").str.replace(r"(?<=\d) (?=\d{3}\b)", "", regex=True))
    # Beside 397 and 880, 1.762 is no fraction.
    grouped, whole = text.str.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}"), text.str.fullmatch(r"-?\d{1,3}")
    if grouped.any() and (grouped | whole).all() and numbers[whole].max() > max(99, numbers[grouped].max()):
        raise InputError(
            f"`{setting}`: in the field '{field.name}', {listing(text[grouped].unique(), limit=3)} could be "
            "decimals or thousands. Save the sheet without separators of thousands."
        )
    if len(words := text[numbers.isna()]):
        examples = listing(
            (f"'{word}' ({sample})" for sample, word in words.drop_duplicates().items()), limit=4
        )
        raise InputError(
            f"`{setting}`: the field '{field.name}' must hold numbers, and has {examples}. Mend or empty "
            "these cells, or pick the number out with `{field: ..., pattern: ...}`."
        )
    return numbers


def _named(codes: pd.Series, groups: tuple[str, ...]) -> pd.Series:
    return codes.map(dict(zip(np.arange(len(groups), dtype=float), groups, strict=True))).astype("str")
