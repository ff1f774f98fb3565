from dataclasses import replace

import numpy as np
import pytest

from eigenvote import InputError, load_model
from eigenvote.classifiers.interface import Prediction
from eigenvote.classifiers.operating_point import calls_problems, fit_operating_point
from eigenvote.evaluation.operating_points import operating_points_table
from eigenvote.model.fitting import fit
from eigenvote.model.model_file import save_model
from eigenvote.settings.study import CallSettings, Study


@pytest.mark.parametrize(("rule", "code"), [("sensitivity", 1), ("specificity", 0)])
def test_new_samples_reach_the_asked_share_on_average(rule, code):
    draws, reached = np.random.default_rng(0), []

    def predicted(classes):
        return Prediction.from_log_scores(np.c_[np.zeros(len(classes)), draws.normal(classes)])

    for _ in range(400):
        classes = np.repeat([0, 1], 29)
        point = fit_operating_point(CallSettings(**{rule: 0.9}), predicted(classes), classes)
        reached.append(np.mean(point.apply(predicted(np.full(100, code))).calls == code))
    assert np.mean(reached) == pytest.approx(0.9, abs=0.01)


@pytest.mark.filterwarnings("ignore:Unlike anything")
@pytest.mark.parametrize("calls", [{"sensitivity": 0.95}, {"min_probability": 0.8}])
def test_the_saved_model_calls_as_its_study_asked(simulate_cohort, tmp_path, calls):
    study = replace(Study.in_memory(calls=calls, classifiers=["bayesian_network"]), comparators=[])
    model, fitted = fit([simulate_cohort((80, 80), effect=0.2)], study)
    save_model(model, tmp_path / "model")
    new = simulate_cohort((200, 200), effect=0.2, seed=1)
    found = load_model(tmp_path / "model").predict(new.values, same_platform=True)
    (chosen,) = operating_points_table(model, fitted).query("chosen").itertuples()
    if "sensitivity" in calls:
        assert chosen.sensitivity >= 0.95
        assert ((found["predicted"] == "b") == (found["probability"] >= chosen.probability)).all()
        assert (found["predicted"][new.labels == "b"] == "b").mean() > 0.9
    else:
        unsure = found["probability"].between(0.2, 0.8, inclusive="neither")
        assert 1 - unsure.mean() == pytest.approx(chosen.called, abs=0.2)
        assert found["predicted"].isna().equals(unsure)
        assert set(found["withheld"][unsure]) == {"under min_probability"}


def test_a_share_that_training_cannot_vouch_for_is_refused():
    calls = CallSettings(sensitivity=0.95)
    assert not list(calls_problems(calls, {"a": 5, "b": 19}))
    assert "at most 0.94" in next(calls_problems(calls, {"a": 50, "b": 18}))
    assert "two classes" in next(calls_problems(calls, dict.fromkeys("abc", 50)))
    with pytest.raises(InputError, match="give one of"):
        Study.in_memory(calls={"sensitivity": 0.9, "min_probability": 0.8})
