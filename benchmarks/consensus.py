"""Consensus modules of real cohorts beside R's WGCNA, and thinned networks beside exact ones."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, RSCRIPT, SCRATCH, Row, best_seconds, run_process
from sklearn.metrics import adjusted_rand_score

from eigenvote import find_modules

THREADS, POWER = 2, 6
PAIRS = {"glioma_grade": ("freije", "phillips"), "breast_survival": ("scanb", "gse3143")}
CONSENSUS_GENES, THINNED_GENES = 5000, 9000


def measure() -> list[Row]:
    return [*beside_wgcna(), *thinned()]


def read(folder: Path) -> pd.DataFrame:
    return pd.read_table(folder / "expression.tsv.gz", index_col=0).T


def beside_wgcna() -> list[Row]:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    rows = []
    for task, names in PAIRS.items():
        first, second = (read(DATA / "transfers" / task / name) for name in names)
        genes = first[first.columns.intersection(second.columns)].var().nlargest(CONSENSUS_GENES).index
        cohorts, files = [first[genes], second[genes]], [SCRATCH / f"{name}.values" for name in names]
        for cohort, file in zip(cohorts, files, strict=True):
            cohort.to_numpy().tofile(file)
        peer = run_process([RSCRIPT, Path(__file__).with_suffix(".R"), len(genes), POWER, *files])
        *labels, peer_seconds = map(float, peer.output.splitlines()[-1].split())
        find = partial(find_modules, cohorts, POWER, threads=THREADS)
        ours = find().labels
        note = f"{ours.max()} modules, adjusted Rand index {adjusted_rand_score(ours, labels):.4f}"
        work = f"Consensus modules of {' and '.join(names)}, {len(genes):,} genes"
        rows.append(Row(work, best_seconds(find, repeats=1), "R WGCNA", peer_seconds, note=note))
    return rows


def thinned() -> list[Row]:
    rows = []
    for name in ("chiaretti_all", "scanb", "transfers/glioma_grade/freije"):
        x = read(DATA / name)
        x = x[x.var().nlargest(THINNED_GENES).index]
        (seconds, labels), (exact_seconds, exact) = (timed_labels(x, exact) for exact in (False, True))
        fewer = timed_labels(x.sample(frac=0.8, random_state=1), True)[1]
        note = (
            f"adjusted Rand index {adjusted_rand_score(labels, exact):.3f}; "
            f"{labels.max()} modules against {exact.max()}; "
            f"exact modules of 80% of the samples reach {adjusted_rand_score(fewer, exact):.3f}"
        )
        work = f"Modules with `exact=False`, {Path(name).name}, {x.shape[1]:,} genes x {len(x)} samples"
        rows.append(Row(work, seconds, "`exact=True`", exact_seconds, note=note))
    return rows


def timed_labels(x: pd.DataFrame, exact: bool) -> tuple[float, np.ndarray]:
    found = []
    seconds = best_seconds(lambda: found.append(find_modules(x, threads=THREADS, exact=exact)), repeats=1)
    return seconds, found[0].labels.to_numpy()
