"""The contest of docs/accuracy.md: the default classifier on real cohorts, in memory, beside its rivals.

Run `python benchmarks/contest.py [PART ...]`. Each part takes a few minutes on one core. The tables of
single results go to results/benchmarks/contest/.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from harness import SCRATCH
from transfer_tasks import cohort, fitted, judge, over_tasks, pairs, rivals

from eigenvote.cohorts.cohort import Cohort
from eigenvote.model.adaptation import Adapt
from eigenvote.model.batch_placement import WELL_SEPARATED
from eigenvote.model.model import Model

Rows = Iterator[dict[str, Any]]
FIGURES = ["auc", "balanced_accuracy"]
FEWEST_IN_BATCH = 18


@cache
def model_of(task: str, name: str) -> Model:
    return fitted([cohort(task, name)])


def transfers() -> Rows:
    """Each ordered pair of a task's cohorts, with the test cohort as its own unlabelled batch."""
    for pair in pairs().to_dict("records"):
        yield pair | judge(model_of(pair["task"], pair["train"]), cohort(pair["task"], pair["test"]))


def alone() -> Rows:
    """The pairs with absolute levels, each sample by itself."""
    for pair in pairs().query("absolute").to_dict("records"):
        model, test = model_of(pair["task"], pair["train"]), cohort(pair["task"], pair["test"])
        yield pair | judge(model, test, Adapt.ALONE)


def batches() -> Rows:
    """Batches of one class, and of 90% one class, where the classes separate well in training.

    `baseline` is the figure of the same samples scored alone (one class) or in their whole cohort (90%).
    """
    random = np.random.default_rng(0)
    for pair in pairs().to_dict("records"):
        model, test = model_of(pair["task"], pair["train"]), cohort(pair["task"], pair["test"])
        if model.network.held_out_auc < WELL_SEPARATED:
            continue
        labels = test.labels.dropna()
        for name, size in labels.value_counts().sort_index().items():
            if size < FEWEST_IN_BATCH:
                continue
            own = labels.index[labels == name]
            others = pd.Index(random.permutation(labels.index[labels != name])[: size // 9])
            alone = judge(model, test.subset(own), Adapt.ALONE) if pair["absolute"] else {}
            yield pair | judge(model, test.subset(own)) | _beside("one class", alone)
            in_whole = judge(model, test, among=own.append(others))
            yield pair | judge(model, test.subset(own.append(others))) | _beside("90%", in_whole)


def _beside(batch: str, baseline: dict[str, float]) -> dict[str, Any]:
    return {"batch": batch, "baseline": baseline.get("balanced_accuracy", np.nan)}


def _shuffled(labelled: Cohort, random: np.random.Generator) -> Cohort:
    return replace(
        labelled,
        labels=labelled.labels.set_axis(random.permutation(labelled.labels.index))[labelled.labels.index],
    )


def noise() -> Rows:
    """Each training cohort with its labels shuffled, on its first test cohort."""
    random = np.random.default_rng(0)
    for pair in pairs().drop_duplicates(["task", "train"]).to_dict("records"):
        model = fitted([_shuffled(cohort(pair["task"], pair["train"]), random)])
        yield pair | judge(model, cohort(pair["task"], pair["test"])) | {"signal": model.network.has_signal}


def pooled() -> Rows:
    """Each cohort of a task left out in turn, with the others as a list of training cohorts."""
    for task, tests in rivals("rivals_pooled").groupby("task")["test"].unique().items():
        for test in tests if len(tests) > 2 else ():
            model = fitted([cohort(task, name) for name in tests if name != test])
            yield {"task": task, "test": test, "signal": model.network.has_signal} | judge(
                model, cohort(task, test)
            )


def summarise(part: str, table: pd.DataFrame) -> None:
    print(f"\n{part}: {len(table)} results, as means over tasks")
    if part == "batches":
        by_task = table.groupby(["batch", "absolute", "task"])[
            ["balanced_accuracy", "baseline", "withheld"]
        ].mean()
        print(by_task.round(3).to_string(), by_task.groupby(["batch", "absolute"]).mean().round(3), sep="\n")
        return
    by_task = table.drop(columns="absolute", errors="ignore").groupby("task").mean(numeric_only=True)
    by_task["right_at_0.9"] /= by_task["reach_0.9"]
    print(pd.concat([by_task, by_task.mean().to_frame("mean").T]).round(4).to_string())
    if part != "noise":
        badly = ((table["auc"] > 0.85) & (table["balanced_accuracy"] < 0.7)).sum()
        print(f"Ranked well but called badly: {badly}. The rivals on the same cohorts:")
        same = rivals("rivals_pooled" if part == "pooled" else "rivals").merge(
            table.filter(["task", "train", "test"])
        )
        print(same.groupby("method")[["task", *FIGURES]].apply(over_tasks).round(3).to_string())


PARTS = {part.__name__: part for part in (transfers, alone, batches, noise, pooled)}

if __name__ == "__main__":
    (SCRATCH / "contest").mkdir(parents=True, exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        results = pd.DataFrame(PARTS[part]())
        results.to_csv(SCRATCH / "contest" / f"{part}.tsv", sep="\t", index=False)
        summarise(part, results)
