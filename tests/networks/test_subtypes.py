import numpy as np
import pandas as pd
import pytest

from eigenvote.errors import InputError
from eigenvote.networks.subtypes import fit_subtypes

NODES = pd.Index(list("ABCDE"))


def planted(size, seed):
    """A > B > E, A > C; the class depends on D and E."""
    generator = np.random.default_rng(seed)
    values = generator.normal(size=(size, 5))
    for parent, child in ((0, 1), (0, 2), (1, 4)):
        values[:, child] = 0.8 * values[:, parent] + 0.6 * values[:, child]
    return values, (1.5 * values[:, 4] - values[:, 3] + generator.logistic(size=size) > 0).astype(int)


def test_subtypes_are_found_where_planted_and_nowhere_else():
    generator = np.random.default_rng(0)
    correlated = pd.DataFrame(planted(200, 3)[0], columns=NODES)
    assert len(fit_subtypes(correlated, count="auto", seed=1).shares) == 1

    rare = generator.random(200) < 0.3
    eigengenes = correlated + np.outer(rare, [0, 0, 4, -4, 0])
    subtypes = fit_subtypes(eigengenes, count="auto", seed=1)
    assert len(subtypes.shares) == 2
    assert ((subtypes.posterior(eigengenes.assign(D=np.nan)).idxmax(axis=1) == 2) == rare).mean() > 0.97
    with pytest.raises(InputError, match=r"subtypes\.count"):
        fit_subtypes(eigengenes.iloc[:12], count=3, seed=1)


def test_a_few_outlying_samples_make_no_subtype():
    eigengenes = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 5)), columns=NODES)
    eigengenes.iloc[:30, 0] += 8
    eigengenes.iloc[-2:, 1] += 40
    subtypes = fit_subtypes(eigengenes, count="auto", seed=1)
    assert subtypes.posterior(eigengenes).idxmax(axis=1).value_counts().min() >= 5
    assert subtypes.shares.min() * 80 > 4.5
    with pytest.raises(InputError, match="at least 5 samples each"):
        fit_subtypes(eigengenes, count=16, seed=1)
