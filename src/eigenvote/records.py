"""Stable tags for the frozen records that a model file holds, so that code can move without breaking it."""

from collections.abc import Callable
from typing import TypeVar

Record = TypeVar("Record", bound=type)

RECORD_TYPES: dict[str, type] = {}


def saved_as(tag: str) -> Callable[[Record], Record]:
    """Let a dataclass be saved in a model. Once released, its tag and fields change only by a migration."""

    def register(record: Record) -> Record:
        if RECORD_TYPES.setdefault(tag, record) is not record:
            raise ValueError(f"The tag {tag} is taken by {RECORD_TYPES[tag]}.")
        return record

    return register
