"""Write files whole or not at all, and tables that are safe to open in a spreadsheet."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError

# What a spreadsheet would evaluate. A plain signed number, or a lone sign, is harmless.
FORMULA_START = r"^(?![+-]?[\d.]*$)(?=[=+\-@\t\r])"


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    target = Path(path)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def table_text(table: pd.DataFrame) -> str:
    """Tab-separated text without the index. Text that starts like a formula gets a leading apostrophe."""
    safe = table.copy()
    for column in safe.select_dtypes(include=["object", "str", "category"]):
        safe[column] = safe[column].astype("str").str.replace(FORMULA_START, "'", regex=True)
    # Probabilities near 1 need more digits to keep their order.
    for column in safe.select_dtypes("float").filter(regex="^probability"):
        safe[column] = safe[column].map("{:.12g}".format, na_action="ignore")
    safe.columns = safe.columns.astype("str").str.replace(FORMULA_START, "'", regex=True)
    return safe.to_csv(sep="\t", index=False, float_format="%.8g", lineterminator="\n")


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(table_text(table), encoding="utf-8")


def check_targets(targets: Iterable[Path | None], *, inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, to write over an input or where no file can be."""
    taken = {path.resolve() for path in inputs if path}
    for target in filter(None, targets):
        if target.resolve() in taken:
            raise InputError(f"{target} is already an input or output. Write the result to another file.")
        if target.is_dir() or not target.parent.is_dir():
            raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
        taken.add(target.resolve())
