"""A cBioPortal study, as its archive or unpacked."""

import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.formats.matrix import read_text_matrix
from eigenvote.io.formats.stored import Stored
from eigenvote.io.layout import find_delimiter, read_head, split_rows
from eigenvote.io.tables import frame_of
from eigenvote.io.text import ENCODING, cut_off, open_text

EXPRESSION = re.compile(r"data_(mrna|expression|rna_seq).*\.txt", re.IGNORECASE)
PATIENTS = "data_clinical_patient.txt"
SAMPLES = "data_clinical_sample.txt"


def is_archive(start: str) -> bool:
    return "ustar" in start[200:265]


def is_study_folder(path: Path) -> bool:
    return (path / PATIENTS).exists() or (path / SAMPLES).exists()


def read_study(path: Path, *, member: str | None) -> Stored:
    """The expression file that holds no z-scores, or `member`, with the clinical fields of each sample."""
    try:
        return _read_members(path, member)
    except tarfile.TarError, EOFError, gzip.BadGzipFile, zlib.error:
        raise cut_off(path) from None


def _read_members(path: Path, member: str | None) -> Stored:
    offered, matching, clinical = [], [], {}
    stored = None
    for name, stream in _members(path):
        if name in (PATIENTS, SAMPLES):
            head = read_head(stream, name)
            clinical[name] = frame_of(split_rows([*head, *stream], find_delimiter(head, name), name), name)
        elif EXPRESSION.fullmatch(name) or name == member:
            offered.append(name)
            if name == member or (member is None and "zscore" not in name.lower()):
                matching.append(name)
                stored = stored or read_text_matrix(stream, f"{name} of {path}")
    if stored is None or len(matching) > 1:
        if not offered:
            raise InputError(f"{path} is no cBioPortal study with expression. Unpack it and name the file.")
        raise InputError(f"Set `member` to the expression file of {path} to use: {listing(offered)}.")
    return replace(stored, samples=_clinical_fields(stored.values.index, clinical), oriented=True)


def _members(path: Path) -> Iterator[tuple[str, IO[str]]]:
    """Each data file, in one pass and without unpacking to disk."""
    if path.is_dir():
        for file in sorted(path.glob("data_*")):
            with open_text(file) as stream:
                yield file.name, stream
        return
    with tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile() and (content := archive.extractfile(entry)):
                with io.TextIOWrapper(content, ENCODING, errors="replace") as stream:
                    yield PurePosixPath(entry.name).name, stream


def _clinical_fields(ids: pd.Index, clinical: dict[str, pd.DataFrame]) -> pd.DataFrame:
    # Without a table of samples, each is named as its patient.
    fields = pd.DataFrame({"SAMPLE_ID": ids, "PATIENT_ID": ids})
    for name, key in ((SAMPLES, "SAMPLE_ID"), (PATIENTS, "PATIENT_ID")):
        if name in clinical:
            if key not in clinical[name]:
                raise InputError(f"{name} has no column {key}. Use the file as cBioPortal gives it.")
            table = clinical[name].drop_duplicates(key)
            fields = fields.drop(columns=table.columns.drop(key), errors="ignore").merge(table, "left", key)
    return fields.set_axis(ids)
