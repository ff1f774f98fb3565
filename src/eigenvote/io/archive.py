"""Frozen records as a zip of JSON and NumPy arrays, without pickle. docs/model.md gives the format."""

import dataclasses
import json
import math
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.io.writing import replacing
from eigenvote.records import RECORD_TYPES

MANIFEST = "manifest.json"
LONGEST_AXIS = 10**7  # of an empty array, whose size in bytes bounds nothing


def save(content: Any, path: str | Path, *, header: dict[str, Any]) -> None:
    """Store tagged records, frames, series, arrays, dicts, tuples and scalars, nested freely."""
    arrays: list[np.ndarray] = []
    manifest = {**header, "content": _encode(content, arrays)}
    # A bare ZipInfo carries a fixed date, so equal content gives equal bytes.
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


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
    tags = {record: tag for tag, record in RECORD_TYPES.items()}
    return {"record": [tags[type(value)], fields]}


def decode(content: Any, archive: zipfile.ZipFile, records: Mapping[str, Callable[..., Any]]) -> Any:
    """Rebuild what `save` stored, with `records` making each record from its fields. Lists become tuples."""
    read: set[int] = set()

    def built(node: Any) -> Any:
        match node:
            case list():
                return tuple(map(built, node))
            case {"dict": pairs}:
                return dict(built(pairs))
            case {"text": texts}:
                return np.array(texts, dtype=object)
            case {"array": int(number)} if number not in read:
                read.add(number)
                return _read_array(archive, f"{number}.npy")
            case {"index": parts}:
                values, name = built(parts)
                return pd.Index(values, name=name)
            case {"series": parts}:
                values, index, name = built(parts)
                return pd.Series(values, index=index, name=name)
            case {"matrix": parts} | {"table": parts}:
                return pd.DataFrame(*built(parts), copy=False)
            case {"record": [tag, fields]}:
                return records[tag](**{key: built(field) for key, field in fields.items()})
            case dict():
                raise ValueError(f"Unknown content: {list(node)}")
        return node

    return built(content)


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """NumPy would allocate whatever size the header declares, so that is checked first."""
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        size = archive.getinfo(name).file_size
        if math.prod(shape) * dtype.itemsize != size - member.tell() or max(shape, default=0) > LONGEST_AXIS:
            raise ValueError(f"{name} declares the shape {shape}, and has {size} bytes.")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)
