"""The Broad Institute's GCT (expression) and CLS (classes)."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.formats.matrix import read_text_matrix
from eigenvote.io.formats.stored import Stored
from eigenvote.io.text import open_text

CLS_FIELD = "label"


def is_gct(start: str) -> bool:
    return bool(re.match(r'"?#1\.[23]\b', start))


def is_cls(start: str) -> bool:
    return bool(re.match(r"\s*\d+\s+\d+\s+1\s+#", start))


def read_gct(path: Path) -> Stored:
    with open_text(path) as stream:
        stream.readline()
        sizes = [int(size) for size in re.findall(r"\d+", stream.readline())]
        if any(sizes[3:]):
            raise InputError(f"{path} has rows of sample metadata. Save it as GCT 1.2, with a sample sheet.")
        stored = read_text_matrix(stream, str(path))
    samples, features = stored.values.shape
    if sizes[:2] != [features, samples]:
        raise InputError(
            f"{path} has {features} features and {samples} samples, which is not what its second line says. "
            "Copy it again if it is cut off, or correct that line."
        )
    return replace(stored, oriented=True)


def read_cls(path: Path, samples: pd.Index) -> pd.DataFrame:
    """The class of each of `samples`, which CLS gives by position."""
    with open_text(path) as stream:
        lines = [line.replace("#", " ", 1).split() for line in stream if line.strip()]
    names, marks = lines[1], [mark for line in lines[2:] for mark in line]
    if len(marks) != len(samples):
        raise InputError(f"{path} has {len(marks)} labels for {len(samples)} samples. Use the matching file.")
    used = list(dict.fromkeys(marks))
    numbers = [str(number) for number in range(len(names))]
    if set(used) <= set(names):
        classes = dict(zip(names, names, strict=True))
    elif set(used) <= set(numbers):
        classes = dict(zip(numbers, names, strict=True))
    elif len(used) == len(names):
        classes = dict(zip(used, names, strict=True))
    else:
        raise InputError(f"{path} names {len(names)} classes and uses {len(used)}. Correct its second line.")
    return pd.DataFrame({CLS_FIELD: [classes[mark] for mark in marks]}, samples, dtype="str")
