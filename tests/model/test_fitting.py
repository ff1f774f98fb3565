import pandas as pd
import pytest

from eigenvote import InputError
from eigenvote.model.calls import prediction_rows
from eigenvote.model.coexpression import fit_modules
from eigenvote.model.cohort_scores import score_own
from eigenvote.model.fitting import fit_features, fit_genes, require_a_module
from eigenvote.model.outcomes.classes import Classes
from eigenvote.model.splits import study_splits
from eigenvote.settings.study import Study


def half_of_the_genes(cohort, **settings):
    study = Study.in_memory(genes={"keep": 0.5}, protocol="paper", **settings)
    return fit_genes([cohort], Classes(("a", "b")), study), study


@pytest.mark.parametrize(("count", "kept"), [(0, 150), (19, 150), (20, 20)])
def test_a_selection_too_small_for_a_module_gives_way(simulate_cohort, count, kept):
    training, study = half_of_the_genes(simulate_cohort())
    fitted = fit_features(training, study, selected=pd.Series(range(300), training.genes.index) < count)
    assert (len(fitted.labels), fitted.selection_too_small) == (kept, kept == 150)


def test_module_settings_that_cannot_work_are_refused(simulate_cohort):
    with pytest.raises(InputError, match=r"modules\.samples"):
        fit_features(*half_of_the_genes(simulate_cohort(), modules={"samples": "z"}))
    training, study = half_of_the_genes(simulate_cohort(), modules={"min_size": 140})
    with pytest.raises(InputError, match="No module was found"):
        require_a_module(fit_features(training, study), study)


def test_an_automatic_power_that_leaves_no_module_gives_way_to_the_usual_one(simulate_cohort, monkeypatch):
    monkeypatch.setattr("eigenvote.modules.detection.choose_power", lambda *_, **__: (30, []))
    modules = fit_modules(*half_of_the_genes(simulate_cohort()), threads=1)
    assert modules.power == 6
    assert modules.labels.any()
    assert "power 30" in modules.notes[-1]


def test_every_labelled_sample_is_held_out_once_in_each_repeat(simulate_cohort):
    cohort = simulate_cohort()
    cohort.labels.iloc[0] = None
    _, *folds = study_splits([cohort], Study.in_memory(validation={"folds": 4, "repeats": 2}))
    held_out = [fold.holding_out([cohort])[0].values.index for fold in folds]
    for repeat in (held_out[:4], held_out[4:]):
        assert sorted(sample for part in repeat for sample in part) == sorted(cohort.values.index[1:])
    assert not any(held_out[0].equals(part) for part in held_out[4:])
    for fold, part in zip(folds, held_out, strict=True):
        assert fold.learning([cohort])[0].values.index.intersection(part).empty


def test_the_positive_class_comes_last(simulate_cohort):
    assert Classes.of([simulate_cohort()], Study.in_memory(positive="a")).names == ("b", "a")


def test_scoring_a_cohort_in_parts_changes_nothing(simulate_cohort, fit_model, monkeypatch):
    cohort = simulate_cohort()
    model = fit_model(cohort, classifiers=["bayesian_network"])
    whole = score_own(model, [cohort])
    monkeypatch.setattr("eigenvote.model.cohort_scores.VALUES_AT_ONCE", 40 * cohort.values.shape[1])
    tables = (prediction_rows(each, model.main, ("a", "b")) for each in (whole, score_own(model, [cohort])))
    pd.testing.assert_frame_equal(*tables)
