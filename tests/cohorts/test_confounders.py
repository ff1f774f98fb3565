import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.confounders import find_confounders

LABELS = pd.Series(np.repeat(["ERneg", "ERpos"], 60))
EXACT = (LABELS == "ERpos").to_numpy()
ALMOST = EXACT ^ (np.arange(120) % 10 == 0)
DRAWS = np.random.default_rng(0)
DAYS = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(300 * ALMOST + DRAWS.permutation(120), "D"))


def named(labels=LABELS, **columns):
    return [found.field for found in find_confounders(pd.DataFrame(columns).astype(str), labels)]


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("site", np.where(ALMOST, "north", "south")),
        ("site", np.where(EXACT, "north", "south")),
        ("ward", np.where(ALMOST, "north", "south")),
        ("batch_id", 2 * DRAWS.integers(3, size=120) + ALMOST),
        ("rin", ALMOST + DRAWS.normal(0, 0.1, 120)),
        ("run_order", np.arange(120)),
        ("taken", DAYS),
        ("taken", DAYS.dt.strftime("%d/%m/%Y")),
        ("taken", DAYS.dt.strftime("%m/%d/%y")),
        ("taken", DAYS.dt.strftime("%b %d %Y")),
        ("scan_date", DAYS.dt.strftime("%Y%m%d")),
    ],
)
def test_a_field_that_almost_gives_the_label_is_found(name, column):
    assert named(**{name: column}) == [name]


def test_ids_and_the_labels_own_fields_are_passed_over():
    assert not named(
        name=[f"P{row}" for row in range(120)],
        serial=np.arange(120) + 1000,
        patient=np.arange(120) // 2,
        code=EXACT.astype(int),
        cohort=LABELS,
        percent=10 * EXACT + DRAWS.uniform(0, 10, 120),
        er_ihc=ALMOST,
        subtype=np.where(ALMOST, "luminal", "basal"),
        os_months=60 * ALMOST + DRAWS.uniform(0, 60, 120),
    )


def test_unrelated_fields_raise_no_alarm():
    columns = {f"batch{levels}": DRAWS.integers(levels, size=120) for levels in range(1, 40, 2)}
    assert not named(**columns, age=DRAWS.normal(size=120), empty=[None] * 120)


def test_one_class_of_several_from_its_own_site():
    labels = pd.Series(np.repeat(["a", "b", "c", None], 30))
    (found,) = find_confounders(pd.DataFrame({"site": np.where(labels == "b", "x", "y")}), labels)
    assert (found.class_name, found.agreement) == ("b", 1)
    assert "'site'" in found.sentence()
