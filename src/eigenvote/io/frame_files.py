"""Files that hold a typed table: Parquet, Feather, and R's matrices and data frames."""

import re
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
lazy import rdata
lazy from pyarrow import feather, parquet
lazy from scipy import sparse

from eigenvote.errors import InputError
from eigenvote.io.arrays import require_room
from eigenvote.io.faults import parsing
from eigenvote.io.text import first_bytes, open_bytes, open_seekable

PARQUET, FEATHER = b"PAR1", b"ARROW1"
RDS = re.compile(rb"[XB]\n(\0\0\0[\x02\x03]|[\x02\x03]\0\0\0)|A\r?\n[23]\r?\n\d{6}")
EXTRACT = (
    "In R, save its matrix with `saveRDS`: `exprs(x)`, `assay(x)` or `x$counts`, with row and column names."
)


def holds_frame(start: bytes) -> bool:
    return start.startswith((PARQUET, FEATHER)) or bool(RDS.match(start))


def read_frame(path: Path) -> pd.DataFrame:
    """With text for headings, and any stored row names as the first column."""
    start = first_bytes(path)
    if RDS.match(start):
        table = _read_rds(path)
    else:
        with parsing(path, "Parquet or Feather file"), open_seekable(path) as stream:
            stored = (parquet if start.startswith(PARQUET) else feather).read_table(stream)
            stored.validate(full=True)
            table = stored.to_pandas()
    if not isinstance(table.index, pd.RangeIndex) or table.index.name:
        names = [name or "" for name in table.index.names]
        table = table.reset_index(names=names, allow_duplicates=True)
    return table.set_axis([str(heading) for heading in table.columns], axis=1)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers lose the `.0` that a gap in their column gave them."""
    text = table.astype("str")
    for at, dtype in enumerate(table.dtypes):
        if dtype.kind == "f":
            text.isetitem(at, text.iloc[:, at].str.removesuffix(".0"))
    return text


def _read_rds(path: Path) -> pd.DataFrame:
    with open_bytes(path) as stream:
        content = stream.read()
    # rdata warns of each class that it has no counterpart for.
    with parsing(path, "R object"), warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(content, extension=".rds")
        del content
        found = rdata.conversion.convert(parsed, default_encoding="utf-8")
        if isinstance(found, pd.DataFrame):
            if found.shape[1] < len(parsed.object.value):
                raise InputError(f"{path} has several columns of one name. Give each a name of its own.")
            return found
        return _matrix_frame(found, path)


def _matrix_frame(found: Any, path: Path) -> pd.DataFrame:
    if isinstance(found, SimpleNamespace) and list(getattr(found, "class", [])) == ["dgCMatrix"]:
        require_room(shape := tuple(found.Dim), path)
        compressed = sparse.csc_array((found.x, found.i, found.p), shape)
        compressed.check_format()
        matrix, names = compressed.toarray(), found.Dimnames
    elif getattr(found, "ndim", 0) == 2:
        matrix = np.asarray(found)
        names = [
            found.coords[axis].values if axis in found.coords else None for axis in getattr(found, "dims", [])
        ]
    else:
        kind = getattr(found, "class", ["list" if isinstance(found, dict | list) else "vector"])[0]
        raise InputError(f"{path} holds an R {kind}, not a matrix or a data frame. {EXTRACT}")
    if len(names) < 2 or any(each is None for each in names):
        raise InputError(f"{path} holds a matrix without row or column names. Set its `dimnames` in R.")
    return pd.DataFrame(matrix, *(pd.Index(each, dtype="str") for each in names), copy=False)
