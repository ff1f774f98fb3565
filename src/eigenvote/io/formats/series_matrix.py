"""GEO's series matrix, and sample metadata as GEO keeps them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.faults import ChoiceError, cut_off
from eigenvote.io.grid import Columns, TextGrid
from eigenvote.io.layout import split_rows
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.tables import MISSING
from eigenvote.io.text import open_text

BEGIN = "!series_matrix_table_begin"
END = "!series_matrix_table_end"


def is_series_matrix(start: str) -> bool:
    return start.lstrip('"\n').startswith(("!Series_", "!Sample_", BEGIN))


def read_series_matrix(source: Source) -> Stored:
    samples, lines = _read_header(source.path)
    if lacks_values(samples):
        raise no_values(source.path)
    grid = TextGrid(source.path, skip=lines, end=END)
    header = next((at for at, row in enumerate(grid.rows) if any(row)), None)
    if header is None:
        raise cut_off(source.path)
    names = grid.rows[header]
    numeric = [at for at in range(1, len(names)) if names[at]]
    stored = grid.read(Columns(header + 1, names, [0], numeric)).by(names[0])
    return replace(stored, samples=samples.reindex(stored.values.index))


def read_series_samples(path: Path) -> pd.DataFrame:
    """The metadata by sample, which a series without values has too."""
    return _read_header(path)[0]


def lacks_values(samples: pd.DataFrame) -> bool:
    return "data_row_count" in samples and bool((samples["data_row_count"] == "0").all())


def no_values(path: Path) -> InputError:
    return ChoiceError(
        f"{path} describes its samples but its table is empty, as is usual for RNA-Seq. Give the accession "
        "with `geo_file: counts` to use NCBI's counts, or give a file of counts as `expression` and "
        "this file as `samples`."
    )


def _read_header(path: Path) -> tuple[pd.DataFrame, int]:
    """The metadata by sample, and the number of lines up to the table."""
    entries: list[str] = []
    with open_text(path) as stream:
        for count, line in enumerate(stream, 1):  # noqa: B007
            if line.lstrip('"').startswith(BEGIN):
                break
            if line.lstrip('"').startswith("!"):
                entries.append(line.rstrip("\n"))
            elif entries:
                # A line end that a submitter left inside a value.
                entries[-1] += " " + line.rstrip("\n")
        else:
            raise cut_off(path)
    by_column: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        key, *cells = _cells(entry, path)
        if key.startswith("!Sample_"):
            for column, cell in enumerate(cells):
                by_column[column][key.removeprefix("!Sample_")].append(cell)
    records = {each["geo_accession"][0]: each for each in by_column.values() if any(each["geo_accession"])}
    if not records:
        raise InputError(f"{path} has no line !Sample_geo_accession. Download it again.")
    return sample_frame(records), count


def _cells(entry: str, path: Path) -> list[str]:
    """GEO does not escape the quotes within a value. A spreadsheet that saved the file as CSV does."""
    if resaved := re.match(r'"?!\w+"?([,;])', entry):
        return split_rows([entry], resaved[1], str(path))[0]
    return [cell.strip().strip('"').strip() for cell in entry.split("\t")]


def sample_frame(records: Mapping[str, Mapping[str, list[str]]]) -> pd.DataFrame:
    """One column for each attribute, and one for each key among the characteristics, wherever it stands.

    The keys of a second channel end in `_ch2`.
    """
    spellings: dict[str, str] = {}
    rows = []
    for record in records.values():
        fields = {key: [cell for cell in cells if cell] for key, cells in record.items()}
        for channel, suffix in (("characteristics_ch1", ""), ("characteristics_ch2", "_ch2")):
            for cell in record.get(channel, ()):
                key, colon, value = (part.strip() for part in cell.partition(":"))
                if colon:
                    key = spellings.setdefault(key.lower(), key) + suffix
                    fields.setdefault(f"{key}_ch1" if key in record else key, []).append(value)
        rows.append({key: "; ".join(cells) for key, cells in fields.items()})
    frame = pd.DataFrame(rows, index=pd.Index(list(records), dtype="str"), dtype="str")
    return frame.mask(frame.isin(MISSING))
