import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.copies import find_originals, group_specimens


def cohort_of(matrix):
    values = pd.DataFrame(np.asarray(matrix)).add_prefix("S", axis=0)
    labels = pd.Series(np.nan, values.index, dtype="str")
    return Cohort("train", values, values.columns.to_series(), labels.to_frame(), labels)


def noisy(values, noise):
    return values + noise * values.std().to_numpy() * np.random.default_rng(5).normal(size=values.shape)


@pytest.mark.parametrize(
    ("genes", "noise"), [(300, 0), (300, 0.1), (300, 0.3), (300, 0.6), (30, 0.1), (5, 0)]
)
def test_fifty_samples_three_times_each(simulate_cohort, genes, noise):
    values = simulate_cohort((25, 25)).values.iloc[:, -genes:]
    found = group_specimens(cohort_of(noisy(values.loc[values.index.repeat(3)], noise)))
    assert found.copies == tuple((f"S{row}", f"S{row + 1}", f"S{row + 2}") for row in range(0, 150, 3))
    assert found.patients.nunique() == 50


@pytest.mark.parametrize("genes", [4, 10, 30, 300])
@pytest.mark.parametrize(("sizes", "effect"), [((100, 100), 1), ((6, 40), 10), ((5,) * 5, 10)])
def test_different_patients_stay_apart(simulate_cohort, genes, sizes, effect):
    cohort = simulate_cohort(sizes, effect=effect / 2)
    found = group_specimens(replace(cohort, values=cohort.values.iloc[:, -genes:]))
    assert found.patients is None
    assert not found.copies


def test_copies_join_declared_patients_and_only_undeclared_ones_are_named(simulate_cohort):
    values = simulate_cohort().values
    cohort = cohort_of(pd.concat([values, noisy(values, 0.2).iloc[:2]]))
    patients = cohort.values.index.to_series().replace({"S100": "S0", "S101": "S50"})
    found = group_specimens(replace(cohort, patients=patients))
    assert found.copies == (("S1", "S101"),)
    assert found.patients[["S1", "S50", "S101"]].nunique() == 1
    assert found.patients.nunique() == 99
    assert group_specimens(cohort, limit=1).patients is None


def test_any_number_of_plain_copies_are_one_group(simulate_cohort):
    values = simulate_cohort().values
    found = group_specimens(cohort_of(values.iloc[[*range(100), *[0] * 30]]))
    assert [len(group) for group in found.copies] == [31]


@pytest.mark.parametrize("process", [lambda x: x, lambda x: x + 2, lambda x: (x - x.mean()) / x.std()])
def test_training_samples_are_found_in_another_cohort(simulate_cohort, process):
    known = simulate_cohort().values
    new = pd.concat([simulate_cohort(seed=1).values, noisy(known, 0.3).iloc[:3].add_prefix("new", axis=0)])
    assert find_originals(known, process(new)).to_dict() == {f"new{name}": name for name in known.index[:3]}
    assert find_originals(known, new.iloc[-1:]).tolist() == [known.index[2]]
    assert find_originals(known, new, limit=1).empty


def test_memory_is_not_quadratic():
    cohort = cohort_of(np.random.default_rng(0).normal(size=(4000, 20)))
    tracemalloc.start()
    group_specimens(cohort)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4000**2 * 0.6


@pytest.mark.parametrize("name", ["mile", "vdx", "transfers/aml_karyotype/kohlmann"])
def test_real_patients_stay_apart_and_their_copies_do_not(shared_data, name):
    values = pd.read_csv(shared_data / name / "expression.tsv.gz", sep="\t", index_col=0).T
    assert not group_specimens(cohort_of(values)).copies
    tripled = noisy(values.iloc[np.repeat(range(50), 3)], 0.3)
    assert [len(group) for group in group_specimens(cohort_of(tripled)).copies] == [3] * 50
