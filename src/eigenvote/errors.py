"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A file or setting that cannot be used. The message names the cause and the remedy."""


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
