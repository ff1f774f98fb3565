"""Print the table of docs/leaks.md: cross-validated AUC where it must be chance. Takes a few minutes.

The expression is VDX's. Sites, copies and random labels are simulated.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from harness import DATA

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.cross_validation import cross_validate
from eigenvote.evaluation.tables import cohort_metrics
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

SEEDS = range(8)
BATCH, COVARIATE = {"batches": ["site"]}, {"covariates": ["dose"]}


def vdx() -> Cohort:
    files = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
    train = {key: str(DATA / "vdx" / file) for key, file in files.items()} | {"label": "label"}
    study = Study.in_memory(train=train)
    return read_cohort("train", study.train["train"], study, training=True)


def shuffled(cohort: Cohort, draws: np.random.Generator) -> Cohort:
    return replace(cohort, labels=pd.Series(draws.permutation(cohort.labels), cohort.labels.index))


def confounded(cohort: Cohort, agreement: float, effect: float, draws: np.random.Generator) -> Cohort:
    """With a site that agrees with the label in that share of the samples, and moves every gene."""
    count = len(cohort.labels)
    site = (cohort.labels == "ERpos").to_numpy() ^ (draws.permutation(count) >= agreement * count)
    shifts = effect * draws.normal(size=cohort.values.shape[1]) * cohort.values.std().to_numpy()
    sheet = pd.DataFrame({"site": site, "dose": site + draws.normal(0, 0.1, count)}, cohort.labels.index)
    return replace(cohort, values=cohort.values + np.outer(site, shifts), samples=sheet.astype("str"))


def triplicated(cohort: Cohort, draws: np.random.Generator) -> Cohort:
    copies = cohort.subset(cohort.labels.index[:50].repeat(3))
    ids = pd.Index([f"copy{number}" for number in range(150)])
    values = copies.values.set_axis(ids) + draws.normal(0, 0.3, copies.values.shape)
    return replace(cohort, values=values, samples=pd.DataFrame(index=ids), labels=copies.labels.set_axis(ids))


def cases(real: Cohort, draws: np.random.Generator) -> Iterator[tuple[str, Cohort, dict]]:
    random = shuffled(real, draws)
    yield "random labels", random, {}
    yield "random labels, 50 samples three times", triplicated(random, draws), {}
    for agreement, effect in (0.7, 1), (0.86, 0), (0.86, 1), (0.95, 1):
        name = f"random labels, site {agreement:.0%}, effect {effect}, removed"
        yield name, confounded(random, agreement, effect, draws), BATCH
    yield "random labels, covariate 86%, effect 0, removed", confounded(random, 0.86, 0, draws), COVARIATE
    yield "ER status, site 86%, effect 1, removed", confounded(real, 0.86, 1, draws), BATCH


def auc(cohort: Cohort, remove: dict, seed: int) -> float:
    study = Study.in_memory(classifiers=[NETWORK], remove=remove, seed=seed)
    return cohort_metrics(cross_validate([cohort], replace(study, comparators=[]), threads=1), NETWORK)["auc"]


if __name__ == "__main__":
    real = vdx()
    rows = [("ER status", auc(real, {}, 1))]
    for seed in SEEDS:
        rows += [(name, auc(*case, seed)) for name, *case in cases(real, np.random.default_rng(seed))]
    table = pd.DataFrame(rows, columns=["case", "auc"]).groupby("case", sort=False)["auc"]
    print(table.agg(["mean", "min", "max"]).round(2).to_string())
