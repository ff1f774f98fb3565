import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from eigenvote import find_modules
from eigenvote.modules import overlap, shared_neighbours


@pytest.fixture
def scaled_down(monkeypatch):
    monkeypatch.setattr(overlap, "ALWAYS_EXACT_GENES", 0)
    monkeypatch.setattr(overlap, "PRODUCT_TILE_SIZE", 130)
    monkeypatch.setattr(shared_neighbours, "GROUP_SIZE", 40)
    monkeypatch.setattr(shared_neighbours, "NEAR_GENES", 100)


def test_a_small_network_is_always_exact(simulated):
    assert np.array_equal(find_modules(simulated, 4, exact=False).linkage, find_modules(simulated, 4).linkage)


def test_with_every_gene_near_nothing_is_lost(simulated):
    adjacency = (simulated.corr().to_numpy() ** 4 - np.eye(500)).astype(np.float32)
    shared = shared_neighbours.approximate_shared_neighbours(adjacency, adjacency.sum(axis=1), threads=1)
    tile = slice(30, 200), slice(100, 500)
    np.testing.assert_allclose(shared.tile(*tile), (adjacency @ adjacency)[tile], rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("cohorts", [1, 2])
def test_the_approximate_modules_are_close_whatever_the_threads(simulated, cohorts, scaled_down):
    x = [simulated[start::cohorts] for start in range(cohorts)]
    exact = find_modules(x, 4)
    one, three = (find_modules(x, 4, threads=threads, exact=False) for threads in (1, 3))
    assert np.array_equal(one.linkage, three.linkage)
    assert 0 < np.abs(one.linkage[:, 2] - exact.linkage[:, 2]).max() < 0.01
    assert adjusted_rand_score(one.labels, exact.labels) > 0.9
