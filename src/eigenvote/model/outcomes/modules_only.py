"""No outcome: plain WGCNA on the most variable genes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.measures import ONE_GROUP
from eigenvote.genes.choice import Training, probe_spreads, probes_kept
from eigenvote.model import plain_projection
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.protocols import PROTOCOLS, Protocol
from eigenvote.records import saved_as
from eigenvote.settings.study import Study


@saved_as("modules-only")
@dataclass(frozen=True)
class ModulesOnly(Outcome):
    name = "none"
    groups = ONE_GROUP

    @classmethod
    def of(cls, cohorts: Sequence[Cohort], study: Study) -> Self:
        return cls()

    @classmethod
    def problems(cls, cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
        yield from ()

    def describe(self) -> str:
        return "nothing; it gives eigengenes"

    def protocol(self, study: Study) -> Protocol:
        """The paper's modules are WGCNA's own, and so are these."""
        return replace(PROTOCOLS["paper"], fit_projection=plain_projection.fit_projection)

    def test_probes(self, cohort: Cohort) -> pd.DataFrame:
        return probe_spreads(cohort.values)

    def rank_genes(self, training: Training, *, keep: float, most: int) -> Training:
        """Of several cohorts, by the mean rank of a gene's deviation. It comes last where it is absent."""
        if len(training.platforms) == 1 or training.holds_eigengenes:
            return training
        deviations = training.values.groupby(training.cohorts).std()
        order = deviations.rank(axis=1, pct=True).fillna(0).mean().sort_values(ascending=False, kind="stable")
        kept = np.arange(len(order)) < min(probes_kept(len(order), keep), most)
        genes = training.genes.assign(statistic=deviations.mean()).loc[order.index].assign(kept=kept)
        return replace(training, values=training.values[genes.index], genes=genes)
