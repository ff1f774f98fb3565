import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenvote.genes.effects import class_effects, random_effects_weights


def test_random_effects_give_the_published_figures_of_the_bcg_trials():
    """Colditz et al. (1994): a pooled log risk ratio of -0.714 with a standard error of 0.179."""
    ill = np.array(
        [
            [4, 6, 3, 62, 33, 180, 8, 505, 29, 17, 186, 5, 27],
            [11, 29, 11, 248, 47, 372, 10, 499, 45, 65, 141, 3, 29],
        ]
    )
    everyone = np.array(
        [
            [123, 306, 231, 13598, 5069, 1541, 2545, 88391, 7499, 1716, 50634, 2498, 16913],
            [139, 303, 220, 12867, 5808, 1451, 629, 88391, 7277, 1665, 27338, 2341, 17854],
        ]
    )
    effects = np.log(np.divide(*(ill / everyone)))
    weights = random_effects_weights(effects, 1 / (1 / ill - 1 / everyone).sum(axis=0))
    assert_allclose([np.average(effects, weights=weights), weights.sum() ** -0.5], [-0.714, 0.179], atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_gene_counts_for_less_where_cohorts_disagree_and_nothing_where_only_they_differ(seed):
    cohorts, random = np.repeat(range(3), 200), np.random.default_rng(seed)
    classes = (random.random(600) < np.array([0.2, 0.5, 0.8])[cohorts]).astype(int)
    z_scores = random.normal(0, 0.5, (600, 3))
    z_scores[:, 0] += 0.6 * classes
    z_scores[:, 1] += (classes - 0.5) * np.array([-1.5, 3, 1.5])[cohorts]
    z_scores[:, 2] += 0.5 * cohorts - 0.5
    agreed, disputed, none = class_effects(z_scores, classes, cohorts, np.ones((3, 3))).evidence[0]
    assert agreed > 2 * disputed
    assert none < 3
