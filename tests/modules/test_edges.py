import numpy as np
import pytest

from eigenvote import find_modules
from eigenvote.modules import edges
from eigenvote.modules.edges import strongest_edges


@pytest.mark.parametrize(("network", "per_module"), [("unsigned", 25), ("signed", 25), ("unsigned", 10_000)])
def test_edges_are_each_modules_strongest_adjacencies(gapped, network, per_module, monkeypatch):
    monkeypatch.setattr(edges, "CACHE_TILE_SIZE", 30)
    modules = find_modules(gapped, 5, network=network)
    table = strongest_edges(gapped, modules, per_module=per_module, network=network)
    assert table["module"].nunique() == modules.labels.max()
    for module, rows in table.groupby("module"):
        within = gapped.loc[:, modules.labels == module].corr()
        pairs = within.to_numpy()[np.triu_indices(len(within), 1)]
        weights = (np.abs(pairs) if network == "unsigned" else (1 + pairs) / 2) ** 5
        np.testing.assert_allclose(rows["weight"], np.sort(weights)[::-1][:per_module])
        np.testing.assert_allclose(
            rows["correlation"], [within.at[pair] for pair in zip(rows.source, rows.target, strict=True)]
        )


def test_without_modules_only_the_columns_remain(simulated):
    table = strongest_edges(simulated, find_modules(simulated, min_size=600))
    assert table.empty
    assert list(table) == ["source", "target", "weight", "correlation", "module"]
