"""The Broad Institute's GCT (expression) and CLS (classes)."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.grid import Columns, TextGrid
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import MISSING, numbered
from eigenvote.io.text import open_text

CLS_FIELD = "label"
NO_ENTRY = (*MISSING, "-666")


def is_gct(source: Source) -> bool:
    return bool(re.match(r'"?#1\.[23]\b', source.start))


def is_cls(start: str) -> bool:
    return bool(re.match(r"\s*\d+\s+\d+\s+1\s+#", start))


def read_gct(source: Source) -> Stored:
    """The second line counts the features and samples and, in 1.3, the fields of each."""
    path = source.path
    sizes = [
        int(size) for size in re.findall(r"\d{1,12}", source.start.partition("\n")[2].partition("\n")[0])
    ]
    is_old = "#1.2" in source.start[:5]
    if len(sizes) < (2 if is_old else 4):
        raise InputError(
            f"The second line of {path} must count its features, samples and fields. Correct it."
        )
    features, samples, feature_fields, sample_fields = (*sizes[:2], 1, 0) if is_old else sizes[:4]
    grid = TextGrid(path, skip=2, fewest=sample_fields + 12)
    names = grid.rows[0] if grid.rows else []
    first = 1 + feature_fields
    found = len(list(filter(None, names[first:])))
    described = grid.rows[1 : 1 + sample_fields]
    if found == samples > 0 and all(len(row) >= first + samples for row in described):
        body = grid.read(Columns(1 + sample_fields, names, range(first), range(first, first + samples)))
        table = body.by(body.text.columns[0])
        if table.values.shape[1] == features:
            fields = pd.DataFrame([row[first : first + samples] for row in described], dtype="str").T
            fields = fields.set_axis(numbered([row[0] for row in described]), axis=1)
            return replace(table, samples=fields.mask(fields.isin(NO_ENTRY)))
    raise InputError(
        f"{path} does not have {features} features and {samples} samples: its size is not what its second "
        "line says. Copy it again if it is cut off, or correct that line."
    )


def read_cls(path: Path, samples: pd.Index) -> tuple[pd.DataFrame, list[str]]:
    """The class of each of `samples`, which CLS gives by position, and a warning where tools differ."""
    with open_text(path) as stream:
        lines = [line.replace("#", " ", 1).split() for line in stream if line.strip()]
    names, marks = [*lines, []][1], [mark for line in lines[2:] for mark in line]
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
    warnings = []
    if not set(used) <= set(names) and used != numbers[: len(used)]:
        taken = ", ".join(f"{mark} as {classes[mark]} ({marks.count(mark)} samples)" for mark in sorted(used))
        warnings.append(
            f"The marks in {path} do not run from 0, so they were read thus: {taken}. GenePattern counts the "
            "names from 0, and GSEA gives the first name to the first mark. Write names for marks to be sure."
        )
    return pd.DataFrame({CLS_FIELD: [classes[mark] for mark in marks]}, samples, dtype="str"), warnings
