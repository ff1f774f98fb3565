import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from eigenvote import InputError, find_modules
from eigenvote.modules.consensus import consensus_overlap
from eigenvote.modules.r_sampling import r_sample


@pytest.fixture(scope="module")
def second(stored):
    return stored("simulated_test.tsv.gz").copy()


def test_the_modules_are_those_of_wgcna(simulated, gapped, second, stored):
    cases = {
        "two": ([simulated, second], {"power": 4}),
        "three": ([second, simulated[:30], simulated[30:]], {"power": 3, "min_size": 10}),
        "signed": ([simulated, second], {"power": 8, "network": "signed", "merge_height": 0.3}),
        "bicor": ([simulated[:110], simulated[110:]], {"power": 3, "correlation": "bicor", "deep_split": 4}),
        "gaps": ([gapped, second], {"power": 3}),
    }
    for case, theirs in stored("consensus.tsv").items():
        ours = find_modules(cases[case][0], threads=1, **cases[case][1]).labels
        assert theirs.max() > 2
        assert adjusted_rand_score(ours, theirs) == 1, case
        assert np.array_equal(ours == 0, theirs == 0)


def test_the_calibration_sample_is_that_of_r(stored):
    for population, last in stored("draws.tsv").items():
        drawn = r_sample(int(population), min(int(population), 19_999), seed=54321)
        assert (drawn[-5:] + 1).tolist() == last.tolist()


def test_a_list_of_one_is_that_cohort(simulated):
    listed, alone = find_modules([simulated]), find_modules(simulated)
    assert listed.labels.equals(alone.labels)
    assert listed.power_fits.equals(alone.power_fits)


def test_one_power_serves_every_cohort(simulated, second):
    fits = [find_modules(x).power_fits["r_squared"] for x in (simulated, second, [simulated, second])]
    assert fits[2].equals(np.minimum(fits[0], fits[1]))


def test_cohorts_are_matched_by_name(simulated, second):
    shuffled = second.sample(frac=1, axis=1, random_state=1)
    assert find_modules([simulated, shuffled], 4).labels.equals(find_modules([simulated, second], 4).labels)
    with pytest.raises(InputError, match="these repeat: g1"):
        find_modules([simulated, pd.concat([second, second["g1"]], axis=1)])
    with pytest.raises(InputError, match="list is empty"):
        find_modules([])


def test_a_pair_takes_the_least_overlap_of_the_cohorts_that_measure_it():
    values = np.random.default_rng(1).uniform(0.01, 0.25, (60, 60)).astype(np.float32)
    truth = (values + values.T) * (1 - np.eye(60, dtype=np.float32))
    genes = [np.arange(50), np.arange(10, 60)]
    first, other = truth[:50, :50].copy(), truth[10:, 10:] ** 2  # calibration undoes the square
    weakest = np.unravel_index(np.where(other > 0, other, 1)[:40, :40].argmin(), (40, 40))
    other[weakest] = other[weakest[::-1]] = 1e-6

    consensus = consensus_overlap(iter([first, other]), genes, threads=1)
    truth[:10, 50:] = truth[50:, :10] = 0
    truth[10:, 10:][weakest] = truth[10:, 10:][weakest[::-1]] = 1e-3
    np.testing.assert_allclose(consensus, truth, rtol=1e-3)
    assert np.array_equal(consensus, consensus.T)


def test_genes_that_a_cohort_lacks_keep_their_modules(simulated):
    halves = [simulated[:110], simulated[110:]]
    whole = find_modules(halves, 4).labels
    lacking = [
        halves[0].drop(columns=simulated.columns[::5]),
        halves[1].drop(columns=whole.index[whole == 2][1::5]),
    ]
    labels = find_modules(lacking, 4).labels.reindex(whole.index).dropna()
    assert len(labels) == len(lacking[0].columns.union(lacking[1].columns))
    assert adjusted_rand_score(labels, whole[labels.index]) > 0.8


def test_a_panel_has_a_say_on_its_own_genes_only(simulated):
    alone = find_modules(simulated, 4).labels
    doubted, kept = (alone.index[alone == module] for module in (2, 1))
    panel = simulated[doubted.append(kept[:30])].copy()
    panel[doubted] = np.random.default_rng(1).normal(size=(len(panel), len(doubted)))
    labels = find_modules([panel, simulated], 4).labels[alone.index]
    assert (labels[doubted] == 0).mean() > 0.5
    assert adjusted_rand_score(labels.drop(doubted), alone.drop(doubted)) > 0.8


def test_a_tiny_cohort_is_left_out_unless_all_are_tiny(simulated, second):
    modules = find_modules([second[:6], simulated], 4)
    assert modules.labels.equals(find_modules(simulated, 4).labels)
    assert modules.notes[0].startswith("Cohort 1 was left out")
    assert not find_modules([second[:12], simulated[:12]], 4).notes


def test_memory_does_not_grow_with_the_cohorts():
    x = pd.DataFrame(np.random.default_rng(1).normal(size=(15, 800)))
    peaks = []
    for count in (2, 5):
        tracemalloc.start()
        find_modules([x] * count, threads=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 4 * 800**2 / 2
