"""Reading a simulated series matrix of GSE15061's size, against GEOquery, and the memory of `check`."""

import gzip
import math
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
from harness import RSCRIPT, SCRATCH, Row, run_process
from pyarrow import csv

PROBES = 54_675
SAMPLES = 870
OURS = """
import sys, time
from eigenvote import read_expression
start = time.perf_counter()
values = read_expression(sys.argv[1])
print(time.perf_counter() - start, *values.shape[::-1], values.to_numpy().sum())
"""


def series_matrix(samples: int) -> Path:
    path = SCRATCH / f"GSE{samples}_series_matrix.txt.gz"
    if path.exists():
        return path
    ids = "\t".join(f'"GSM{number}"' for number in range(1, samples + 1))
    states = "\t".join(f'"disease state: {("AML", "MDS")[number % 2]}"' for number in range(samples))
    platforms = "\t".join(['"GPL570"'] * samples)
    header = (
        f'!Series_title\t"Simulated"\n!Series_geo_accession\t"GSE{samples}"\n\n!Sample_title\t{ids}\n'
        f"!Sample_geo_accession\t{ids}\n!Sample_characteristics_ch1\t{states}\n!Sample_platform_id\t{platforms}\n"
        f'!series_matrix_table_begin\n"ID_REF"\t{ids}\n'
    )
    values = np.random.default_rng(1).normal(8, 2, (samples, PROBES)).round(5)
    columns = [pa.array([f"{number}_at" for number in range(PROBES)]), *map(pa.array, values)]
    table = pa.table(columns, names=[str(number) for number in range(len(columns))])
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with gzip.open(scratch := path.with_suffix(".part"), "wb", compresslevel=4) as stream:
        stream.write(header.encode())
        csv.write_csv(table, stream, csv.WriteOptions(include_header=False, delimiter="\t"))
        stream.write(b"!series_matrix_table_end\n")
    return scratch.replace(path)


def measure() -> list[Row]:
    rows = []
    for samples in (SAMPLES // 10, SAMPLES):
        path = series_matrix(samples)
        ours = run_process([sys.executable, "-c", OURS, path])
        peer = run_process([RSCRIPT, Path(__file__).with_suffix(".R"), path])
        (seconds, *found), (peer_seconds, *expected) = (
            map(float, run.output.split()[-4:]) for run in (ours, peer)
        )
        if not all(math.isclose(*pair, rel_tol=1e-6) for pair in zip(found, expected, strict=True)):
            raise RuntimeError(f"Shape and sum differ: {found} against GEOquery's {expected}")
        note = f"simulated; the matrix itself takes {8 * PROBES * samples / 1e9:.2f} GB"
        work = f"Read a series matrix, {PROBES:,} x {samples}"
        rows.append(Row(work, seconds, "GEOquery", peer_seconds, ours.gigabytes, peer.gigabytes, note))
    return rows


def large_study(samples: int, genes: int) -> Path:
    """Simulated counts, which must be transformed and filtered, with a tenth of the samples filtered out."""
    folder = SCRATCH / f"counts_{samples}x{genes}"
    if not (study := folder / "study.yaml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        names, draws = [f"S{number}" for number in range(samples)], np.random.default_rng(1)
        with (folder / "counts.tsv").open("w") as file:
            file.write("\t".join(["gene", *names]) + "\n")
            for gene, level in enumerate(draws.lognormal(3, 2.5, genes)):
                counts = (level * draws.lognormal(0, 0.5, samples)).astype(int).tolist()
                file.write("\t".join([f"G{gene}", *map(str, counts)]) + "\n")
        rows = (f"{name}\t{'ab'[n % 2]}\t{'yes' if n % 10 else 'no'}\n" for n, name in enumerate(names))
        (folder / "samples.tsv").write_text("sample\tlabel\tusable\n" + "".join(rows))
        study.write_text(
            "name: large\npositive: a\n"
            "train: {expression: counts.tsv, samples: samples.tsv, label: label, filter: {usable: 'yes'}}\n"
        )
    return study


def checking(samples: int = 10_000, genes: int = 10_000) -> list[Row]:
    study = large_study(samples, genes)
    command = [sys.executable, "-c", "from eigenvote.cli.main import main; main()", "check", study]
    done = run_process(command, folder=study.parent)
    note = f"simulated counts; the matrix itself takes {8 * samples * genes / 1e9:.2f} GB"
    return [
        Row(f"`eigenvote check`, {genes:,} x {samples:,}", done.seconds, gigabytes=done.gigabytes, note=note)
    ]
