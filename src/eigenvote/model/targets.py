"""What the robust protocol needs to know of the outcome."""

import numpy as np

from eigenvote.genes.choice import Training
from eigenvote.genes.effects import GeneEffects, GeneTest, class_effects


def gene_test(training: Training) -> GeneTest:
    """The one place where gene effects meet the outcome."""

    def test(
        z_scores: np.ndarray, rows: np.ndarray, cohorts: np.ndarray, deviations: np.ndarray
    ) -> GeneEffects:
        return class_effects(z_scores[rows], training.classes[rows], cohorts[rows], deviations)

    return test
