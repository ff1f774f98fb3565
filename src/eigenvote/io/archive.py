"""Store frozen records as a zip of JSON and NumPy arrays, without pickle. docs/model.md gives the format."""

import dataclasses
import json
import zipfile
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.io.writing import replacing

MANIFEST = "manifest.json"
PACKAGE = "eigenvote."


def save(content: Any, path: str | Path, *, header: dict[str, Any] | None = None) -> None:
    """Store dataclasses of this package, frames, series, arrays, dicts, tuples and scalars, nested freely."""
    arrays: list[np.ndarray] = []
    manifest = {**(header or {}), "content": _encode(content, arrays)}
    # A bare ZipInfo carries a fixed date, so equal content gives equal bytes.
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load(path: str | Path) -> Any:
    with zipfile.ZipFile(path) as archive:
        return decode(read_manifest(archive)["content"], archive)


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    return json.loads(archive.read(MANIFEST))


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | str():
            return value
        case tuple() | list():
            return [_encode(item, arrays) for item in value]
        case dict():
            return {"dict": [_encode(pair, arrays) for pair in value.items()]}
        case np.ndarray() if value.dtype.kind in "OUT":
            return {"text": np.where(pd.isna(value), None, value).tolist()}  # type: ignore[call-overload]
        case np.ndarray():
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case pd.Index():
            return {"index": _encode((value.to_numpy(), value.name), arrays)}
        case pd.Series():
            return {"series": _encode((value.to_numpy(), value.index, value.name), arrays)}
        case pd.DataFrame() if value.dtypes.nunique() == 1 and len(value):
            return {"matrix": _encode((value.to_numpy(), value.index, value.columns), arrays)}
        case pd.DataFrame():
            columns = {name: column.to_numpy() for name, column in value.items()}
            return {"table": _encode((columns, value.index), arrays)}
    fields = {field.name: _encode(getattr(value, field.name), arrays) for field in dataclasses.fields(value)}
    return {"record": [f"{type(value).__module__.removeprefix(PACKAGE)}.{type(value).__name__}", fields]}


def decode(node: Any, archive: zipfile.ZipFile) -> Any:
    """Rebuild what `save` stored. Lists come back as tuples."""
    match node:
        case list():
            return tuple(decode(item, archive) for item in node)
        case {"dict": pairs}:
            return dict(decode(pairs, archive))
        case {"text": texts}:
            return np.array(texts, dtype=object)
        case {"array": number}:
            with archive.open(f"{number}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        case {"index": parts}:
            values, name = decode(parts, archive)
            return pd.Index(values, name=name)
        case {"series": parts}:
            values, index, name = decode(parts, archive)
            return pd.Series(values, index=index, name=name)
        case {"matrix": parts} | {"table": parts}:
            return pd.DataFrame(*decode(parts, archive), copy=False)
        case {"record": [name, fields]}:
            return _record_type(name)(**{key: decode(field, archive) for key, field in fields.items()})
    return node


def _record_type(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    found = getattr(import_module(PACKAGE + module), attribute)
    if not (dataclasses.is_dataclass(found) and found.__module__ == PACKAGE + module):
        raise TypeError(f"{name} is not a record")
    return found
