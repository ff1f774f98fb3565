"""The interaction files that STRING, BioGRID and HINT publish. Some are over a gigabyte, so they stream."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pandas as pd

from eigenvote.errors import InputError, listing
from eigenvote.io.faults import cut_off
from eigenvote.io.text import ENCODING, open_text

CHUNK_ROWS = 200_000


@dataclass(frozen=True)
class Layout:
    """Headings, in which {} stands for each of the two `sides`."""

    genes: tuple[str, ...]
    """One for each kind of id on offer, symbols first."""
    sides: str = "AB"
    organism: str = ""
    score_scale: int = 0
    """What `combined_score` runs up to, where there is one."""

    def both(self, heading: str) -> list[str]:
        return [heading.format(side) for side in self.sides]

    @property
    def headings(self) -> set[str]:
        paired = {name for heading in (*self.genes, self.organism) if heading for name in self.both(heading)}
        return paired | ({"combined_score"} if self.score_scale else set())


BIOGRID_IDS = "Official Symbol Interactor {}", "Entrez Gene Interactor {}", "Systematic Name Interactor {}"
STRING_LINKS = Layout(("protein{}",), sides="12", score_scale=1000)
BIOGRID_MITAB = Layout(("Alt IDs Interactor {}", "ID Interactor {}"), organism="Taxid Interactor {}")
LAYOUTS = (
    STRING_LINKS,
    Layout(("node{}", "node{}_string_id"), sides="12", score_scale=1),  # Exported from STRING's site
    Layout(BIOGRID_IDS, organism="Organism ID Interactor {}"),  # TAB 3
    Layout(BIOGRID_IDS, organism="Organism Interactor {}"),  # TAB 2
    BIOGRID_MITAB,
    Layout(("Gene_{}", "Uniprot_{}")),  # HINT
)


def find_layout(headings: Iterable[str]) -> Layout | None:
    present = set(headings)
    return next((layout for layout in LAYOUTS if layout.headings <= present), None)


@contextmanager
def open_download(path: Path) -> Iterator[IO[str]]:
    """BioGRID's are zipped, some with a file for each organism. Of those, the human one is read."""
    if path.suffix.lower() != ".zip":
        with open_text(path) as stream:
            yield stream
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
            chosen = [name for name in members if "Homo_sapiens" in name] or members
            if len(chosen) != 1:
                raise InputError(
                    f"{path} holds {len(members)} files ({listing(members)}). Unpack the one to use."
                )
            yield io.TextIOWrapper(archive.open(chosen[0]), ENCODING, errors="replace")
    except zipfile.BadZipFile:
        raise cut_off(path) from None


def read_headings(stream: IO[str]) -> tuple[list[str], str]:
    """The first line's headings, and its delimiter: a tab, or the space of STRING's links."""
    line = stream.readline(10_000).lstrip("#").rstrip("\n")
    delimiter = "\t" if "\t" in line else " "
    return line.split(delimiter), delimiter


def read_chunks(
    stream: IO[str], headings: list[str], delimiter: str, wanted: set[str]
) -> Iterator[pd.DataFrame]:
    try:
        yield from pd.read_csv(
            stream,
            sep=delimiter,
            names=headings,
            usecols=list(wanted),
            index_col=False,
            dtype="str",
            quoting=csv.QUOTE_NONE,
            keep_default_na=False,
            na_values=["", "-"],
            chunksize=CHUNK_ROWS,
        )
    except ValueError as error:
        raise InputError(f"The file does not fit its headings ({error}). Download it again.") from None


def confident(chunk: pd.DataFrame, layout: Layout, min_score: float, path: Path) -> pd.DataFrame:
    if not layout.score_scale:
        return chunk
    try:
        scores = chunk["combined_score"].str.replace(",", ".").astype("float64[pyarrow]").astype(float)
    except ValueError:
        raise InputError(f"{path} has a combined_score that is not a number. Download it again.") from None
    return chunk[scores / layout.score_scale >= min_score]


def one_organism(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Edges within the commonest organism: a virus's or a yeast's gene may bear a human gene's symbol."""
    if not layout.organism or table.empty:
        return table
    organisms = table[layout.both(layout.organism)]
    return table[organisms.isin(organisms.iloc[:, 0].mode().tolist()[:1]).all(axis=1)]


def string_names(links: Path, info: Path | None) -> pd.Series:
    """Protein id to gene symbol, from STRING's info file: the one given, or else the one beside the links."""
    taxon = links.name.partition("protein.")[0]
    beside = (path for path in sorted(links.parent.glob("*protein.info*")) if path.name.startswith(taxon))
    if not (info := info or next(beside, None)):
        raise InputError(
            f"{links} names proteins by STRING's ids. Download STRING's protein.info file for the same "
            "organism and version, and put it in the same folder under its own name."
        )
    with open_text(info) as stream:
        headings, delimiter = read_headings(stream)
        if "preferred_name" not in headings[1:]:
            raise InputError(f"{info} has no column preferred_name. Give STRING's protein.info file.")
        table = pd.concat(read_chunks(stream, headings, delimiter, {headings[0], "preferred_name"}))
    return table.groupby(headings[0])["preferred_name"].first()
