import numpy as np
import pandas as pd
import pytest

from eigenvote import InputError
from eigenvote.modules import preservation
from eigenvote.modules.preservation import module_preservation


@pytest.fixture(scope="module")
def cohorts(simulated, stored):
    labels = stored("labels.tsv")["fractional_power"].set_axis(simulated.columns)
    return simulated, stored("simulated_test.tsv.gz"), labels


@pytest.mark.parametrize("network", ["unsigned", "signed"])
def test_matches_wgcna(cohorts, stored, network):
    theirs = stored("preservation.tsv").query("network == @network").set_index("module").sort_index()
    ours = module_preservation(*cohorts, network=network, permutations=200).set_index("module")
    assert ours["size"].equals(cohorts[2].value_counts()[ours.index])
    for column in ("z_summary", "median_rank"):
        assert ours[column].corr(theirs[column], method="spearman") >= 0.95
    scores = ["z_summary", "z_density", "z_connectivity"]
    np.testing.assert_allclose(ours[scores], theirs[scores], rtol=0.2, atol=0.3)  # both are Monte Carlo


@pytest.mark.parametrize("correlation", ["pearson", "bicor"])
def test_kept_and_lost_modules_are_told_apart_despite_gaps(cohorts, gapped, correlation):
    _, test, labels = cohorts
    test = test.mask(gapped.isna()).sample(frac=0.8, axis=1, random_state=1)
    table = module_preservation(gapped, test, labels, correlation=correlation).set_index("module")
    kept, lost = labels[:70].mode()[0], labels[170:210].mode()[0]
    assert table["z_summary"][kept] > 10
    assert table["z_summary"][lost] < 2
    assert table["size"][kept] == (labels[test.columns] == kept).sum()


def test_bicor_withstands_a_wild_sample(cohorts):
    reference, test, labels = cohorts
    wild = test.copy()
    wild.iloc[0] = np.random.default_rng(1).normal(0, 100, 500)
    pearson, bicor = (
        module_preservation(reference, wild, labels, permutations=30, correlation=name)["z_summary"].max()
        for name in ("pearson", "bicor")
    )
    assert pearson < 5 < 10 < bicor


def test_seed_decides_and_threads_do_not(cohorts):
    one, two, other = (
        module_preservation(*cohorts, permutations=10, seed=seed, threads=threads)
        for seed, threads in ((1, 1), (1, 2), (2, 1))
    )
    assert one.equals(two)
    assert not one.equals(other)


def test_large_modules_are_sampled_but_report_their_size(cohorts, monkeypatch):
    whole = module_preservation(*cohorts, permutations=30)
    monkeypatch.setattr(preservation, "MAX_MODULE_SIZE", 20)
    sampled = module_preservation(*cohorts, permutations=30)
    assert sampled["size"].equals(whole["size"])
    assert sampled["z_summary"][0] < whole["z_summary"][0]


def test_modules_that_cannot_be_scored_keep_their_row(cohorts):
    reference, test, labels = cohorts
    test = test.copy()
    test[labels.index[labels == 1][2:]] = 7.0
    table = module_preservation(reference, test, labels, permutations=5)
    assert table["size"][0] == 2
    assert table["z_summary"].isna().tolist() == [True] + [False] * (labels.max() - 1)
    for useless in (test[:3], test.add_prefix("other")):
        nothing = module_preservation(reference, useless, labels)
        assert nothing.columns.equals(table.columns)
        assert nothing["z_summary"].isna().sum() == labels.max()
    assert module_preservation(reference, test, labels * 0).empty


def test_bad_input_is_explained(cohorts):
    reference, test, labels = cohorts
    with pytest.raises(InputError, match="permutations must be"):
        module_preservation(*cohorts, permutations=1)
    with pytest.raises(InputError, match="repeat: g1"):
        module_preservation(reference, pd.concat([test, test["g1"]], axis=1), labels)
