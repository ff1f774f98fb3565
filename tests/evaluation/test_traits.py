import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eigenvote.cohorts.fields import read_trait
from eigenvote.evaluation.traits import traits_table, welch_pvalues


@pytest.fixture
def cohort():
    draws = np.random.default_rng(0)
    eigengenes = pd.DataFrame(draws.normal(size=(60, 3)), columns=["ME1", "ME2", "absent"]).assign(
        absent=np.nan
    )
    eigengenes.loc[:4, "ME2"] = np.nan
    fields = {
        "age": (50 + 5 * eigengenes["ME1"] + draws.normal(0, 9, 60))
        .round(1)
        .astype(str)
        .mask(lambda age: age.index > 54, "NA"),
        "sex": draws.choice(["female", "male"], 60),
        "site": draws.choice(["1", "2", "3"], 60),
        "id": [f"P{number}" for number in range(60)],
        "organism": "human",
    }
    return eigengenes, pd.DataFrame(fields)


def associate(cohort, **settings):
    return traits_table({"train": cohort[0]}, {"train": cohort[1]}, **settings).set_index(
        ["trait", "eigengene"]
    )


@pytest.mark.parametrize("module", ["ME1", "ME2"])
def test_associations_agree_with_scipy(cohort, module):
    table = associate(cohort, categorical=["site"])
    both = cohort[1].assign(value=cohort[0][module]).dropna()
    aged = both[both["age"] != "NA"]
    expected = {
        "age": stats.pearsonr(aged["age"].astype(float), aged["value"]),
        "sex": stats.pearsonr((both["sex"] == "male").astype(float), both["value"]),
    }
    for trait, result in expected.items():
        assert table.loc[(trait, module), ["association", "pvalue"]].tolist() == pytest.approx(list(result))
    by_site = stats.f_oneway(*(values for _, values in both.groupby("site")["value"]))
    assert table.loc[("site", module), "pvalue"] == pytest.approx(by_site.pvalue)
    assert table.loc[("sex", module), "contrast"] == "male vs female"
    assert table.loc[("age", module), "n"] == len(aged)


def test_every_testable_field_is_adjusted_together(cohort):
    table = associate(cohort).dropna(subset="pvalue")
    assert set(table.index) == {
        (trait, module) for trait in ("age", "sex", "site") for module in ("ME1", "ME2")
    }
    np.testing.assert_allclose(table["adjusted_pvalue"], stats.false_discovery_control(table["pvalue"]))


def test_traits_can_be_chosen(cohort):
    assert set(associate(cohort, traits=["sex"]).index.get_level_values(0)) == {"sex"}
    assert associate(cohort, traits=[]).empty


def test_numbers_are_read_as_people_type_them():
    assert read_trait(pd.Series(["1,5", " 2 ", "n/a", None, "-3.5", "4"])).tolist() == [1.5, 2, -3.5, 4]


@pytest.mark.parametrize("count", [2, 4])
def test_welch_agrees_with_scipy(count):
    draws = np.random.default_rng(1)
    classes = draws.integers(count, size=50)
    values = pd.DataFrame(draws.normal(0.4 * classes[:, None], 1 + classes[:, None], (50, 3)))
    groups = [values[classes == code] for code in range(count)]
    test = stats.ttest_ind if count == 2 else stats.f_oneway
    np.testing.assert_allclose(welch_pvalues(values, classes), test(*groups, equal_var=False).pvalue)


def test_numeric_ids_and_censored_times_get_no_correlation(cohort):
    draws = np.random.default_rng(2)
    added = {
        "PatientID": draws.integers(10**6, size=60),
        "patient_no": np.arange(60) // 3,
        "tube": draws.permutation(60) + 500,
        "time": draws.exponential(size=60),
        "t.dmfs": draws.exponential(size=60),
        "OS_MONTHS": draws.exponential(size=60),
        "event": draws.integers(2, size=60),
        "age_years": draws.integers(30, 90, size=60),
        "reads": draws.integers(10**7, size=60),
        "batch": draws.integers(4, size=60),
    }
    table = associate((cohort[0], pd.DataFrame(added).astype(str)))
    kinds = table.groupby("trait")["kind"].first().to_dict()
    assert kinds == {"event": "numeric", "age_years": "numeric", "reads": "numeric", "batch": "categorical"}
