from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist

from eigenvote.report.figures.graphs import RADIUS, chord, ring
from eigenvote.report.figures.modules import tree_lines


@pytest.mark.parametrize("count", [2, 3, 7, 20, 45, 121])
def test_no_edge_runs_behind_a_node_or_a_label(count):
    places = ring(count, np.empty((0, 2), int))
    assert pdist(places).min() > 3 * RADIUS
    for source, target in list(combinations(range(count), 2))[:: 1 + count // 20]:
        corners = chord(places[source], places[target])
        points = np.linspace(corners[:-1], corners[1:], 6).reshape(-1, 2)
        assert cdist(corners[[0, -1]], places[[source, target]]).diagonal() == pytest.approx(RADIUS)
        others = np.delete(places, [source, target], axis=0)
        level = np.abs(points[:, None, 1] - others[:, 1]) < RADIUS
        outwards = points[:, None, 0] * np.sign(others[:, 0]) > np.abs(others[:, 0]) - RADIUS
        assert not (level & outwards).any()


def test_neighbours_lie_closer_than_other_nodes():
    order = np.random.default_rng(0).permutation(40)
    places = ring(40, np.column_stack([order[:-1], order[1:]]))
    assert np.linalg.norm(np.diff(places[order], axis=0), axis=1).mean() < pdist(places).mean() / 3


def test_the_tree_is_drawn_as_scipy_draws_it():
    linkage = hierarchy.linkage(np.random.default_rng(0).normal(size=(30, 4)), "average")
    places, x, heights = tree_lines(linkage)
    drawn = hierarchy.dendrogram(linkage, no_plot=True)
    assert places.argsort().tolist() == drawn["leaves"]
    ours = np.hstack([10 * x.reshape(-1, 5)[:, :4] + 5, heights.reshape(-1, 5)[:, :4]])
    theirs = np.hstack([drawn["icoord"], drawn["dcoord"]])
    np.testing.assert_allclose(ours[ours[:, 5].argsort()], theirs[theirs[:, 5].argsort()])
