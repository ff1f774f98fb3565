"""Illumina's BeadStudio and GenomeStudio exports, and the non-normalised tables that GEO makes of them."""

import re
from dataclasses import replace

from eigenvote.io.grid import Columns, TextGrid
from eigenvote.io.identifiers import column_kind
from eigenvote.io.layout import Row
from eigenvote.io.sample_names import sample_name
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored

# `A01.AVG_Signal` in later versions, `AVG_Signal-A01` in the first.
SIGNAL = re.compile(r"[ ._:-]?AVG[ ._]Signal[ ._:-]?", re.IGNORECASE)
DETECTION = re.compile(r"(.*[ ._:-])?Detection([ ._-]?P[ ._-]?val(ue)?)?([ ._:-].*)?", re.IGNORECASE)
ID_HEADINGS = ("probe_id", "id_ref", "probeid", "targetid")


def _signals(row: Row) -> list[int]:
    """The columns named as signals, or else those that each stand before a bare detection p-value."""
    if named := [at for at, cell in enumerate(row) if SIGNAL.search(cell)]:
        return named
    bare = r"(?i)Detection[ ._-]?P[ ._-]?val(ue)?([ ._]*\d+)?"
    before = [at - 1 for at, cell in enumerate(row) if re.fullmatch(bare, cell)]
    is_paired = len(before) > 1 and before == list(range(before[0], before[-1] + 1, 2)) and before[0] > 0
    return before if is_paired else []


def _header(source: Source) -> int | None:
    rows = enumerate(source.grid.rows[:30])
    return next(
        (at for at, row in rows if len(row) > 1 and not row[0].startswith("#") and _signals(row)), None
    )


def is_beadstudio(source: Source) -> bool:
    return _header(source) is not None


def read_beadstudio(source: Source) -> Stored:
    header = _header(source) or 0

    grid = source.grid
    names = grid.header(header)
    signals = _signals(names)
    lower = [name.lower() for name in names]
    ids = next((lower.index(heading) for heading in ID_HEADINGS if heading in lower), 0)
    genes = [at for at, name in enumerate(names) if column_kind(name) and at != ids]
    if not genes and "targetid" in lower and lower[ids] != "targetid":
        genes = [lower.index("targetid")]
        names = ["symbol" if at in genes else name for at, name in enumerate(names)]
    # A final report goes on with sections such as [Control Probe Profile].
    if sections := [at for at, row in enumerate(grid.rows[:header]) if row and row[0].startswith("[")]:
        grid = TextGrid(source.path, skip=sections[-1] + 1, end="[", optional=True)
        header -= sections[-1] + 1
    table = grid.read(Columns(header + 1, names, [ids, *genes], signals)).by(names[ids])
    samples = [SIGNAL.sub("", names[at]) or sample_name(source.path.absolute()) for at in signals]
    companions = [name for name in names if DETECTION.fullmatch(name)]
    what = "detection p-values" if companions else "columns other than the signals"
    has_others = len(names) > 1 + len(genes) + len(signals)
    return replace(table.named(samples), left_out=(*table.left_out, *[what] * has_others))
