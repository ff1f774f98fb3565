from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenvote.cohorts.folds import assign_folds
from eigenvote.errors import InputError
from eigenvote.genes.choice import choose_genes
from eigenvote.genes.collapse import collapse_to_genes
from eigenvote.genes.moderated import moderated_test
from eigenvote.model.outcomes.classes import Classes


def test_best_probe_stands_for_its_gene_among_the_best_share(simulate_cohort):
    cohort = simulate_cohort()
    genes = pd.Series([f"gene{number % 120}" for number in range(300)], cohort.values.columns)
    genes.iloc[::7] = np.nan
    training = choose_genes(replace(cohort, genes=genes), Classes(("a", "b")), keep=0.3, most=1000)

    pvalues = moderated_test(cohort.values, (cohort.labels == "b").to_numpy(int))["pvalue"]
    expected = pvalues.nsmallest(90).groupby(genes).idxmin()
    assert training.genes.loc[training.kept, "probe"].to_dict() == expected.to_dict()
    assert training.genes["pvalue"].is_monotonic_increasing
    assert_allclose(training.values, cohort.values[training.genes["probe"]])
    assert (training.gene_pvalues >= training.genes["pvalue"] * (1 - 1e-9)).all()


def test_the_cap_and_sparse_probes(simulate_cohort):
    cohort = simulate_cohort()
    best = choose_genes(cohort, Classes(("a", "b")), keep=1, most=25).kept
    cohort.values.loc[cohort.values.index[:60], best[0]] = np.nan
    assert len(best) == 25
    assert best[0] not in choose_genes(cohort, Classes(("a", "b")), keep=1, most=25).genes.index


def test_no_annotated_probe_is_refused(simulate_cohort):
    cohort = simulate_cohort()
    with pytest.raises(InputError, match="annotation"):
        choose_genes(
            replace(cohort, genes=cohort.genes.where(lambda _: _ == "")),
            Classes(("a", "b")),
            keep=0.3,
            most=99,
        )


def test_a_new_cohort_gives_the_same_probe_or_else_the_mean():
    values = pd.DataFrame([[1.0, 2, 3, 5, 7, 9]], columns=["p1", "p2", "q1", "q2", "77", "other"])
    genes = pd.Series(["A", "A", "B", "B", "C", "D"], values.columns)
    found = collapse_to_genes(values, genes, pd.Series({"A": "p2", "B": "absent", "E": "77"}))
    assert found.to_dict("records") == [{"A": 2, "B": 4}]


@pytest.mark.parametrize("seed", range(10))
def test_folds_are_stratified_and_keep_patients_whole(seed):
    generator = np.random.default_rng(seed)
    patients = generator.integers(0, 60, 150)
    classes = generator.choice(3, 60, p=[0.5, 0.3, 0.2])[patients]
    grouped = assign_folds(classes, patients, count=5, seed=seed)
    assert (pd.Series(grouped).groupby(patients).nunique() == 1).all()
    assert (pd.crosstab(grouped, classes) > 0).all(axis=None)
    table = pd.crosstab(assign_folds(classes, None, count=5, seed=seed), classes)
    assert (table.max() - table.min() <= 1).all()
