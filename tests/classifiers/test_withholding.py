"""On simulated samples, whose tissue is made by raising the shipped markers."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import eigenvote
from eigenvote.cli.main import app
from eigenvote.cohorts.frames import frame_cohort
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.model.fitting import fit
from eigenvote.model.saved_model import SavedModel
from eigenvote.platforms.causes import Cause
from eigenvote.platforms.markers import MARKER_TABLE
from eigenvote.settings.study import Study

pytestmark = pytest.mark.filterwarnings("ignore:No call for", "ignore:Unlike anything")
MARKERS = pd.read_csv(MARKER_TABLE, sep="\t", comment="#", dtype=str)
MARKERS["ensembl"] = MARKERS["ensembl"].str.split().str[0] + ".7"


def samples(tissue, count=30, *, seed=1, ids="symbol"):
    biology, draws = np.random.default_rng(0), np.random.default_rng(seed)
    markers = MARKERS.dropna(subset="ensembl").drop_duplicates("symbol")
    on = markers["tissue"].isin([tissue, "epithelium", "stroma", "housekeeping"])
    levels = np.r_[np.where(on, 11.5, 4) + biology.normal(size=len(on)), biology.normal(7, 2, 3600)]
    classes = np.arange(count) % 2
    values = levels + draws.normal(0, 0.5, (count, len(levels)))
    values[:, -40:] += classes[:, None] + draws.normal(0, 0.2, (count, 1))
    genes = [*markers[ids], *(f"SIM{number}" for number in range(3600))]
    index = [f"{tissue}{seed}_{number}" for number in range(count)]
    return pd.DataFrame(values, index, genes), pd.Series(np.array(["a", "b"])[classes], index)


def fitted(x, y):
    cohort = replace(frame_cohort(x, name="train", scale="log"), labels=y)
    study = Study.in_memory(classifiers=["bayesian_network"], genes={"keep": 0.02})
    return SavedModel(**vars(fit([cohort], study, threads=1)[0]))


@pytest.fixture(scope="module")
def model():
    return fitted(*samples("breast"))


@pytest.fixture(scope="module")
def spoiled():
    """Twenty good samples, then one of each kind that cannot be judged, and their causes."""
    x, draws = samples("breast", 20, seed=2)[0], np.random.default_rng(0)
    good = x.iloc[0]
    reads = draws.multinomial(10_000, 2**good / (2**good).sum())
    bad = {
        "liver": (samples("liver", 1)[0].iloc[0], Cause.OTHER_TISSUE),
        "flat": (good * 0 + 7, Cause.CONSTANT),
        "scrambled": (draws.permutation(good), Cause.SCRAMBLED),
        "shallow": (np.log2(100 * reads + 1), Cause.TOO_FEW_READS),
        "sparse": (good.where(good.index == "ALB"), Cause.MOSTLY_MISSING),
    }
    rows = pd.DataFrame([np.asarray(values) for values, _ in bad.values()], list(bad), x.columns)
    return pd.concat([x, rows]), [""] * 20 + [cause for _, cause in bad.values()]


@pytest.mark.parametrize("as_batch", [False, True])
def test_each_kind_is_withheld_for_its_cause_and_moves_no_other_call(model, spoiled, as_batch):
    x, causes = spoiled
    calls, good = model.predict(x, x if as_batch else None), x[:20]
    assert calls["withheld"].tolist() == causes
    assert calls[20:][["predicted", "probability", "score"]].isna().all(axis=None)
    pd.testing.assert_frame_equal(calls[:20], model.predict(good, good if as_batch else None))


def test_the_command_withholds_from_a_saved_model_and_succeeds(model, spoiled, tmp_path):
    x, causes = spoiled
    model.save(tmp_path / "model")
    x.T.to_csv(tmp_path / "x.tsv", sep="\t")
    paths = [str(tmp_path / name) for name in ("model", "x.tsv", "out.tsv")]
    done = CliRunner().invoke(app, ["predict", *paths[:2], "-o", paths[2]])
    assert done.exit_code == 0, done.output
    assert "No call for 1 of 25 samples (another tissue): liver." in done.output
    assert pd.read_csv(paths[2], sep="\t")["withheld"].fillna("").tolist() == causes


@pytest.mark.parametrize("ids", ["entrez", "ensembl"])
def test_markers_are_known_by_every_kind_of_id(model, ids):
    for tissue, cause in [("breast", ""), ("urothelium", Cause.OTHER_TISSUE)]:
        assert set(model.predict(samples(tissue, 4, seed=3, ids=ids)[0])["withheld"]) == {cause}


def test_a_batch_under_the_wrong_ids_is_withheld_whole(model):
    x = samples("breast", seed=4)[0]
    x.columns = np.random.default_rng(0).permutation(x.columns)
    assert set(model.predict(x, x)["withheld"]) == {Cause.SCRAMBLED}


def test_a_rare_class_may_be_of_another_tissue():
    x = pd.concat([samples("breast", 40)[0], samples("liver", 5)[0]])
    mixed = fitted(x, pd.Series(x.index.str[:5], x.index))
    assert set(mixed.predict(samples("liver", 4, seed=5)[0])["predicted"]) == {"liver"}
    assert mixed.predict(samples("prostate", 4)[0])["predicted"].isna().all()


def test_the_papers_protocol_calls_every_sample(spoiled):
    x, y = samples("breast")
    cohort = replace(frame_cohort(x, name="train", scale="log"), labels=y)
    study = Study.in_memory(protocol="paper", classifiers=["gene_score"], genes={"keep": 0.02})
    paper = SavedModel(**vars(fit([cohort], study, threads=1)[0]))
    assert paper.predict(spoiled[0][:-1], same_platform=True)["predicted"].notna().all()


@pytest.mark.parametrize(("names", "blank"), [(["a", "b"], ""), ([-1, 1], -2)])
def test_an_estimator_gives_no_class_and_even_odds(spoiled, names, blank):
    x, y = samples("breast")
    estimator = eigenvote.EigengeneClassifier(keep=0.02).fit(x, y.map(dict(zip("ab", names, strict=True))))
    with pytest.warns(UserWarning, match="No call for"):
        assert estimator.predict(spoiled[0]).tolist() == names * 10 + [blank] * 5
    assert (estimator.predict_proba(spoiled[0])[20:] == 0.5).all()


def test_real_liver_is_withheld_and_real_breast_is_not(shared_data):
    read = eigenvote.read_expression
    breast = shared_data / "transfers" / "breast_grade"
    x = read(breast / "expo" / "expression.tsv.gz")[:100]
    real = fitted(x, pd.read_csv(breast / "expo" / "samples.tsv", sep="\t", index_col=0)["label"][x.index])
    geo = shared_data / "formats" / "geo"
    liver = load_unlabelled(geo / "GSE14520-GPL571_series_matrix.txt.gz", annotation=geo / "GPL96.txt.gz")
    liver = liver.values.set_axis(liver.genes.fillna("none"), axis=1)
    assert (real.predict(liver)["withheld"] == Cause.OTHER_TISSUE).mean() >= 0.9
    assert (real.predict(read(breast / "scanb" / "expression.tsv.gz"))["withheld"] != "").mean() <= 0.03
