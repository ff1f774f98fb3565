"""GEO's SOFT files: a series' family, a DataSet, a platform's table or its annotation.

GEOparse is given one entry at a time. Given the file, it would hold all of it and miss that it is cut off.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd
lazy from GEOparse.GEOparse import parse_columns, parse_metadata, parse_table_data

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import ChoiceError, cut_off, parsing
from eigenvote.io.formats.series_matrix import no_values, sample_frame
from eigenvote.io.grid import Columns, TextGrid
from eigenvote.io.identifiers import column_kind
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import MISSING
from eigenvote.io.text import open_text


def is_soft(start: str) -> bool:
    return start.lstrip().startswith("^")


def read_soft(source: Source) -> Stored:
    with parsing(source.path, "SOFT file"):
        if "^DATASET" in source.start:
            return _read_dataset(source.path)
        return _read_family(source.path, source.platform)


def read_platform(path: Path, *, also: str | None = None) -> pd.DataFrame:
    """The first platform's probes, its columns of genes, and the column `also`."""
    for kind, _, lines in _entries(path):
        if kind in ("PLATFORM", "ANNOTATION") and (table := _platform_table(lines, also)) is not None:
            return table
    raise InputError(f"{path} holds no platform table. Give a table of probes and genes as `annotation`.")


def choose_platform(available: list[str], chosen: str | None, name: str | Path) -> str:
    if chosen is None and len(available) == 1:
        return available[0]
    if chosen is None:
        raise ChoiceError(f"{name} has several platforms: {listing(available)}. Choose one with `platform`.")
    if chosen.upper() not in available:
        raise ChoiceError(f"{name} has no platform {chosen}. Set `platform` to one of: {listing(available)}.")
    return chosen.upper()


def _entries(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each entry's kind, accession and lines."""

    def whole(heading: str, lines: list[str]) -> tuple[str, str, list[str]]:
        marks = [line for line in lines if line.startswith("!") and "_table_" in line[:30]]
        if marks and "_table_begin" in marks[-1]:
            raise cut_off(path)
        kind, _, accession = heading[1:].partition("=")
        return kind.strip().upper(), accession.strip(), lines

    heading = ""
    lines: list[str] = []
    with open_text(path) as stream:
        for line in stream:
            if line.startswith("^"):
                yield whole(heading, lines)
                heading, lines = line, []
            lines.append(line)
    yield whole(heading, lines)


def _table_lines(lines: list[str]) -> list[str]:
    begins = (at for at, line in enumerate(lines) if line.startswith("!") and "_table_begin" in line)
    return [line for line in lines[next(begins, len(lines)) :] if line.strip() and line[0] != "!"]


def _platform_table(lines: list[str], also: str | None) -> pd.DataFrame | None:
    if not (rows := _table_lines(lines)):
        return None
    headings = rows[0].rstrip("\n").split("\t")
    # Descriptions hold stray quotes, ids must stay text, and most of the table is not needed.
    wanted = [at for at, heading in enumerate(headings) if not at or column_kind(heading)]
    return pd.read_csv(
        io.StringIO("".join(rows)),
        sep="\t",
        usecols=None if also or len(wanted) == 1 else wanted,
        dtype="str",
        index_col=False,
        quoting=csv.QUOTE_NONE,
        keep_default_na=False,
        na_values=MISSING,
    )


def _read_family(path: Path, platform: str | None) -> Stored:
    promised: list[str] = []
    annotations, records = {}, {}
    columns: dict[str, pd.Series] = {}
    for kind, accession, lines in _entries(path):
        if kind == "SERIES":
            series = parse_metadata(lines)
            promised = series.get("sample_id", [])
            if "platform_id" in series:
                platform = choose_platform(series["platform_id"], platform, path)
        elif kind == "PLATFORM" and platform in (None, accession):
            annotations[accession] = _platform_table(lines, None)
        elif kind == "SAMPLE":
            records[accession] = parse_metadata(line for line in lines if line[0] == "!")
            if platform in (None, *records[accession].get("platform_id", [])):
                table = parse_table_data(_table_lines(lines))
                if "VALUE" in table:
                    values = pd.to_numeric(table["VALUE"], errors="coerce").astype(float)
                    values.index = table.iloc[:, 0].astype("str")
                    values = values[~values.index.duplicated()]
                    # Samples nearly always list the same probes, which are then held once.
                    probes = next(iter(columns.values()), values).index
                    columns[accession] = values.set_axis(probes) if probes.equals(values.index) else values
    if not records and not promised:
        raise InputError(f"{path} holds no samples. If it is a platform's table, give it as `annotation`.")
    if set(promised) - set(records):
        raise cut_off(path)
    if not columns:
        raise no_values(path)
    samples = sample_frame({accession: records[accession] for accession in columns})
    if "platform_id" in samples:
        platform = choose_platform(samples["platform_id"].dropna().unique().tolist(), platform, path)
    matrix = pd.concat(columns, axis=1, sort=False).T
    if (annotation := annotations.get(platform or "")) is None:
        return Stored(matrix, samples)
    by_probe = annotation.drop_duplicates(annotation.columns[0]).set_index(annotation.columns[0])
    return Stored(matrix, samples, by_probe.reindex(matrix.columns))


def _read_dataset(path: Path) -> Stored:
    header: list[str] = []
    with open_text(path) as stream:
        while not (line := stream.readline()).startswith("!dataset_table_begin"):
            if not line:
                raise cut_off(path)
            header.append(line)
    grid = TextGrid(path, skip=len(header) + 1, end="!dataset_table_end")
    names = grid.rows[0]
    # The full form of a DataSet has annotation after the samples, some of it in numbers.
    numeric = [at for at, name in enumerate(names) if name.startswith("GSM")]
    text = [at for at, name in enumerate(names) if at < numeric[0] or column_kind(name)]
    stored = grid.read(Columns(1, names, text, numeric)).by(names[0])
    values = stored.values
    samples = parse_columns(header).groupby(level=0).first().reindex(values.index)
    subsets = parse_metadata(line for line in header if line.startswith("!subset_"))
    for kind, value, members in zip(
        *(subsets.get(key, []) for key in ("type", "description", "sample_id")), strict=True
    ):
        samples.loc[samples.index.isin(members.split(",")), kind] = value
    features = stored.features.rename(columns={"IDENTIFIER": "symbol"})
    return replace(stored, samples=samples.astype("str"), features=features)
