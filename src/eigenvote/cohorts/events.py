"""Read whether each patient had the event, as sample sheets write it."""

import re
from collections.abc import Collection

import pandas as pd

from eigenvote.cohorts.fields import name_words
from eigenvote.errors import InputError, listing
from eigenvote.io.words import plain

# These say what the field's name says, so they mean the event only if the name does.
ANSWERS = dict.fromkeys(("1", "true", "yes", "y"), 1.0) | dict.fromkeys(("0", "false", "no", "n"), 0.0)
OPPOSITE_NAMES = {
    "censor",
    "censored",
    "censoring",
    "cens",
    "cnsr",
    "alive",
    "living",
    "survived",
    "survivor",
}
EVENT = (
    r"(dead|died|death|deceased|expired|event|relapsed?|recurred|recurrence|progressed|progression"
    r"|recurred/progressed|metastasis)"
)
NO_EVENT = rf"alive|living|censored|(no|not){EVENT}|({EVENT}|disease)free"


def read_events(text: pd.Series, event_values: Collection[str] | None = None) -> pd.Series:
    """1 for an event and 0 for a censored follow-up. A coding that has two readings is refused.

    Parameters
    ----------
    text : Series
        The recorded values of a field, which is the Series' name.
    event_values : collection of str, optional
        The values that are events. Every other is then censored.

    Returns
    -------
    Series

    Examples
    --------
    >>> read_events(pd.Series(["1:DECEASED", "0:LIVING", "Dead", "FALSE"], name="status")).tolist()
    [1.0, 0.0, 1.0, 0.0]
    """
    if event_values is not None:
        return text.isin(event_values).astype(float)
    values = sorted(text.unique())
    remedy = "List the values that are events as `event_values`; all others are then censored."
    meanings = {value: _meaning(plain(value)) for value in values}
    if unclear := [f"'{value}'" for value, meaning in meanings.items() if meaning is None]:
        raise InputError(
            f"`event`: the field '{text.name}' holds {listing(values)}, and it is not clear whether "
            f"{listing(unclear)} is an event. {remedy}"
        )
    if OPPOSITE_NAMES & set(name_words(text.name)) and any(plain(value) in ANSWERS for value in values):
        raise InputError(
            f"`event`: in a field named '{text.name}', {listing(values)} can mean the opposite. {remedy}"
        )
    return text.map(meanings).astype(float)


def _meaning(value: str) -> float | None:
    if coded := re.fullmatch(r"([01]):(.+)", value):  # cBioPortal's
        return float(coded[1]) if _meaning(coded[2]) in (None, float(coded[1])) else None
    if value in ANSWERS:
        return ANSWERS[value]
    word = re.sub(r"[-_]", "", value)
    return 1.0 if re.fullmatch(EVENT, word) else 0.0 if re.fullmatch(NO_EVENT, word) else None
