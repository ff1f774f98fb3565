import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenvote.modules.eigengenes import Eigengenes, component_weights


def standardised(values):
    return (values - values.mean()) / values.std()


def fit(genes, labels, classes):
    return Eigengenes.from_weights(genes, component_weights(genes, labels, classes))


def test_eigengenes_equal_wgcnas_on_repeated_rows(r_table):
    genes = standardised(r_table("simulated_values"))
    labels = pd.Series(np.repeat([1, 2, 3], [50, 20, 10]), genes.columns)
    found = fit(genes, labels, r_table("simulated_samples")["two"].to_numpy()).project(genes)
    assert_allclose(found, standardised(r_table("wgcna_eigengenes")), atol=1e-8)


def test_eigengenes_equal_wgcnas_on_mile(shared_data):
    def read(path):
        return pd.read_csv(shared_data / path, sep="\t", index_col=0)

    genes = standardised(read("mile/expression.tsv.gz").T)
    labels = read("reference/wgcna_mile_modules.tsv")["unsigned"]
    classes = (read("mile/samples.tsv")["disease"] == "AML").to_numpy(int)
    found = fit(genes, labels[labels > 0], classes).project(genes)
    assert found.corrwith(read("reference/wgcna_mile_eigengenes.tsv")).min(skipna=False) >= 0.9999


def test_part_of_the_genes_keep_the_spread_and_report_their_noise(simulate_cohort):
    genes = standardised(simulate_cohort((1000, 1000)).values.iloc[:, :40])
    eigengenes = fit(genes, pd.Series(1, genes.columns), np.arange(2000) % 2)
    whole, part = eigengenes.project(genes)["ME1"], eigengenes.project(genes.iloc[:, :5])["ME1"]
    assert np.polyfit(whole, part, 1)[0] == pytest.approx(1, abs=1e-6)
    assert eigengenes.noise(genes.iloc[:, :5]).iloc[0, 0] == pytest.approx((part - whole).var(), rel=0.25)
    assert_allclose(eigengenes.noise(genes), 0, atol=1e-12)
    assert_allclose(eigengenes.coverage(genes.iloc[:, :5]), 5 / 40)
    assert eigengenes.project(genes.iloc[:, :0]).isna().all(axis=None)
