"""Survival and numbers on real cohorts: `python benchmarks/outcomes.py [survival] [continuous] [shuffled]`.

`measure` gives the rows of benchmarks/run.py.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import DATA, RSCRIPT, SCRATCH, Row, best_seconds, run_process
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transfer_tasks import over_tasks, rivals

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.tables import cohort_metrics
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit
from eigenvote.model.model import Model
from eigenvote.model.scoring import joined
from eigenvote.model.splits import labelled, study_splits
from eigenvote.settings.schema import BASELINE, NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort
from eigenvote.survival.follow_up import FollowUp
from eigenvote.survival.screening import score_test as cox_score_test

SURVIVAL, CONTINUOUS = (Study.in_memory(outcome=name) for name in ("survival", "continuous"))
NUMBERS = [
    ("scanb", "age_at_diagnosis"),
    ("metabric_discovery", "AGE_AT_DIAGNOSIS"),
    ("metabric_discovery", "NPI"),
    ("vdx", "age"),
    ("chiaretti_all", "age"),
    ("transfers/glioma_grade/freije", "age"),
    ("transfers/glioma_grade/phillips", "age"),
]


@cache
def cohort(folder: str, outcome: str, **fields: str) -> Cohort:
    names = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
    files = {key: str(path) for key, name in names.items() if (path := DATA / folder / name).exists()}
    study = Study.in_memory(outcome=outcome, train=files | fields)
    return read_cohort(Path(folder).name, study.train["train"], study, training=True)


def followed(task: str, name: str) -> Cohort:
    return cohort(f"transfers/{task}/{name}", "survival", time="time", event="event")


def concordances(model: Model, test: Cohort) -> dict[str, float]:
    """A sample without a risk is left out, and counted."""
    scores = score_test(model, test, Adapt.AUTO, SURVIVAL.limits | {"min_gene_overlap": 0})
    rows = {name: cohort_metrics(scores, name) for name in (NETWORK, BASELINE)}
    figures = {f"eigenvote {name}": row["concordance"] for name, row in rows.items()}
    return figures | {"withheld": rows[NETWORK]["withheld"] / rows[NETWORK]["n"]}


def survival() -> pd.DataFrame:
    """Harrell's C on the other cohorts of a task, beside the rivals'."""
    table = rivals("rivals_survival").pivot_table("concordance", ["task", "train", "test"], "method")
    own = {}
    for (task, train), tests in table.groupby(["task", "train"]):
        model = fit([followed(task, train)], SURVIVAL, threads=1)[0]
        own |= {pair: concordances(model, followed(task, pair[2])) for pair in tests.index}
    table = table.join(pd.DataFrame(own).T.rename_axis(table.index.names)).reset_index()
    by_task = table.groupby("task").mean(numeric_only=True)
    return pd.concat([by_task, over_tasks(table).to_frame("mean").T])


def shuffled() -> pd.DataFrame:
    """Cross-validated C, with time and event shuffled together."""
    real, rows = followed("lung_adeno_survival", "harvard"), {}
    for seed in range(20):
        order = np.random.default_rng(seed).permutation(len(real.values))
        null = [replace(real, values=real.values.iloc[order].set_axis(real.values.index))]
        scores = joined(
            [
                score_own(
                    fit(split.learning(null), SURVIVAL, threads=1)[0], split.holding_out(null)
                ).calls_only()
                for split in study_splits(null, SURVIVAL)[1:]
            ]
        )
        rows[seed] = {name: cohort_metrics(scores, name)["concordance"] for name in scores.predictions}
    return pd.DataFrame(rows).T.agg(["mean", "sem", "min", "max"])


def continuous() -> pd.DataFrame:
    """Five-fold correlation and RMSE, beside ridge regression on all standardised features."""
    rows = {}
    for folder, field in NUMBERS:
        whole, parts = labelled(cohort(folder, "continuous", label=field)), []
        for split in study_splits([whole], CONTINUOUS)[1:]:
            (learning,), (held_out,) = split.learning([whole]), split.holding_out([whole])
            ridge = make_pipeline(SimpleImputer(), StandardScaler(), RidgeCV(np.logspace(0, 6, 25)))
            ridge.fit(learning.values.to_numpy(), learning.observed["value"])
            scores = score_own(fit([learning], CONTINUOUS, threads=1)[0], [held_out])
            own = {name: each.values for name, each in scores.predictions.items()}
            parts.append(
                held_out.observed[["value"]].assign(**own, ridge=ridge.predict(held_out.values.to_numpy()))
            )
        predicted = pd.concat(parts).dropna()
        truth = predicted.pop("value")
        errors = predicted.sub(truth, axis=0).pow(2).mean() ** 0.5
        rows[whole.name, field, len(truth)] = pd.concat({"r": predicted.corrwith(truth), "rmse": errors})
    return pd.DataFrame(rows).T


def measure() -> Iterator[Row]:
    scanb = followed("breast_survival", "scanb")
    SCRATCH.mkdir(parents=True, exist_ok=True)
    scanb.observed[["time", "event"]].join(scanb.values).to_csv(path := SCRATCH / "survival.tsv", sep="\t")
    peer = run_process([RSCRIPT, Path(__file__).with_name("outcomes.R"), path])
    yield Row(
        "Cox score test of {1:,} genes in {0} patients".format(*scanb.values.shape),
        best_seconds(lambda: cox_score_test(scanb.values, FollowUp.of(scanb.observed))),
        "R survival, coxph.fit without iterations",
        float(peer.output),
    )
    for patients in (40, 400):
        part = scanb.subset(scanb.labels.sort_values(kind="stable").index[:: 400 // patients])
        yield Row(
            f"Fit a survival model, {patients} patients",
            best_seconds(partial(fit, [part], SURVIVAL), repeats=2),
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("survival", "continuous", "shuffled"):
        print(globals()[name]().round(3).to_string(), end="\n\n", flush=True)
