"""The one error that users are meant to see, and the checks and wording that its messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real


class InputError(ValueError):
    """A file or setting that cannot be used. The message names the cause and the remedy."""


def check_number(name: str, value: object, low: float, high: float = inf, *, whole: bool = False) -> None:
    valid = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (valid and low <= value <= high):  # type: ignore[operator]
        limits = f"of at least {low}" if high == inf else f"from {low} to {high}"
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number {limits}, not {value!r}.")


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. {suggestion(str(value), choices)}")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else lists the valid ones."""
    by_lowercase = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), by_lowercase, n=1):
        return f"Did you mean '{by_lowercase[nearest[0]]}'?"
    return f"Choose from: {listing(by_lowercase.values(), limit=30)}."


def listing(names: Iterable[object], *, limit: int = 8) -> str:
    """The first few names, and a count of the rest."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - limit} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + rest


def system_message(error: Exception) -> str:
    """What to tell the user of bad input, a full disk, a read-only folder or too little memory."""
    if isinstance(error, MemoryError):
        return "The memory ran out. Use fewer cores, lower `genes.max`, or use a larger machine."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    return str(error)
