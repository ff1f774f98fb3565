import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigenvote import EigengeneClassifier, InputError, TranscriptionalNetworkClassifier, load_model
from eigenvote.settings.schema import defaults

QUICK = EigengeneClassifier(count=10, voters=3, threads=1)


@parametrize_with_checks([QUICK, TranscriptionalNetworkClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_defaults_are_a_studys():
    study = defaults()
    expected = {"protocol": study["protocol"], "seed": study["seed"], "keep": study["genes"]["keep"]}
    expected |= study["modules"] | study["networks"] | study["tnc"]
    expected |= {"scale": "auto", "absolute": None, "threads": None}
    for estimator in (EigengeneClassifier(), TranscriptionalNetworkClassifier()):
        assert estimator.get_params().items() <= expected.items()


def test_pipeline_and_grid_search(simulate_cohort):
    cohort = simulate_cohort()
    grid = {
        "eigengeneclassifier__protocol": ["paper", "robust"],
        "eigengeneclassifier__min_size": np.array([10]),
    }
    search = GridSearchCV(make_pipeline(SimpleImputer(), QUICK), grid, cv=3).fit(cohort.values, cohort.labels)
    assert search.best_params_["eigengeneclassifier__protocol"] == "robust"
    assert search.best_score_ > 0.95


@pytest.mark.parametrize("estimator", [QUICK, TranscriptionalNetworkClassifier()])
def test_shuffled_labels_give_chance(simulate_cohort, estimator):
    cohort = simulate_cohort((80, 80))
    shuffled = np.random.default_rng(0).permutation(cohort.labels)
    assert cross_val_score(estimator, cohort.values, shuffled, scoring="roc_auc").mean() < 0.62


@pytest.mark.parametrize("estimator", [EigengeneClassifier(count=10), TranscriptionalNetworkClassifier()])
def test_adapting_to_a_platform_that_lacks_genes(simulate_cohort, estimator, tmp_path):
    cohort, new = simulate_cohort(absolute=False), simulate_cohort(seed=1, platform=1)
    values = new.values.iloc[:, ::2].reindex(columns=cohort.values.columns)
    estimator.fit(cohort.values, cohort.labels).save(tmp_path / "model")
    assert estimator.adapt(values).score(values, new.labels) > 0.9
    assert estimator.adaptation_ is None
    assert load_model(tmp_path / "model").features.class_names == ("a", "b")
    with pytest.warns(UserWarning, match="one class only"):
        estimator.adapt(values[new.labels == "a"])
    with pytest.raises(InputError, match="--reference"):
        estimator.adapt(values).save(tmp_path / "adapted")
    with pytest.raises(InputError, match="folder that exists"):
        estimator.save(tmp_path / "absent" / "model")


def test_unlogged_values_are_logged_as_in_a_study(simulate_cohort):
    cohort = simulate_cohort()
    logged = cohort.values.clip(lower=0) + 1
    expected = clone(QUICK).fit(logged, cohort.labels).predict_proba(logged)
    unlogged = clone(QUICK).fit(2**logged, cohort.labels)
    assert_allclose(unlogged.predict_proba(2**logged), expected, atol=1e-6)
    as_given = clone(QUICK).set_params(scale="log").fit(2**logged, cohort.labels)
    assert as_given.model_.features.standard.means.max() > 10 * logged.max().max()


def test_samples_that_the_command_line_refuses_or_flags(simulate_cohort):
    cohort = simulate_cohort()
    estimator, values = clone(QUICK).fit(cohort.values, cohort.labels), cohort.values.copy()
    with pytest.raises(InputError, match="`adapt`"):
        estimator.predict(values - values.mean())
    with pytest.raises(InputError, match="values for 0 of"):
        estimator.predict(values * np.nan)
    values.iloc[3] = np.random.default_rng(0).permutation(values.iloc[3].to_numpy())
    with pytest.warns(UserWarning, match=r"trusted: S0_3\.$"):
        estimator.predict(values)


@pytest.mark.filterwarnings("ignore:Unlike anything")
def test_folds_after_a_scaler_or_with_a_stray_column_are_scored(simulate_cohort):
    cohort, estimator = simulate_cohort(), TranscriptionalNetworkClassifier()
    aged = cohort.values.assign(age=np.linspace(30, 80, len(cohort.values)))
    for pipeline in (make_pipeline(MinMaxScaler(), estimator), estimator):
        assert cross_val_score(pipeline, aged, cohort.labels, cv=10, error_score="raise").mean() > 0.85


def test_an_equal_prior_takes_out_the_training_odds(simulate_cohort):
    cohort = simulate_cohort((90, 10))
    odds = [
        np.log(
            clone(QUICK)
            .set_params(prior=prior, voters=1)
            .fit(cohort.values, cohort.labels)
            .predict_proba(cohort.values)
        )
        @ [-1, 1]
        for prior in ("equal", "training")
    ]
    assert_allclose((odds[0] - odds[1]).max(), np.log(9))  # less where noise flattens the odds
    with pytest.raises(InputError, match=r"networks\.prior"):
        EigengeneClassifier(protocol="paper", prior="equal").fit(cohort.values, cohort.labels)


def test_eigengenes_and_bad_settings(simulate_cohort):
    cohort = simulate_cohort()
    eigengenes = (
        EigengeneClassifier(count=5, power=4).fit(cohort.values, cohort.labels).eigengenes(cohort.values)
    )
    assert eigengenes.index.equals(cohort.values.index)
    assert_allclose(eigengenes.std(), 1)
    with pytest.raises(InputError, match="Did you mean 'robust'"):
        EigengeneClassifier(protocol="robsut").fit(cohort.values, cohort.labels)


def test_frames_as_they_are_read_from_files(simulate_cohort):
    cohort, estimator = simulate_cohort(), TranscriptionalNetworkClassifier()
    repeated = cohort.values.rename(columns={"G1": "G0"})
    assert estimator.fit(repeated, cohort.labels).score(repeated, cohort.labels) > 0.9
    with pytest.raises(InputError, match="same order"):
        estimator.predict(repeated.iloc[:, ::-1])
    with pytest.raises(InputError, match="y is NaN for S0_3"):
        estimator.fit(repeated, cohort.labels.mask(cohort.labels.index == "S0_3"))
    with pytest.warns(UserWarning, match="different orders"):
        estimator.fit(repeated, cohort.labels[::-1])
