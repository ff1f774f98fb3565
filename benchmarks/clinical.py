"""Print the tables of docs/clinical.md and docs/calls.md, by cross-validation. Takes a few minutes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from harness import DATA

from eigenvote.classifiers.interface import NO_CALL
from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.clinical_gain import clinical_gain_table
from eigenvote.evaluation.cross_validation import cross_validate
from eigenvote.evaluation.tables import comparisons_table, metrics_table
from eigenvote.settings.schema import CROSS_VALIDATION, NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

SURVIVAL = {"time": "OS_MONTHS", "event": "OS_STATUS"}
REAL = (
    ("transfers/breast_grade/nki", {"label": "label"}, ["age", "er"]),
    ("transfers/glioma_grade/freije", {"label": "label"}, ["age", "sex"]),
    ("transfers/ovarian_histology/gse51088", {"time": "time", "event": "event"}, ["age", "stage", "grade"]),
    ("metabric_discovery", SURVIVAL, ["AGE_AT_DIAGNOSIS", "NPI", "ER_IHC"]),
)
NOISE = ["number", "category"]
SEEDS = range(20)


def read(folder: str, keys: dict[str, str], **settings: object) -> tuple[Cohort, Study]:
    files = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
    train = {key: str(path) for key, file in files.items() if (path := DATA / folder / file).exists()}
    outcome = "survival" if "time" in keys else "classes"
    study = Study.in_memory(train=train | keys, outcome=outcome, classifiers=[NETWORK], **settings)
    return read_cohort("train", study.train["train"], study, training=True), replace(study, comparators=[])


def gain(cohort: Cohort, study: Study) -> pd.Series:
    scores = {CROSS_VALIDATION: cross_validate([cohort], study, threads=1)}
    return clinical_gain_table(study.clinical, scores, metrics_table(scores), comparisons_table(scores)).iloc[
        0
    ]


def noise(keys: dict[str, str]) -> pd.DataFrame:
    """NKI with simulated fields, or with the expression dealt out to the wrong patients."""
    cohort, study = read(REAL[0][0], keys, clinical=REAL[0][2], genes={"max": 39})
    rows = []
    for seed in SEEDS:
        draws, index = np.random.default_rng(seed), cohort.labels.index
        fields = {"number": draws.normal(size=len(index)), "category": draws.choice(list("abc"), len(index))}
        sheet = cohort.samples.assign(**fields).astype("str")
        dealt = cohort.values.sample(frac=1, random_state=seed).set_axis(index)
        for kind, values, names in (
            ("fields", cohort.values, NOISE),
            ("expression", dealt, study.clinical),
            ("both", dealt, NOISE),
        ):
            found = gain(
                replace(cohort, values=values, samples=sheet), replace(study, clinical=names, seed=seed)
            )
            fields_add = found["fields_gain"] > 0 and found["fields_pvalue"] < 0.05
            rows.append({"noise": kind, "fields_add": fields_add, **found[["gain", "adds", "fields_gain"]]})
    return pd.DataFrame(rows).groupby("noise", sort=False).mean()


def operating_points() -> pd.DataFrame:
    rows = []
    for folder in ("vdx", "transfers/breast_grade/expo", "transfers/glioma_grade/sun"):
        for calls in ({"sensitivity": 0.9}, {"specificity": 0.9}, {"min_probability": 0.8}):
            cohort, study = read(folder, {"label": "label"}, calls=calls)
            scores = cross_validate([cohort], study, threads=1)
            called = scores.predictions[NETWORK].calls != NO_CALL
            right = pd.Series(scores.predictions[NETWORK].calls == scores.truth)[called]
            specificity, sensitivity = right.groupby(scores.truth[called]).mean()
            rows.append((folder, calls, called.mean(), sensitivity, specificity))
    return pd.DataFrame(rows, columns=["cohort", "calls", "called", "sensitivity", "specificity"])


if __name__ == "__main__":
    real = pd.DataFrame({folder: gain(*read(folder, keys, clinical=names)) for folder, keys, names in REAL})
    noises = pd.concat({"grade": noise(REAL[0][1]), "survival": noise(REAL[2][1])})
    for table in (real.T.drop(columns=["cohort", "answer"]).infer_objects(), noises, operating_points()):
        print(table.round(3).to_string(), end="\n\n")
