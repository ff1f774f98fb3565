import numpy as np
import pandas as pd
import pytest

from eigenvote.survival.concordance import concordance_with_influence
from eigenvote.survival.cox import fit_cox
from eigenvote.survival.curves import kaplan_meier, logrank_pvalue
from eigenvote.survival.follow_up import FollowUp
from eigenvote.survival.screening import hazard_ratios, score_test


@pytest.fixture(scope="module")
def table(r_results):
    return pd.read_csv(r_results / "survival" / "simulated.tsv", sep="\t")


@pytest.fixture(params=["pooled", "stratified"])
def case(request, table, r_results):
    """The follow-up, and R's results by name."""
    stored = pd.read_csv(r_results / "survival" / "survival.tsv", sep="\t", index_col=[0, 1])["values"]
    strata = table["stratum"] * (request.param == "stratified")
    return FollowUp.of(table.assign(cohort=strata)), {
        name: pytest.approx([float(value) for value in values.split()], rel=1e-6)
        for name, values in stored[request.param].items()
    }


def test_cox_regression(table, case):
    follow_up, r = case
    coefficients, errors = fit_cox(table[["x", "y", "z"]].to_numpy(), follow_up)
    assert coefficients.tolist() == r["coefficients"]
    assert errors.tolist() == r["errors"]
    assert follow_up.martingale_residuals()[11::12].tolist() == r["martingale"]
    slope = fit_cox(table[["x"]].to_numpy(), follow_up.pooled())[0]
    assert slope.tolist() == r["plain_slope"]
    hazard = follow_up.cumulative_hazard(slope * table["x"].to_numpy(), np.array([0.5, 3, 8]))
    assert hazard.tolist() == r["baseline_hazard"]


def test_each_column_on_its_own(table, case):
    follow_up, r = case
    assert [score_test(table[["y", "x"]], follow_up).loc["x", "statistic"] ** 2] == r["score_test"]
    row = hazard_ratios(table[["y", "x"]], follow_up).loc["x"]
    assert row.iloc[:3].tolist() == r["hazard_ratio"]
    assert [row["pvalue"]] == r["wald_pvalue"]
    assert [row["proportional_pvalue"]] == r["proportional_pvalue"]


def test_concordance(table, case):
    follow_up, r = case
    value, influence = concordance_with_influence(table["x"].to_numpy(), follow_up)
    assert [value, influence @ influence] == r["concordance"]
    difference = influence - concordance_with_influence(-table["y"].to_numpy(), follow_up)[1]
    assert [difference @ difference] == r["difference_variance"]


def test_curves(table, case):
    follow_up, r = case
    assert [logrank_pvalue(table["x"].to_numpy() > 0, follow_up)] == r["logrank_pvalue"]
    curve = kaplan_meier(follow_up).set_index("time").loc[[3, 8]]
    assert [*curve["survival"], *curve["at_risk"]] == r["kaplan_meier"]


def test_a_missing_value_leaves_its_sample_out_and_a_constant_has_no_test(table):
    untied = table.assign(time=table["time"] + np.linspace(0, 0.5, len(table)))
    values = untied[["x"]].where(untied["z"] > -0.5).assign(constant=0.1)
    known = untied[values["x"].notna()]
    for screen, column in ((score_test, "statistic"), (hazard_ratios, "hazard_ratio")):
        found = screen(values, FollowUp.of(untied))[column]
        assert found["x"] == pytest.approx(screen(known[["x"]], FollowUp.of(known)).loc["x", column])
        assert np.isnan(found["constant"])


def test_degenerate_follow_up_gives_finite_fits_or_no_figure():
    table = pd.DataFrame({"time": np.arange(20.0), "event": 1})
    perfect = -table[["time"]] / 6
    assert 0 < fit_cox(np.hstack([perfect, perfect]), FollowUp.of(table), ridge=1)[0][0] < 10
    assert hazard_ratios(perfect, FollowUp.of(table))["hazard_ratio"].item() > 100
    nobody = FollowUp.of(table.assign(event=0))
    assert np.isnan(concordance_with_influence(table["time"].to_numpy(), nobody)[0])
    assert hazard_ratios(perfect, nobody).isna().all(axis=None)
    assert np.isnan(logrank_pvalue(np.arange(20) % 2, nobody))
    assert (kaplan_meier(nobody)["survival"] == 1).all()
