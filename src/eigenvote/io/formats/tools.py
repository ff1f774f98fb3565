"""What RNA-Seq tools write. Most give a file for each sample, which its headings identify."""

import re
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from eigenvote.io import layout
from eigenvote.io.formats.columns import find_columns
from eigenvote.io.grid import Columns
from eigenvote.io.headings import ANNOTATION, is_id_heading, measure_scale
from eigenvote.io.id_columns import has_few_values
from eigenvote.io.numbers import NO_VALUE, is_number
from eigenvote.io.sample_names import sample_name, sample_names
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored
from eigenvote.io.words import find_word

# HTSeq's and STAR's tallies of the reads that they gave to no gene.
TALLY = (
    "(__|X__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    "|N_(unmapped|multimapping|noFeature|ambiguous)"
)
COORDINATES = ("Chr", "Start", "End", "Strand", "Length")
STRANDS = ("unstranded", "stranded_first", "stranded_second")
ASSEMBLED = r"(STRG|CUFF)\.[\d.]+"


@dataclass(frozen=True)
class Tool:
    ids: str
    measures: tuple[str, ...]
    """The first is read, unless `member` names another."""
    marks: tuple[str, ...] = ()
    """Further headings that the file always has."""
    symbols: str = ""
    transcripts: str = ""
    """A pattern for the names of the files that list transcripts."""
    assembles: bool = False
    """Such a tool numbers new genes anew in each sample, and may list a gene once for each of its loci."""

    def header(self, source: Source) -> int | None:
        return source.grid.find_row(self.ids, self.measures[0], *self.marks)

    def wrote(self, source: Source) -> bool:
        return self.header(source) is not None

    def lists_transcripts(self, file: Path) -> bool:
        return bool(self.transcripts and re.match(self.transcripts, file.name))

    def read(self, source: Source) -> Stored:
        header = self.header(source) or 0
        names = source.grid.header(header, self.ids, self.symbols, *self.measures)
        offered = [measure for measure in self.measures if measure in names]
        measure = find_word(source.measure or offered[0], offered, setting="member", among="the measures")
        text = [names.index(heading) for heading in (self.ids, self.symbols) if heading in names and heading]
        body = source.grid.read(Columns(header + 1, names, text, [names.index(measure)]))
        table = without_tallies(body.by(self.ids)).named([sample_name(source.path.absolute())])
        # GENCODE lists the genes that X shares with Y again, with no reads.
        symbols = table.features.reindex(columns=[self.symbols]).astype("str").set_axis(["gene_name"], axis=1)
        symbols = symbols.mask((symbols == "-") | table.values.columns.str.endswith("_PAR_Y")[:, None])
        table = replace(
            table,
            features=symbols,
            scale="counts" if measure in STRANDS else measure_scale(measure),
            holds_transcripts=self.lists_transcripts(source.path),
        ).leaving_out(f"measures other than {measure}", [each for each in offered if each != measure])
        return _by_reference_gene(table) if self.assembles else table


ANY_FILE = "."
SALMON = Tool("Name", ("TPM", "NumReads"), ("NumReads",), transcripts=r"(?!.*genes\.sf)")
KALLISTO = Tool("target_id", ("tpm", "est_counts"), ("est_counts",), transcripts=ANY_FILE)
RSEM_MEASURES = ("TPM", "FPKM", "expected_count")
RSEM_ISOFORMS = Tool("transcript_id", RSEM_MEASURES, ("expected_count",), transcripts=ANY_FILE)
RSEM_GENES = Tool("gene_id", RSEM_MEASURES, ("expected_count",))
GDC = Tool(
    "gene_id",
    ("tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded", *STRANDS),
    ("unstranded",),
    "gene_name",
)
STRINGTIE = Tool("Gene ID", ("TPM", "FPKM", "Coverage"), ("Coverage",), "Gene Name", assembles=True)
BALLGOWN = Tool("t_name", ("FPKM", "cov"), ("t_id",), transcripts=ANY_FILE, assembles=True)
CUFFLINKS = Tool(
    "tracking_id", ("FPKM",), ("FPKM_status",), "gene_short_name", transcripts=".*isoforms", assembles=True
)
TOOLS = (GDC, SALMON, KALLISTO, RSEM_GENES, RSEM_ISOFORMS, STRINGTIE, BALLGOWN, CUFFLINKS)


def without_tallies(table: Stored) -> Stored:
    return table.without_features(table.values.columns.str.fullmatch(TALLY), "tallies of other reads")


def _by_reference_gene(table: Stored) -> Stored:
    ids = table.values.columns
    # An assembled gene is of use only through the reference gene that it was matched with.
    symbols = table.features["gene_name"].to_numpy()
    assembled = ids.str.fullmatch(ASSEMBLED)
    named = pd.Index(np.where(assembled & pd.notna(symbols), symbols, ids), dtype="str", name=ids.name)
    table = replace(table, values=table.values.set_axis(named, axis=1))
    if (novel := assembled & pd.isna(symbols)).any():
        table = replace(table.keeping(features=~novel), left_out=(*table.left_out, "genes of no reference"))
    ids = table.values.columns
    summed = table.values.T.groupby(level=0, sort=False).sum(min_count=1).T
    return replace(table, values=summed, features=table.features[~ids.duplicated()])


def _star_start(source: Source) -> int | None:
    start = source.grid.find_row("N_unmapped")
    # Under a header, three columns are three samples.
    if start is None or any(layout.filled(row) > 2 for row in source.grid.rows[:start]):
        return None
    return start if layout.filled(source.grid.rows[start]) == 1 + len(STRANDS) else None


def is_star(source: Source) -> bool:
    return _star_start(source) is not None


def read_star(source: Source) -> Stored:
    """The unstranded counts hold for every kind of library."""
    measure = find_word(source.measure or STRANDS[0], STRANDS, setting="member", among="STAR's counts")
    columns = Columns(_star_start(source) or 0, ["gene", *STRANDS], [0], [1 + STRANDS.index(measure)])
    return _counts_of_one(source, columns).leaving_out(
        "other counts", [each for each in STRANDS if each != measure]
    )


def _headless_start(source: Source) -> tuple[int, int] | None:
    """Where a table of ids and one column of values starts, and its width, if it has no header."""
    start, row = layout.find_start(source.grid.rows, source.grid.name)
    row = row[: max(at for at, cell in enumerate(row) if cell) + 1]
    is_values = (
        len(row) > 1
        and row[0]
        and (is_number(row[-1]) or row[-1] in NO_VALUE)
        and not any(map(is_number, row[1:-1]))
    )
    # Under a heading of its own, a numeric name may follow those of other samples.
    body = source.grid.sample_rows(start + 1, len(row))[:5]
    if (
        is_values
        and not is_id_heading(row[0])
        and not any(is_number(cell) for each in body for cell in each[1 : len(row) - 1])
    ):
        return start, len(row)
    return None


def is_headless(source: Source) -> bool:
    return _headless_start(source) is not None


def read_headless(source: Source) -> Stored:
    start, width = _headless_start(source) or (0, 2)
    names = ["gene", *["gene_name"] * (width - 2), "value"]
    return _counts_of_one(source, Columns(start, names, range(width - 1), [width - 1]))


def _counts_of_one(source: Source, columns: Columns) -> Stored:
    whole = source.grid.read(columns).by("gene")
    labels = [heading for heading, cells in whole.features.items() if has_few_values(cells)]
    whole = replace(whole, features=whole.features.drop(columns=labels))
    table = without_tallies(whole).named([sample_name(source.path.absolute())])
    return replace(table, scale="counts" if table.left_out != whole.left_out else None)


def is_feature_counts(source: Source) -> bool:
    return source.grid.find_row("Geneid", *COORDINATES) is not None


def read_feature_counts(source: Source) -> Stored:
    header = source.grid.find_row("Geneid", *COORDINATES) or 0
    names = source.grid.header(header, "Geneid", *COORDINATES)
    table = without_tallies(source.grid.read(find_columns(source.grid, header, names)[0]).by("Geneid"))
    headings = table.values.index
    files = [PurePosixPath(heading.replace("\\", "/")) for heading in headings]
    are_files = headings.str.contains(r"(?i)\.(?:bam|sam|cram)$").all()
    return replace(table.named(sample_names(files) if are_files else headings), scale="counts").leaving_out(
        "columns of annotation", [each for each in table.features if ANNOTATION.fullmatch(each)]
    )
