import numpy as np

from eigenvote.modules.refinement import refine
from eigenvote.modules.screening import ScreenedCohort


def refined(values, labels, merge_height=0.15):
    settings = {"network": "unsigned", "correlation": "pearson", "min_size": 20, "threads": 1}
    return refine(
        labels, [ScreenedCohort(values, np.arange(len(values)))], merge_height=merge_height, **settings
    )


def test_a_module_without_a_core_is_dissolved():
    random = np.random.default_rng(1)
    labels = np.repeat([1, 2], 60)
    loadings = np.where(labels == 1, 0.4, 0.8)[:, None]
    factors = random.normal(size=(2, 1000))[labels - 1]
    values = loadings * factors + np.sqrt(1 - loadings**2) * random.normal(size=factors.shape)
    assert refined(values, labels).tolist() == [0] * 60 + [1] * 60


def test_merging_repeats_with_the_new_eigengenes():
    # The third correlates 0.84 with each of the others, but 0.86 with the eigengene of their union.
    correlations = [[1, 0.9, 0.84], [0.9, 1, 0.84], [0.84, 0.84, 1]]
    samples = np.random.default_rng(1).normal(size=(50, 3))
    factors = np.linalg.cholesky(correlations) @ np.linalg.qr(samples - samples.mean(axis=0))[0].T
    labels = np.repeat([1, 2, 3], 20)
    counts = [refined(factors[labels - 1], labels, height).max() for height in (0.05, 0.12, 0.15)]
    assert counts == [3, 2, 1]
