"""Bring the training set and new cohorts before the checks of platforms/domain.py."""

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.genes.choice import Training
from eigenvote.genes.collapse import collapse_to_genes
from eigenvote.model.model import Model
from eigenvote.model.projection import Adaptation
from eigenvote.platforms.domain import BatchFindings, Domain, Measured, fit_domain


def training_domain(training: Training) -> Domain | None:
    if training.holds_eigengenes:
        return None
    cohorts, classes = [], []
    for number, platform in enumerate(training.platforms):
        rows = training.cohorts == number
        values = training.values[rows].dropna(axis=1, how="all")
        cohorts.append(Measured(values, values, platform.absolute))
        classes.append(training.classes[rows])
    return fit_domain(cohorts, classes)


def examine_batch(
    model: Model, batch: Cohort, values: pd.DataFrame
) -> tuple[BatchFindings | None, np.ndarray]:
    """What a reference batch says as a whole, and which of its samples are sound."""
    if (domain := model.features.domain) is None:
        return None, np.ones(len(values), bool)
    samples = _measured(model, batch, values, batch.absolute)
    findings = domain.examine(samples)
    return findings, (domain.judge(samples, findings, own_platform=False)["withheld"] == "").to_numpy()


def judge_samples(model: Model, cohort: Cohort, values: pd.DataFrame, adaptation: Adaptation) -> pd.DataFrame:
    """By sample: `withheld` and the checks behind it. `values` are of the training genes that it has."""
    of_batch = str((adaptation.batch and adaptation.batch.withheld) or "")
    if (domain := model.features.domain) is None:
        return pd.DataFrame({"withheld": of_batch}, values.index)
    platform = None if adaptation.platform is None else model.features.platforms[adaptation.platform]
    samples = _measured(model, cohort, values, (platform or cohort).absolute)
    judged = domain.judge(samples, adaptation.findings, own_platform=platform is not None)
    return judged.assign(withheld=judged["withheld"].replace("", of_batch))


def _measured(model: Model, cohort: Cohort, shared: pd.DataFrame, absolute: bool) -> Measured:
    """With all of the cohort's genes, as another tissue's markers may be none of the model's."""
    genes, probes = cohort.genes, model.features.probes
    if model.dictionary is not None:
        genes = model.dictionary.translate(genes).fillna(genes)
    own = pd.Index(genes.dropna().unique())
    values = collapse_to_genes(cohort.values, genes, probes.reindex(own).fillna(""))
    kept = model.features.projection.genes
    coverage = shared.loc[:, shared.columns.isin(kept)].count(axis=1).to_numpy() / len(kept)
    return Measured(values, shared, absolute, coverage)
