"""Join the genes of several training cohorts, and rank them by their effect across all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
lazy from scipy import special

from eigenvote.genes.choice import Training, probes_kept
from eigenvote.genes.effects import GeneEffects, GeneTest


def joined(parts: Sequence[Training], patients: np.ndarray | None) -> Training:
    """The samples of all, with every gene that any has. The genes are still to be ranked."""
    genes = pd.concat([part.genes for part in parts])
    return replace(
        parts[0],
        values=pd.concat([part.values for part in parts]),
        genes=genes[~genes.index.duplicated()],
        observed=pd.concat([part.observed for part in parts]),
        samples=pd.concat([part.samples for part in parts]),
        classes=np.concatenate([part.classes for part in parts]),
        patients=patients,
        platforms=tuple(platform for part in parts for platform in part.platforms),
        cohorts=np.repeat(np.arange(len(parts)), [len(part.values) for part in parts]),
        sources=tuple(source for part in parts for source in part.sources),
    )


def whole_effects(training: Training, test: GeneTest) -> GeneEffects:
    """Of every gene in all samples, standardised within each cohort."""
    values, cohorts = training.values, training.cohorts
    by_cohort = values.groupby(cohorts)
    deviations = by_cohort.std().to_numpy()
    z_scores = (values.to_numpy() - by_cohort.mean().to_numpy()[cohorts]) / deviations.clip(1e-12)[cohorts]
    return test(z_scores, np.ones(len(values), bool), cohorts, deviations)


def ranked_across_cohorts(training: Training, test: GeneTest, *, keep: float, most: int) -> Training:
    """Order the genes by a random-effects meta-analysis, and keep the best share.

    `statistic` becomes the pooled effect over its standard error, in the gene's best contrast.
    """
    if len(training.platforms) == 1:
        return training
    values, found = training.values, whole_effects(training, test)
    evidence = found.evidence.max(axis=0)
    ranking = pd.DataFrame(
        {
            "statistic": evidence * (np.sign(found.effects[0]) if len(found.effects) == 1 else 1),
            "pvalue": (2 * len(found.effects) * special.ndtr(-evidence)).clip(max=1),
        },
        values.columns,
    )
    genes = training.genes.assign(**ranking)
    if not training.holds_eigengenes:
        genes = genes.loc[values.columns[np.argsort(-evidence, kind="stable")]]
        genes["kept"] = np.arange(len(genes)) < min(probes_kept(len(genes), keep), most)
    return replace(training, values=values[genes.index], genes=genes)
