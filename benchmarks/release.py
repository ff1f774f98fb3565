"""What a user waits for, beside an earlier release on the same machine and input.

BASELINE names a checkout of that release, and BASELINE_PYTHON the interpreter that it was written for.
Each side runs from its own `.venv`, at default settings on two cores. The sides take turns.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd
import yaml
from harness import DATA, ROOT, SCRATCH, Finished, Row, run_process

import workflow

BASELINE = Path(os.environ["BASELINE"]).resolve()
PYTHONS = {ROOT: sys.executable, BASELINE: os.environ.get("BASELINE_PYTHON", "python3.11")}
FOLDERS = {ROOT: SCRATCH / "release" / "ours", BASELINE: SCRATCH / "release" / "baseline"}
PLAIN = ["env", "-u", "PYTHONPATH", "-u", "OPENBLAS_NUM_THREADS"]


def measure() -> list[Row]:
    return [*install(), *small_study(), *genome_wide_study(), *seven_cohorts()]


def install() -> list[Row]:
    def fresh(checkout: Path) -> Finished:
        with tempfile.TemporaryDirectory() as folder:
            run_process(["git", "clone", checkout, f"{folder}/clone"])
            make = ["make", "-C", f"{folder}/clone", ".venv", f"PYTHON={PYTHONS[checkout]}"]
            return run_process([*PLAIN, f"XDG_CACHE_HOME={folder}/cache", *make])

    return [side_by_side("`make .venv`, with empty caches", fresh, repeats=1)]


def small_study() -> list[Row]:
    tests = {"scanb": cohort(DATA / "scanb")}
    train = cohort(DATA / "vdx") | {"annotation": str(DATA / "vdx" / "features.tsv")}
    prepare({"positive": "ERpos", "train": train, "tests": tests})
    sample = SCRATCH / "release" / "sample.tsv"
    pd.read_table(tests["scanb"]["expression"], usecols=[0, 1]).to_csv(sample, sep="\t", index=False)

    def predict(checkout: Path) -> Finished:
        return call(checkout, "eigenvote", "predict", "results/benchmark/model.eigenvote", sample)

    return [
        side_by_side("Small study: vdx to scanb, files to report", run_anew, repeats=3),
        side_by_side("The same again, with nothing to do", run, repeats=5),
        side_by_side("`eigenvote predict`, one sample", predict, repeats=7),
    ]


def genome_wide_study() -> list[Row]:
    workflow.FOLDER.mkdir(parents=True, exist_ok=True)
    workflow.write_cohorts(workflow.SAMPLES)
    prepare(workflow.STUDY)
    for folder in FOLDERS.values():
        for file in workflow.FOLDER.glob("*.tsv"):
            (folder / file.name).hardlink_to(file)
    work = f"Genome-wide study: {workflow.PROBES:,} probes x {workflow.SAMPLES} simulated samples, five folds"
    return [side_by_side(work, run_anew, repeats=1)]


def seven_cohorts() -> list[Row]:
    """The earlier release trains on one cohort only, so it has no part here."""
    folders = sorted((DATA / "transfers" / "glioma_grade").iterdir())
    prepare({"positive": "GBM", "train": [{"name": folder.name} | cohort(folder) for folder in folders]})
    done = run_anew(ROOT)
    work = f"Study of {len(folders)} glioma cohorts, each left out in turn, and five folds"
    return [Row(work, done.seconds, gigabytes=done.gigabytes, note=f"CPU {done.cpu_seconds:.3g} s")]


def cohort(folder: Path) -> dict[str, str]:
    files = {"expression": folder / "expression.tsv.gz", "samples": folder / "samples.tsv"}
    return {key: str(file) for key, file in files.items()} | {"label": "label"}


def prepare(study: dict) -> None:
    for checkout, folder in FOLDERS.items():
        run_process([*PLAIN, "make", "-C", checkout, ".venv", f"PYTHON={PYTHONS[checkout]}"])
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "study.yaml").write_text(yaml.safe_dump(study | {"name": "benchmark"}))


def call(checkout: Path, program: str, *arguments: str | Path) -> Finished:
    return run_process([*PLAIN, checkout / ".venv" / "bin" / program, *arguments], folder=FOLDERS[checkout])


def run(checkout: Path) -> Finished:
    return call(checkout, "snakemake", "-s", checkout / "Snakefile", "--cores=2", "--configfile=study.yaml")


def run_anew(checkout: Path) -> Finished:
    for name in ("results", ".snakemake"):
        shutil.rmtree(FOLDERS[checkout] / name, ignore_errors=True)
    return run(checkout)


def side_by_side(work: str, task: Callable[[Path], Finished], *, repeats: int) -> Row:
    sides = list(zip(*([task(ROOT), task(BASELINE)] for _ in range(repeats)), strict=True))
    seconds, cpu, gigabytes = (
        [median(getattr(done, measure) for done in side) for side in sides]
        for measure in ("seconds", "cpu_seconds", "gigabytes")
    )
    note = f"CPU {cpu[0]:.3g} s against {cpu[1]:.3g} s"
    return Row(work, seconds[0], BASELINE.name, seconds[1], *gigabytes, note)
