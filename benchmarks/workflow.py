"""A whole study at the paper's size, from the file to the report, beside one pass of the R packages.

The cohort is simulated. Also times a saved model through the command line, and the estimators.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from harness import ROOT, RSCRIPT, RSCRIPT_BNLEARN, SCRATCH, Finished, Row, best_seconds, run_process
from pyarrow import Table, csv

import eigenvote

FOLDER = SCRATCH / "workflow"
HERE = Path(__file__).parent
PROBES, GENES, MODULES, SAMPLES, TEST_SAMPLES = 54_675, 30_500, 33, 366, 74
SNAKEMAKE = [
    sys.executable,
    "-m",
    "snakemake",
    "-s",
    ROOT / "Snakefile",
    "--cores=2",
    "--configfile=study.yaml",
]
STUDY = {
    "name": "benchmark",
    "positive": "case",
    "train": {
        "expression": "array.tsv",
        "samples": "array_samples.tsv",
        "annotation": "probes.tsv",
        "label": "label",
    },
    "tests": {"rnaseq": {"expression": "rnaseq.tsv", "samples": "rnaseq_samples.tsv", "label": "label"}},
}


def write_cohorts(samples: int) -> None:
    """About 9,166 genes pass the filter, and about half of those lie in 33 modules, as in the paper."""
    random = np.random.default_rng(1)
    shares = 1 / np.arange(3, MODULES + 3)
    modules = random.choice(MODULES, GENES, p=shares / shares.sum())
    loadings = random.uniform(0.7, 1.6, GENES) * random.choice([-1, 0, 1], GENES, p=[0.1, 0.72, 0.18])
    module_effects = random.uniform(0.4, 1.2, MODULES) * random.choice([-1, 1], MODULES)
    gene_effects, levels = random.normal(0, 0.2, GENES), random.normal(8, 2, GENES)
    coupling = random.normal(0, 0.25, (MODULES, 5))
    targets = random.integers(GENES, size=PROBES)
    names = np.char.add("SIM", np.arange(GENES).astype(str))
    probes = np.char.add(np.arange(PROBES).astype(str), "_s_at")
    annotated = np.where(random.random(PROBES) < 0.85, names[targets], "")
    pd.DataFrame({"probe": probes, "symbol": annotated}).to_csv(FOLDER / "probes.tsv", sep="\t", index=False)

    for name, size, ids, rows in (
        ("array", samples, probes, targets),
        ("rnaseq", TEST_SAMPLES, names, slice(None)),
    ):
        cases = np.arange(size) % 20 < 11
        activity = random.normal(size=(MODULES, size)) + coupling @ random.normal(size=(5, size))
        activity += np.outer(module_effects, cases)
        values = (loadings[:, None] * activity[modules] + np.outer(gene_effects, cases) + levels[:, None])[
            rows
        ]
        values += random.normal(size=values.shape)
        columns = [f"{name}{number}" for number in range(size)]
        table = Table.from_pydict({"id": ids, **dict(zip(columns, values.T.round(4), strict=True))})
        csv.write_csv(table, FOLDER / f"{name}.tsv", csv.WriteOptions(delimiter="\t"))
        sheet = pd.DataFrame({"sample": columns, "label": np.where(cases, "case", "control")})
        sheet.to_csv(FOLDER / f"{name}_samples.tsv", sep="\t", index=False)


def run_study(settings: dict) -> tuple[Finished, str]:
    shutil.rmtree(FOLDER / "results", ignore_errors=True)
    (FOLDER / "study.yaml").write_text(yaml.safe_dump(STUDY | settings))
    finished = run_process(SNAKEMAKE, folder=FOLDER)
    modules = pd.read_csv(FOLDER / "results/benchmark/modules.tsv", sep="\t")["module"]
    return finished, f"{len(modules):,} genes, {modules.max()} modules"


def interfaces(size: str) -> list[Row]:
    """After a run of the default protocol."""
    predict = [Path(sys.executable).with_name("eigenvote"), "predict", "results/benchmark/model.eigenvote"]
    commands = {
        f"`eigenvote check`, {size}": [predict[0], "check", "study.yaml"],
        f"`eigenvote predict`, {TEST_SAMPLES} samples, model of {size}": [*predict, "rnaseq.tsv"],
    }
    runs = {work: run_process(command, folder=FOLDER) for work, command in commands.items()}
    rows = [Row(work, run.seconds, gigabytes=run.gigabytes) for work, run in runs.items()]
    genes = pd.read_csv(FOLDER / "results/benchmark/modules.tsv", sep="\t")["probe"]
    x = eigenvote.read_expression(FOLDER / "array.tsv")[genes]
    labels = pd.read_csv(FOLDER / "array_samples.tsv", sep="\t")["label"]
    for estimator in (
        eigenvote.EigengeneClassifier(keep=1),
        eigenvote.TranscriptionalNetworkClassifier(keep=1),
    ):
        seconds = best_seconds(lambda estimator=estimator: estimator.fit(x, labels), repeats=1)
        rows.append(
            Row(f"`{type(estimator).__name__}.fit`, {x.shape[1]:,} genes x {len(x):,} samples", seconds)
        )
    return rows


def measure() -> list[Row]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_cohorts(SAMPLES)
    parts = [
        run_process([rscript, HERE / script], folder=FOLDER)
        for rscript, script in ((RSCRIPT, "workflow_modules.R"), (RSCRIPT_BNLEARN, "workflow_networks.R"))
    ]
    peer = "limma + WGCNA + bnlearn + e1071", sum(part.seconds for part in parts)
    rows = []
    for work, settings in (
        ("Paper protocol, no outer folds", {"protocol": "paper", "validation": {"folds": 0}}),
        ("Default protocol, five outer folds", {}),
    ):
        ours, note = run_study(settings)
        work += f", {PROBES:,} probes x {SAMPLES} samples, file to report"
        rows.append(Row(work, ours.seconds, *peer, ours.gigabytes, parts[0].gigabytes, note))
    return rows + interfaces("the paper's size")


def measure_large() -> list[Row]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    write_cohorts(10 * SAMPLES)
    ours, note = run_study({})
    work = f"Default protocol, five outer folds, {PROBES:,} probes x {10 * SAMPLES:,} samples, file to report"
    return [
        Row(work, ours.seconds, gigabytes=ours.gigabytes, note=note),
        *interfaces("ten times the samples"),
    ]
