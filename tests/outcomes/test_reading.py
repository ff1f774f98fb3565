from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.choosing import choose_samples, require_outcome
from eigenvote.errors import InputError
from eigenvote.settings.schema import find_problems
from eigenvote.settings.study import Study
from eigenvote.study.setting_checks import training_problems


def follow_up(events, times=("5", "7"), name="status", **spec):
    fields = pd.DataFrame({"months": times, name: events}, [f"S{n}" for n in range(len(times))], dtype="str")
    spec = {"time": "months", "event": name} | spec
    return choose_samples(fields, spec, {}, training=True, seed=0, outcome="survival")


@pytest.mark.parametrize(
    "events",
    [
        "1|0",
        "1.0|0.0",
        "TRUE|FALSE",
        "Yes|no",
        "Dead|Alive",
        " DECEASED|living ",
        "1:DECEASED|0:LIVING",
        "1:Recurred/Progressed|0:DiseaseFree",
        "1:DEAD WITH TUMOR|0:ALIVE OR DEAD TUMOR FREE",
        "relapse|no relapse",
        "event|censored",
    ],
)
def test_events_as_sheets_write_them(events):
    choice = follow_up(events.split("|"))
    assert choice.measures.to_dict("list") == {"time": [5, 7], "event": [1, 0]}
    assert choice.labels.tolist() == ["event", "censored"]


@pytest.mark.parametrize(
    ("events", "name", "named"),
    [
        (["2", "1"], "status", "'2'"),
        (["Died of Disease", "Died of Other Causes"], "status", "Died of Other Causes"),
        (["0:DECEASED", "1:LIVING"], "status", "0:DECEASED"),
        (["1", "0"], "censored", "named 'censored'"),
        (["yes", "no"], "is_alive", "named 'is_alive'"),
    ],
)
def test_an_ambiguous_coding_is_refused_until_the_events_are_named(events, name, named):
    with pytest.raises(InputError, match=f"{named}.*event_values"):
        follow_up(events, name=name)
    assert follow_up(events, name=name, event_values=events[0]).measures["event"].tolist() == [1, 0]


@pytest.mark.parametrize(("time", "named"), [("-3", r"negative for S1 \(-3\)"), (">60", r"'>60' \(S1\)")])
def test_a_bad_time_is_refused_by_name_unless_excluded(time, named):
    with pytest.raises(InputError, match=named):
        follow_up(["1", "0"], ["5", time])
    assert follow_up(["1", "0"], ["5", time], exclude=["S1"]).measures.index.tolist() == ["S0"]


def test_decimal_commas_and_gaps():
    choice = follow_up(["1", "1", "0", None, "1"], ["116,6333", "2,125", "[Not Available]", "4", "0"])
    np.testing.assert_array_equal(choice.measures["time"], [116.6333, 2.125, np.nan, np.nan, 0])
    assert choice.labels.isna().tolist() == [False, False, True, True, False]


def test_separators_of_thousands_are_not_taken_for_decimals():
    assert follow_up(["1", "0"], ["397", "1\xa0762"]).measures["time"].tolist() == [397, 1762]
    assert follow_up(["1", "0"], ["39", "1.762"]).measures["time"].tolist() == [39, 1.762]
    for time in ("1.762", "1,762"):
        with pytest.raises(InputError, match=f"{time} could be decimals or thousands"):
            follow_up(["1", "0"], ["397", time])


def test_a_test_cohort_gives_both_fields_or_neither():
    fields = pd.DataFrame(columns=["months"])
    require_outcome(fields, {}, "survival", training=False)
    require_outcome(fields, {}, "none", training=True)
    with pytest.raises(InputError, match="Set `event`"):
        require_outcome(fields, {"time": "months"}, "survival", training=False)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"train": {"expression": "x", "time": "t"}}, "train.time: .* set `outcome: survival`"),
        ({"outcome": "survival", "positive": "Dead"}, "positive: `outcome: survival` has no use"),
        ({"outcome": "survival", "protocol": "paper"}, "protocol: the paper's networks call classes"),
        ({"outcome": "continuous", "classifiers": ["pam"]}, "Remove pam"),
        ({"outcome": "none", "panel": {"genes": 5}}, "panel: `outcome: none` has no use"),
        ({"outcome": "survial"}, "Did you mean 'survival'"),
    ],
)
def test_settings_of_another_outcome_are_refused(settings, problem):
    assert (
        pd.Series(find_problems({"name": "x", "train": {"expression": "x"}} | settings))
        .str.contains(problem)
        .any()
    )


def test_an_outcomes_defaults_yield_to_the_study():
    assert vars(Study.in_memory(outcome="none").genes) == {"keep": 1, "max": 12000}
    assert vars(Study.in_memory(outcome="survival", genes={"keep": 0.333}).genes) == {
        "keep": 0.333,
        "max": 3000,
    }


def test_what_cannot_be_learned_is_found_before_the_run(with_outcome):
    def problems(cohort, **settings):
        return " ".join(training_problems([cohort], Study.in_memory(**settings)))

    followed, measured = with_outcome("survival"), with_outcome("continuous")
    assert not problems(followed, outcome="survival")
    assert "too few events" in problems(followed, outcome="survival", limits={"min_events": 99})
    assert "nobody was followed until 1825" in problems(
        followed, outcome="survival", survival={"times": [1825]}
    )
    in_days = replace(followed, name="days", measures=followed.measures * [30, 1])
    assert "in one unit" in " ".join(
        training_problems([followed, in_days], Study.in_memory(outcome="survival"))
    )
    as_classes = problems(replace(measured, labels=measured.samples["size"]))
    assert "`outcome: continuous`" in as_classes
    assert "drop_classes" not in as_classes
    constant = replace(measured, measures=measured.measures.assign(value=3.0))
    assert "is 3 in 100 of 100" in problems(constant, outcome="continuous")
