from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigenvote import (
    EigengeneClassifier,
    EigengeneTransformer,
    InputError,
    TranscriptionalNetworkClassifier,
    find_modules,
    load_model,
)

QUICK = EigengeneClassifier(count=10, voters=3, threads=1)


@parametrize_with_checks([QUICK, TranscriptionalNetworkClassifier(), EigengeneTransformer(threads=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "setting",
    [
        {"network": "signed"},
        {"correlation": "bicor"},
        {"merge_height": 0.95},
        {"deep_split": 4, "min_size": 3},
    ],
)
def test_module_settings_mean_what_they_do_in_find_modules(simulate_cohort, setting):
    cohort = simulate_cohort()
    expected = find_modules(cohort.values, power=4, threads=1, **setting)
    classifier = clone(QUICK).set_params(protocol="paper", module_samples="all", keep=1)
    for estimator in (EigengeneTransformer(threads=1), classifier):
        found = estimator.set_params(power=4, **setting).fit(cohort.values, cohort.labels).modules_
        assert adjusted_rand_score(found.labels[expected.labels.index], expected.labels) == 1


def test_the_transformer_gives_each_modules_first_principal_component(simulate_cohort):
    x = simulate_cohort().values
    transformer = EigengeneTransformer(power=4, threads=1).set_output(transform="pandas")
    eigengenes = transformer.fit_transform(x)
    assert eigengenes.columns.tolist() == transformer.get_feature_names_out().tolist()
    assert eigengenes.index.equals(x.index)
    labels = transformer.modules_.labels
    component = make_pipeline(StandardScaler(), PCA(1)).fit_transform(x[labels.index[labels == 2]])
    assert abs(np.corrcoef(component[:, 0], eigengenes["ME2"])[0, 1]) > 1 - 1e-6
    assert_allclose(transformer.transform(x.iloc[[3]]), eigengenes.iloc[[3]])


@pytest.mark.parametrize("estimator", [QUICK, EigengeneTransformer(threads=1)])
def test_an_anndata_is_taken_as_its_frame(simulate_cohort, estimator):
    cohort = simulate_cohort()
    data = SimpleNamespace(to_df=lambda: cohort.values)
    method = "transform" if hasattr(estimator, "transform") else "predict_proba"
    answers = [getattr(clone(estimator).fit(x, cohort.labels), method)(x) for x in (cohort.values, data)]
    assert_allclose(*answers)


def test_several_cohorts_keep_their_own_scales_and_genes(simulate_cohort):
    parts = [
        simulate_cohort(sizes, seed=n, platform=n) for n, sizes in enumerate([(40, 10), (10, 40), (30, 30)])
    ]
    x = pd.concat([parts[0].values.iloc[:, :270], 2 ** parts[1].values.iloc[:, 30:]])
    y, cohorts = pd.concat([parts[0].labels, parts[1].labels]), np.repeat(["array", "rnaseq"], 50)
    fitted = clone(QUICK).fit(x, y, cohorts)
    assert [platform.name for platform in fitted.model_.features.platforms] == ["array", "rnaseq"]
    assert fitted.score(parts[2].values, parts[2].labels) > 0.9
    with pytest.raises(InputError, match="tell the cohorts apart"):
        clone(QUICK).fit(x, np.repeat(["a", "b"], 50), cohorts=cohorts)
    with pytest.raises(InputError, match="each of the 100 samples"):
        clone(QUICK).fit(x, y, cohorts[:9])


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
    pure = values[new.labels == "a"]
    with pytest.warns(UserWarning, match="one class"):
        estimator.adapt(pure).predict(pure)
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
    assert unlogged.scale_ != "log"
    assert clone(QUICK).set_params(scale="log").fit(2**logged, cohort.labels).scale_ == "log"


def test_samples_that_the_command_line_refuses_or_flags(simulate_cohort):
    cohort = simulate_cohort()
    estimator, values = clone(QUICK).fit(cohort.values, cohort.labels), cohort.values.copy()
    with pytest.raises(InputError, match="`adapt`"):
        estimator.predict(values - values.mean())
    with pytest.raises(InputError, match="has 0 of the model"):
        estimator.predict(values * np.nan)
    values.iloc[3] = np.random.default_rng(0).permutation(values.iloc[3].to_numpy())
    with pytest.warns(UserWarning, match="No call for 1 of 100 samples.*: S0_3"):
        estimator.predict(values)


@pytest.mark.filterwarnings("ignore:Unlike anything")
def test_folds_after_a_scaler_or_with_a_stray_column_are_scored(simulate_cohort):
    cohort, estimator = simulate_cohort(), TranscriptionalNetworkClassifier()
    aged = cohort.values.assign(age=np.linspace(30, 80, len(cohort.values)))
    for pipeline in (make_pipeline(MinMaxScaler(), estimator), estimator):
        assert cross_val_score(pipeline, aged, cohort.labels, cv=4, error_score="raise").mean() > 0.85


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
    assert_allclose(eigengenes.std(), 1, atol=0.1)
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
