"""Match what a user typed to what a file says, whatever the case, the spaces or YAML made of it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

lazy import yaml

from eigenvote.errors import InputError, listing, suggestion

Word = str | int | float | bool


def plain(text: str) -> str:
    """What two spellings of one label have in common. pandas writes 1 as 1.0 in a column with a gap."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", "".join(unicodedata.normalize("NFKC", text).split()).casefold())


def find_words(word: Word, choices: Iterable[str]) -> list[str]:
    """The choices that `word` stands for.

    Without quotes YAML reads yes as true and 01005 as the octal 517, so such a word stands for every choice
    that YAML would read as the same value.
    """
    if isinstance(word, str):
        return [choice for choice in choices if plain(choice) == plain(word)]

    def read(choice: str) -> object:
        try:
            return yaml.safe_load(choice.lower())
        except yaml.YAMLError, ValueError:
            return choice

    values = ((choice, read(choice)) for choice in choices)
    return [
        choice for choice, value in values if value == word and (value is word or not _is_truth(value, word))
    ]


def find_fields(name: Word, headings: Iterable[str]) -> list[str]:
    """As `find_words`. `disease` finds SDRF's `Characteristics[disease]` and GEOquery's `disease:ch1`."""

    def bare(heading: str) -> str:
        return re.sub(
            r"(?i)^(?:characteristics|factor ?value|comment) ?\[(.*)\]$", r"\1", heading.removesuffix(":ch1")
        )

    headings = list(headings)
    if (found := find_words(name, headings)) or not isinstance(name, str):
        return found
    # A factor repeats a characteristic, so the first will do.
    return [heading for heading in headings if plain(bare(heading)) == plain(bare(name))][:1]


def _is_truth(*values: object) -> bool:
    return any(isinstance(value, bool) for value in values)


def find_word(word: Word, choices: Sequence[str], *, setting: str, among: str) -> str:
    """The one choice that `word` stands for. `among` says what the choices are, for the message."""
    if isinstance(word, str) and word in choices:
        return word
    found = find_words(word, choices)
    if len(found) > 1:
        raise InputError(
            f"`{setting}`: {word} could be any of {listing(found)}. Write it exactly, in quotes."
        )
    if not found:
        raise unknown_word(word, choices, setting=setting, among=among)
    return found[0]


def unknown_word(word: Word, choices: Sequence[str], *, setting: str, among: str) -> InputError:
    nearest = suggestion(str(word), choices)
    nearest = f" {nearest}" if nearest.endswith("?") else ""
    return InputError(f"`{setting}`: '{word}' is not among {among}: {listing(choices, limit=60)}.{nearest}")
