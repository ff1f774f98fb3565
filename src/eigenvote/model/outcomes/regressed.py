"""What survival and a number share: genes are weighted by regression, and Effect is fitted on top."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Effect, ScoreEffect
from eigenvote.classifiers.interface import Classifier, Examples, Network
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.classifiers.signed_sum import fit_signed_sum
from eigenvote.cohorts.cohort import Cohort
from eigenvote.genes.choice import Training
from eigenvote.genes.effects import GeneEffects, GeneTest, numeric_effects
from eigenvote.genes.pooling import ranked_across_cohorts, whole_effects
from eigenvote.genes.ridge import with_ridge
from eigenvote.model.outcomes.interface import Target
from eigenvote.model.projection import Explanation
from eigenvote.model.protocols import PROTOCOLS, Protocol
from eigenvote.settings.study import Study

PANEL_EXPLAINS = 0.1  # at most, as genes that the outcome chose seem to explain far more than they do


class Regressed(Target):
    """`measures` are always the outcome's numbers, with each sample's `cohort`."""

    most_explained: ClassVar[float]
    """The largest share of the target's variance that genes are taken to explain."""

    @abstractmethod
    def target(self, measures: pd.DataFrame) -> np.ndarray:
        """The number that genes are regressed on, centred within each cohort."""

    @abstractmethod
    def fit_effect(self, columns: np.ndarray, measures: pd.DataFrame, *, rising: bool = False) -> Effect:
        """The outcome's regression on samples x columns. A lone score is `rising` with the target."""

    def protocol(self, study: Study) -> Protocol:
        return PROTOCOLS["robust"]

    def numbers(self, cohort: Cohort) -> pd.DataFrame:
        return pd.DataFrame({"target": self.target(cohort.observed)}, cohort.values.index)

    def rank_genes(self, training: Training, *, keep: float, most: int) -> Training:
        """In order of significance. Those are kept that rank best either so, or beside the other genes."""
        training = ranked_across_cohorts(training, partial(self._alone, training), keep=keep, most=most)
        if training.genes["kept"].all():
            return training
        strength = whole_effects(training, self.gene_test(training)).strength
        ranks = np.minimum(np.arange(len(strength)), np.argsort(np.argsort(-strength)))
        return training.keeping(training.genes.index[np.argsort(ranks, kind="stable")[: len(training.kept)]])

    def gene_test(self, training: Training) -> GeneTest:
        most = PANEL_EXPLAINS if training.preselected else self.most_explained
        return lambda z_scores, rows, cohorts, deviations: with_ridge(
            self._alone(training, z_scores, rows, cohorts, deviations),
            deviations,
            most_explained=most,
        )

    def _alone(
        self,
        training: Training,
        z_scores: np.ndarray,
        rows: np.ndarray,
        cohorts: np.ndarray,
        deviations: np.ndarray,
    ) -> GeneEffects:
        return numeric_effects(
            z_scores[rows], self.target(training.observed[rows]), cohorts[rows], deviations
        )

    def calibrate(self, examples: Examples, study: Study) -> ScoreEffect:
        assert examples.held_out is not None
        scored = examples.held_out.folds >= 0
        score = np.diff(examples.held_out.scores[scored])
        return ScoreEffect(self.fit_effect(score, examples.observed[scored], rising=True))

    def regress(self, columns: np.ndarray, examples: Examples, network: Network) -> Effect:
        return self.fit_effect(columns, examples.observed)

    def fit_comparator(self, name: str, examples: Examples, study: Study) -> Classifier:
        """The baseline, which is the only one."""
        return fit_signed_sum(examples, self.target, partial(self.fit_effect, rising=True))

    def explained(self, explanation: Explanation, network: Network) -> Explanation:
        """The baseline and the contributions add up to the estimate itself."""
        assert isinstance(network, ModuleNetwork)
        assert explanation.baselines is not None
        effect = network.calibration.effect
        return replace(
            explanation,
            contributions=explanation.contributions * effect.weighted_sum.coefficients[0],
            baselines=effect.predict(explanation.baselines[:, None]).values,
            runners_up=None,
            favours=None,
            unit=effect.unit,
        )


def too_few_for_folds(cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
    patients = sum(
        cohort.labels.count() if cohort.patients is None else cohort.patients[cohort.labels.notna()].nunique()
        for cohort in cohorts
    )
    if patients < max(folds := study.validation.folds, 2 * study.networks.voters):
        yield (
            f"The training cohort has {patients} patients, too few for {folds} folds and "
            f"{study.networks.voters} voters. Lower `validation.folds` or `networks.voters`."
        )
