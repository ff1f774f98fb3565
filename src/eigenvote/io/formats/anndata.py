"""AnnData's .h5ad, by its on-disk specification. Observations are the samples."""

import struct
import zlib
from typing import IO, Any

import numpy as np
import pandas as pd
lazy import pyfive
lazy from pyfive.misc_low_level import GlobalHeap
lazy from scipy import sparse

from eigenvote.errors import InputError, listing
from eigenvote.io.arrays import blocks, require_room
from eigenvote.io.faults import ChoiceError, parsing
from eigenvote.io.foreign import refuse_foreign
from eigenvote.io.frame_files import as_text
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.text import open_seekable
from eigenvote.io.words import find_word

HDF5 = b"\x89HDF"
MAIN, RAW = "X", "raw"


def is_hdf5(source: Source) -> bool:
    return source.magic.startswith(HDF5)


def read_anndata(source: Source) -> Stored:
    """`X`, or the layer that `member` names, or `raw`."""
    with open_seekable(source.path) as stream, parsing(source.path, "AnnData file"):
        file = pyfive.File(stream)
        if "obs" not in file or "var" not in file:
            refuse_foreign(source.magic, source.path)
        if not isinstance(file["obs"], pyfive.Group):
            raise InputError(f"{source.path} is from anndata before 0.7. Read and write it with a newer one.")
        places = {MAIN: "X"} if "X" in file else {}
        places |= {name: f"layers/{name}" for name in file.get("layers", ())}
        places |= {RAW: "raw/X"} if RAW in file and isinstance(file[RAW], pyfive.Group) else {}
        if source.member is None and MAIN not in places:
            raise ChoiceError(
                f"{source.path} has no X. Set `member` to a layer: {listing(places) or 'it has none'}."
            )
        chosen = find_word(source.member or MAIN, list(places), setting="member", among="the layers")
        samples = _frame(file["obs"], stream)
        features = _frame(file["raw/var" if places[chosen] == "raw/X" else "var"], stream)
        require_room(shape := (len(samples), len(features)), source.path)
        values = pd.DataFrame(_matrix(file[places[chosen]], shape), samples.index, features.index, copy=False)
    stored = Stored(values, samples, features.rename(columns={"feature_name": "gene_name"}))
    return stored.leaving_out("other layers", [name for name in places if name != chosen])


def _word(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def _matrix(node: Any, shape: tuple[int, int]) -> np.ndarray:
    declared = (
        node.attrs.get("shape", node.attrs.get("h5sparse_shape"))
        if isinstance(node, pyfive.Group)
        else node.shape
    )
    if tuple(declared) != shape:
        raise ValueError("the matrix does not fit obs and var")
    if not isinstance(node, pyfive.Group):
        matrix = np.empty(shape)
        # Whole chunks at a time, so that none is unpacked twice.
        height = (node.chunks or (1,))[0]
        for block in blocks(-(-shape[0] // height), height * shape[1]):
            rows = slice(block.start * height, min(block.stop * height, shape[0]))
            matrix[rows] = node[rows]
        return matrix
    by_rows = _word(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format"))).startswith("csr")
    data, indices, starts = (node[part][...] for part in ("data", "indices", "indptr"))
    compressed = (sparse.csr_array if by_rows else sparse.csc_array)((data, indices, starts), shape)
    compressed.check_format()
    lines = compressed if by_rows else compressed.T
    matrix = np.empty(lines.shape)
    for block in blocks(*lines.shape):
        matrix[block] = lines[block].toarray()
    return matrix if by_rows else matrix.T


def _frame(group: Any, stream: IO[bytes]) -> pd.DataFrame:
    """As text."""
    index = _word(group.attrs["_index"])
    ids = as_text(_column(group, index, stream).to_frame()).iloc[:, 0]
    headings = [heading for heading in map(_word, group.attrs.get("column-order", ())) if heading != index]
    columns = {heading: _column(group, heading, stream) for heading in headings if heading in group}
    table = as_text(pd.DataFrame(columns, index=ids.index))
    return table.set_axis(pd.Index(ids.fillna(""), dtype="str").rename(None if index == "_index" else index))


def _column(group: Any, heading: str, stream: IO[bytes]) -> pd.Series:
    node = group[heading]
    if not isinstance(node, pyfive.Group):
        # anndata 0.7 kept the categories apart from their codes.
        if "__categories" not in group or heading not in group["__categories"]:
            return _array(node, stream)
        codes, categories = node, group["__categories"][heading]
        return _array(categories, stream).reindex(codes[...]).reset_index(drop=True)
    if "codes" in node:
        return _column(node, "categories", stream).reindex(node["codes"][...]).reset_index(drop=True)
    return _array(node["values"], stream).mask(node["mask"][...].astype(bool))


def _array(dataset: Any, stream: IO[bytes]) -> pd.Series:
    require_room(dataset.shape, "A column")
    if dataset.dtype.kind not in "OS":
        cells = pd.Series(dataset[...])
        is_truth = "TRUE" in (dataset.dtype.metadata or {}).get("enum", {})
        return cells.astype(bool) if is_truth else cells
    is_packed = dataset.dtype.kind == "O" and dataset.compression
    cells = _packed_strings(dataset, stream) if is_packed else dataset[...]
    return pd.Series([_word(cell or "") or None for cell in cells], dtype="str")


def _packed_strings(dataset: Any, stream: IO[bytes]) -> list[bytes]:
    """pyfive 1.3 does not undo the compression of strings, whose chunks point into the file's heaps."""
    if dataset.compression != "gzip":
        raise InputError(f"{dataset.compression} cannot be read. Write the .h5ad with `compression='gzip'`.")
    heaps: dict[int, Any] = {}
    cells = []
    for start in range(0, dataset.shape[0], dataset.chunks[0]):
        skipped, chunk = dataset.id.read_direct_chunk((start,))
        chunk = chunk if skipped >> (len(dataset.id.filter_pipeline) - 1) else zlib.decompress(chunk)
        for length, address, number in struct.iter_unpack("<IQI", chunk):
            if length and address not in heaps:
                heaps[address] = GlobalHeap(stream, address).objects
            cells.append(heaps[address][number] if length else b"")
    return cells[: dataset.shape[0]]
