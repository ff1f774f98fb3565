"""The tasks of the contest: several real cohorts for each question, and the rivals' figures on them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from harness import DATA

from eigenvote.classifiers.interface import NO_CALL
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.evaluation.metrics import auc_with_influence
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_test
from eigenvote.model.fitting import fit
from eigenvote.model.model import Model
from eigenvote.model.training_set import gather_training
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

TASKS = DATA / "transfers"
STUDY = Study.in_memory(classifiers=[NETWORK], gene_ids="none")


def rivals(name: str = "rivals") -> pd.DataFrame:
    return pd.read_csv(TASKS / f"{name}.tsv", sep="\t")


def pairs() -> pd.DataFrame:
    """Task, train, test, and whether both have absolute levels."""
    return rivals()[["task", "train", "test", "absolute"]].drop_duplicates(ignore_index=True)


@cache
def cohort(task: str, name: str) -> Cohort:
    files = {"expression": "expression.tsv.gz", "samples": "samples.tsv"}
    study = Study.in_memory(
        train={key: str(TASKS / task / name / file) for key, file in files.items()} | {"label": "label"}
    )
    return read_cohort(name, study.train["train"], study, training=True)


def fitted(cohorts: Sequence[Cohort]) -> Model:
    """The network alone, at default settings."""
    training = gather_training(cohorts, STUDY)
    model = fit(training.cohorts, replace(STUDY, comparators=[]), threads=1)[0]
    return replace(model, dictionary=build_dictionary(training.genes, [], gene_ids="none", downloads={}))


def judge(
    model: Model, test: Cohort, how: Adapt = Adapt.AUTO, among: pd.Index | None = None
) -> dict[str, float]:
    """A withheld call counts as wrong. Shares are of classes weighed equally, `among` some samples."""
    scores = score_test(model, test, how, STUDY.limits | {"min_gene_overlap": 0})
    known = (scores.truth >= 0) & (among is None or test.labels.index.isin(among))
    truth, prediction = scores.truth[known], scores.predictions[NETWORK].take(known)
    weights = 1 / np.bincount(truth)[truth] / len(np.unique(truth))
    called, right = prediction.calls != NO_CALL, prediction.calls == truth
    sureness = prediction.probabilities.max(axis=1) * called
    return {
        "auc": auc_with_influence(truth, prediction.probabilities, np.unique(truth).tolist())[0],
        "balanced_accuracy": weights @ right,
        "withheld": weights @ ~called,
        "reach_0.8": weights @ (sureness >= 0.8),
        "reach_0.9": weights @ (sureness >= 0.9),
        "right_at_0.9": weights @ (right & (sureness >= 0.9)),
    }


def over_tasks(table: pd.DataFrame) -> pd.Series:
    """The mean within each task, then over the tasks."""
    return table.groupby("task").mean(numeric_only=True).mean()
