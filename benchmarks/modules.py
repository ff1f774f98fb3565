"""Soft power and modules, beside R's WGCNA and, at genome scale, beside the bare overlap product.

Each side runs in a process of its own, for its peak memory, and times the work without reading the input.
"""

import sys
import time
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, RSCRIPT, SCRATCH, Finished, Row, best_seconds, run_process
lazy from sklearn.metrics import adjusted_rand_score

from eigenvote.modules.detection import find_modules

THREADS = 2
VALUES, OUR_LABELS, R_LABELS = (SCRATCH / f"modules.{kind}" for kind in ("values", "ours", "r"))


def measure() -> list[Row]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return [*beside_wgcna(), genome_scale()]


def beside_wgcna() -> list[Row]:
    expression = pd.read_csv(DATA / "chiaretti_all" / "expression.tsv.gz", sep="\t", index_col=0)
    probes = pd.read_csv(DATA / "reference" / "wgcna_all9166_modules.tsv", sep="\t")["probe"]
    complete = expression.loc[probes].to_numpy()
    gapped = np.where(np.random.default_rng(1).random(complete.shape) < 0.05, np.nan, complete)
    rows = []
    for work, values, correlation in (
        ("Power and modules, 9,166 probes x 128 samples", complete, "pearson"),
        ("The same with 5% missing values", gapped, "pearson"),
        ("The same with bicor", complete, "bicor"),
    ):
        values.tofile(VALUES)
        arguments = [VALUES, values.shape[1], correlation]
        ours = run_process([sys.executable, __file__, *arguments, OUR_LABELS])
        peer = run_process([RSCRIPT, Path(__file__).with_suffix(".R"), *arguments, R_LABELS])
        agreement = adjusted_rand_score(np.loadtxt(OUR_LABELS), np.loadtxt(R_LABELS))
        seconds, peer_seconds = (float(side.output.split()[-1]) for side in (ours, peer))
        note = f"adjusted Rand index {agreement:.4f}"
        rows.append(Row(work, seconds, "R WGCNA", peer_seconds, ours.gigabytes, peer.gigabytes, note))
    return rows


def genome_scale(genes: int = 30_000, samples: int = 500, planted: int = 60) -> Row:
    ours = _on_simulated_genes(genes, samples, planted=planted)
    # In bands, because threaded OpenBLAS crashes on one symmetric product of this size. The work is the same.
    bands = np.array_split(np.random.default_rng(1).random((genes, genes), np.float32), 6)
    return Row(
        f"Power and modules, {genes:,} simulated genes x {samples} samples",
        float(ours.output),
        "bare symmetric float32 product",
        best_seconds(
            lambda: [left @ right.T for left, right in combinations_with_replacement(bands, 2)], repeats=1
        ),
        ours.gigabytes,
        note=f"{np.loadtxt(OUR_LABELS).max():.0f} modules found, {planted} planted",
    )


def largest() -> list[Row]:
    """The most genes that `find_modules` takes by default."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    ours = _on_simulated_genes(50_000, 200, planted=60)
    return [
        Row(
            "Power and modules, 50,000 simulated genes x 200 samples",
            float(ours.output),
            gigabytes=ours.gigabytes,
        )
    ]


def _on_simulated_genes(genes: int, samples: int, *, planted: int) -> Finished:
    random = np.random.default_rng(1)
    sizes = 1 / np.arange(3, planted + 3)
    factors = random.normal(size=(planted, samples))[random.choice(planted, genes, p=sizes / sizes.sum())]
    loadings = random.uniform(-2, 2, (genes, 1)) * (random.random((genes, 1)) < 0.6)
    (loadings * factors + random.normal(size=factors.shape)).tofile(VALUES)
    return run_process([sys.executable, __file__, VALUES, samples, "pearson", OUR_LABELS])


def _run_ours(values: str, samples: str, correlation: str, labels: str) -> None:
    x = pd.DataFrame(np.fromfile(values).reshape(-1, int(samples)).T)
    start = time.perf_counter()
    modules = find_modules(x, threads=THREADS, correlation=correlation)
    print(time.perf_counter() - start)
    np.savetxt(labels, modules.labels, "%d")


if __name__ == "__main__":
    _run_ours(*sys.argv[1:])
