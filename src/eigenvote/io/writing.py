"""Write files whole or not at all, and tables that are safe to open in a spreadsheet."""

import csv
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd
lazy import networkx

from eigenvote.errors import InputError

# What a spreadsheet would evaluate. A plain signed number, or a lone sign, is harmless.
FORMULA_START = r"^(?![+-]?[\d.]*$)(?=[=+\-@\t\r])"
_starts_formula = re.compile(FORMULA_START).match
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    A link is followed and a file keeps its mode. A pipe or a device is written to as it is.
    """
    if (given := Path(path)).exists() and not given.is_file():
        yield given
        return
    target = given.resolve()
    scratch = target.with_name(f".{os.getpid()}.{target.name[-100:]}")
    try:
        if target.exists():
            scratch.touch(0o600)
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch), scratch):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def escaped(name: str) -> str:
    r"""With line breaks and other control characters, which end a record or break XML, spelt as ``\n``."""
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), name)


def write_graph(graph: networkx.Graph, path: str | Path) -> None:
    """As GraphML."""

    def safe(value: object) -> object:
        return escaped(value) if isinstance(value, str) else value

    graph = networkx.relabel_nodes(graph, safe)
    for *_, attributes in (*graph.nodes(data=True), *graph.edges(data=True)):
        attributes.update({key: safe(value) for key, value in attributes.items()})
    with replacing(path) as scratch:
        networkx.write_graphml(graph, scratch)


def table_text(table: pd.DataFrame) -> str:
    """Tab-separated text without the index. Text that starts like a formula gets a leading apostrophe."""
    # pandas' writer spends 5 ms on any table, and the report has scores of small ones.
    text = StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_inert, table.columns))
    writer.writerows(zip(*(_cells(str(name), column) for name, column in table.items()), strict=True))
    return text.getvalue()


def _cells(name: str, column: pd.Series) -> list[str]:
    write: Callable[[Any], str] = str if column.dtype.kind in "iub" else _inert
    if column.dtype.kind == "f":
        # Probabilities near 1 need more digits to keep their order.
        write = ("{:.12g}" if name.startswith("probability") else "{:.8g}").format
    values = zip(column.tolist(), column.array.isna().tolist(), strict=True)
    return ["" if missing else write(value) for value, missing in values]


def _inert(value: object) -> str:
    return f"'{value}" if _starts_formula(str(value)) else str(value)


def write_table(table: pd.DataFrame, path: str | Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(table_text(table), encoding="utf-8")


def check_targets(targets: Iterable[Path | None], *, inputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, to write over an input, into a folder of inputs, or where no file can be."""
    given = [path for path in inputs if path]
    folders = [path.resolve() for path in given if path.is_dir()]
    taken = {path.resolve() for path in (*given, *(file for folder in folders for file in folder.rglob("*")))}
    for target in filter(None, targets):
        if (real := target.resolve()) in taken:
            raise InputError(f"{target} is already an input or output. Write the result to another file.")
        if any(map(real.is_relative_to, folders)):
            raise InputError(f"{target} lies in a folder of inputs. Write the result outside it.")
        is_stream = target.exists() and not target.is_file()
        if target.is_dir() or not (is_stream or real.parent.is_dir()):
            raise InputError(f"Cannot write {target}. Name a file in a folder that exists.")
        touched = [target] if is_stream else [real.parent, *[real] * real.exists()]
        if locked := [path for path in touched if not os.access(path, os.W_OK)]:
            raise InputError(f"Cannot write {target}, as {locked[0]} is read-only. Name another file.")
        taken.add(real)
