"""A folder with a file for each sample, as a tool or a download leaves it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatch
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import ChoiceError
from eigenvote.io.formats.format import Format
from eigenvote.io.formats.tools import TOOLS
from eigenvote.io.sample_names import sample_names
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import numbered

NO_SAMPLE = re.compile(
    r"[.~]|readme|licen[sc]e|manifest|filelist|md5|annotations\.txt|.*\.(summary|log|md|json|parcel)$|.*\bLog\.",
    re.IGNORECASE,
)


def read_folder(source: Source, identify: Callable[[Source], Format]) -> Stored:
    """A tool's files, however deep they lie, or else the files nearest the top. `member` may be a pattern."""
    files = _files(source)
    if matching := [file for file in files if source.member and fnmatch(file.name, source.member)]:
        files, source = matching, replace(source, member=None)
    chosen = _choose(files, source, identify)
    if len(chosen) == 1:
        ((file, format),) = chosen.items()
        return format.read(replace(source, path=file))
    parts = (format.read(replace(source, path=file, samples_in="columns")) for file, format in chosen.items())
    table = _join(list(chosen), parts)
    table = table.named(sample_names([file.relative_to(source.path) for file in chosen]))
    table = replace(table, format=f"{table.format}, a file for each sample", samples_in=None)
    return table.leaving_out("other files", [file.name for file in files if file not in chosen])


def _files(source: Source) -> list[Path]:
    besides = {path.resolve() for path in source.besides}
    return sorted(
        file
        for file in source.path.rglob("*", recurse_symlinks=True)
        if file.is_file()
        and file.resolve() not in besides
        and not any(map(NO_SAMPLE.match, file.relative_to(source.path).parts))
    )


def _choose(files: list[Path], source: Source, identify: Callable[[Source], Format]) -> dict[Path, Format]:
    """The samples' files, each with its format."""
    formats, faults = {}, {}
    for file in files:
        try:
            formats[file] = identify(replace(source, path=file))
        except InputError as error:
            faults[file] = error

    def standing(file: Path) -> tuple[int, ...]:
        if not (tool := formats[file].tool):
            return 1, len(file.parts)
        is_other_level = tool.lists_transcripts(file) != source.wants_transcripts
        return 0, is_other_level, TOOLS.index(tool)

    if not formats:
        raise next(iter(faults.values()), InputError(f"{source.path} holds no file for each sample."))
    best = min(map(standing, formats))
    chosen = {file: format for file, format in formats.items() if standing(file) == best}
    # A sample whose file is damaged must not pass for a file of another kind.
    endings = {(_ending(file), len(file.parts)) for file in chosen}
    names = {file.name for file in chosen}
    if odd := [file for file in formats if file not in chosen and file.name in names]:
        faults[odd[0]] = InputError(
            f"{odd[0]} is not laid out as the other files of its name. Copy it again."
        )
    for file, fault in faults.items():
        if (_ending(file), len(file.parts)) in endings:
            raise fault
    return chosen


def _ending(file: Path) -> str:
    return file.name.partition(".")[2]


def _join(files: list[Path], parts: Iterator[Stored]) -> Stored:
    """One sample from each file. All must have been quantified against the same features."""
    first = next(parts)
    features = first.values.columns
    matrix = np.empty((len(files), len(features)))
    for row, (file, part) in enumerate(zip(files, chain([first], parts), strict=True)):
        if len(part.values) != 1:
            raise ChoiceError(
                f"{file} holds {len(part.values)} samples, but a folder must have one in each file. Give the "
                "file itself, or set `member` to the name of the files to read, such as `*.counts.txt`."
            )
        own = part.values.columns
        if own.equals(features):
            matrix[row] = part.values.to_numpy()[0]
        elif (odd := numbered(features).symmetric_difference(numbered(own))).empty:
            matrix[row] = part.values.to_numpy()[0, numbered(own).get_indexer(numbered(features))]
        else:
            raise ChoiceError(
                f"{file} and {files[0]} list different features ({listing(odd)}). Quantify all against one "
                "reference, or set `member` to the name of the files to read, such as `*.counts.txt`."
            )
    return replace(first, values=pd.DataFrame(matrix, columns=features, copy=False), samples=pd.DataFrame())
