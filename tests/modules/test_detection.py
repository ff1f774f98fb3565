import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from eigenvote import InputError, find_modules
from eigenvote.modules import overlap
from eigenvote.modules.correlation import prepare
from eigenvote.modules.power import choose_power


def noise(samples, genes):
    return pd.DataFrame(np.random.default_rng(1).normal(size=(samples, genes)))


@pytest.mark.parametrize("network", ["unsigned", "signed"])
def test_tiles_give_the_overlap_of_the_plain_formula(gapped, network, monkeypatch):
    monkeypatch.setattr(overlap, "PRODUCT_TILE_SIZE", 130)
    square = overlap.similarity_matrix(prepare(gapped.to_numpy().T, dtype=np.float32), network, threads=2)
    overlap.raise_to_adjacency(square, 4, threads=2)
    overlap.turn_into_overlap(square, threads=2)

    correlations = gapped.corr().to_numpy()
    adjacency = (np.abs(correlations) if network == "unsigned" else (1 + correlations) / 2) ** 4
    np.fill_diagonal(adjacency, 0)
    degrees = adjacency.sum(axis=1)
    expected = (adjacency @ adjacency + adjacency) / (np.minimum.outer(degrees, degrees) + 1 - adjacency)
    np.fill_diagonal(expected, 0)
    np.testing.assert_allclose(square, expected, rtol=2e-5)
    assert np.array_equal(square, square.T)


def test_threads_change_no_bit(gapped, monkeypatch):
    monkeypatch.setattr(overlap, "PRODUCT_TILE_SIZE", 130)
    one, three = (find_modules(gapped, threads=threads) for threads in (1, 3))
    assert one.power_fits.equals(three.power_fits)
    assert np.array_equal(one.linkage, three.linkage)
    assert one.labels.equals(three.labels)


def test_units_and_order_do_not_matter(simulated):
    random = np.random.default_rng(2)
    changed = simulated * random.uniform(1e-3, 1e3, 500) + 1e4
    changed = changed.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    assert find_modules(changed).labels[simulated.columns].equals(find_modules(simulated).labels)


def test_unusable_genes_and_samples_are_counted_and_change_nothing(simulated):
    dirty = simulated.assign(flat=0.1, empty=np.nan, sparse=simulated["g1"][:100])
    dirty.loc["failed"] = dirty.iloc[0, :30] + 1
    clean, modules = find_modules(simulated), find_modules(dirty)
    assert modules.labels.tolist() == [*clean.labels, 0, 0, 0]
    assert modules.clustered.equals(simulated.columns)
    assert "3 (flat, empty, sparse)" in modules.notes[0]
    assert "1 (failed)" in modules.notes[1]


@pytest.mark.parametrize("correlation", ["pearson", "bicor"])
def test_copies_of_a_gene_share_its_module(simulated, correlation):
    copied = pd.concat([simulated, *[simulated["g211"]] * 40], axis=1)
    labels = find_modules(copied, 3, correlation=correlation).labels["g211"]
    assert len(labels) == 41
    assert labels.min() == labels.max() > 0


@pytest.mark.parametrize(
    "x",
    [
        noise(200, 100),
        noise(4, 4),
        noise(30, 19),
        pd.DataFrame(np.tile(noise(9, 1), 5)),
        pd.DataFrame(np.eye(8)),
    ],
)
@pytest.mark.parametrize("power", [None, 30])
def test_no_module_is_a_result(x, power):
    modules = find_modules(x, power)
    assert not modules.labels.any()
    assert hierarchy.is_valid_linkage(modules.linkage)


def test_no_module_is_under_the_minimum_size(simulated):
    # Here WGCNA's reassignment revives a dissolved module with a single gene.
    assert find_modules(simulated, 2, 30).labels.value_counts().min() >= 30


@pytest.mark.parametrize(("samples", "unsigned"), [(19, 9), (20, 8), (29, 8), (30, 7), (39, 7), (40, 6)])
def test_power_falls_back_by_sample_count(samples, unsigned):
    fits = pd.DataFrame({"power": [1, 2], "r_squared": [0.5, 0.85]})
    assert choose_power(fits, samples=samples, network="unsigned")[0] == unsigned
    assert choose_power(fits, samples=samples, network="signed")[0] == 2 * unsigned


def test_a_fallback_is_reported():
    modules = find_modules(noise(50, 1).to_numpy() + 0.1 * noise(50, 60))
    assert modules.power == 6
    assert "so 6 was used" in modules.notes[0]


def test_nullable_numbers_are_read(gapped):
    assert find_modules(gapped.astype("Float64"), 4).labels.equals(find_modules(gapped, 4).labels)


def test_the_usual_path_loads_neither_numba_nor_scipy():
    script = (
        "import sys, eigenvote, numpy, pandas;"
        "x = pandas.DataFrame(numpy.random.default_rng(1).random((9, 50)));"
        "eigenvote.find_modules(x.mask(x < 0.1));"
        "print({'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"power": 0}, "power must be a number from 1 to 30"),
        ({"power": "auto"}, "power must be"),
        ({"power": np.nan}, "power must be"),
        ({"min_size": 2.5}, "min_size must be a whole number"),
        ({"threads": 0}, "threads must be"),
        ({"network": "singed"}, "Did you mean 'signed'"),
        ({"correlation": "kendall"}, "pearson, bicor"),
        ({"merge_height": 2}, "merge_height must be"),
        ({"deep_split": True}, "deep_split must be"),
        ({"max_genes": 29}, "raise max_genes"),
        ({"x": np.ones((9, 9))}, "pandas frame"),
        ({"x": noise(3, 30)}, "at least 4 samples"),
        ({"x": pd.DataFrame()}, "at least 4 samples"),
        ({"x": noise(9, 30) * np.nan}, "at least 4 samples"),
        ({"x": noise(9, 30).assign(sample="a")}, "do not hold numbers: sample"),
        ({"x": noise(9, 30).assign(silent=-np.inf)}, "infinite values.*silent"),
    ],
)
def test_bad_input_is_explained(settings, message):
    with pytest.raises(InputError, match=message):
        find_modules(**{"x": noise(9, 30), **settings})
