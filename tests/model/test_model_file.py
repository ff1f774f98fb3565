"""The saved model: what it holds, and what is refused."""

import io
import json
import re
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_allclose

from eigenvote import InputError, load_model
from eigenvote.model.model_file import save_model
from eigenvote.settings.study import Study


@pytest.fixture(scope="module")
def cohort(simulate_cohort):
    return simulate_cohort((47, 54))


@pytest.fixture(scope="module")
def model(cohort, fit_model):
    return fit_model(cohort, classifiers=Study.in_memory().classifiers)


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.eigenvote"
    save_model(model.keeping(Study.in_memory().saved_classifiers), path)
    return path


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def rewritten(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in content.items():
            file.writestr(name, data)
    return path


def array_bytes(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_a_saved_model_scores_the_same(model, simulate_cohort, score_new, tmp_path):
    new = simulate_cohort(seed=1, platform=1)
    save_model(model, tmp_path / "model")
    again = score_new(load_model(tmp_path / "model"), new)
    for name, prediction in score_new(model, new).predictions.items():
        assert_allclose(again.predictions[name].probabilities, prediction.probabilities, atol=1e-12)


def test_a_default_model_holds_no_samples_values_unless_an_svm_is_named(
    model, cohort, saved, score_new, tmp_path
):
    def holds_a_sample(path):
        arrays = [np.load(io.BytesIO(data)) for name, data in members(path).items() if name.endswith(".npy")]
        numbers = np.concatenate([array.ravel() for array in arrays if array.dtype.kind == "f"])
        return np.isin(eigengenes.round(9), numbers.round(9)).all(axis=1).any()

    eigengenes = score_new(model, cohort, same_platform=True).eigengenes.to_numpy()
    save_model(model.keeping(Study.in_memory(classifiers=["svm_radial"]).saved_classifiers), tmp_path / "svm")
    assert holds_a_sample(tmp_path / "svm")
    assert not holds_a_sample(saved)
    assert cohort.values.index[0].encode() not in saved.read_bytes()
    with pytest.raises(InputError, match="name it in `classifiers`"):
        load_model(saved).predict(cohort.values, classifier="svm_top600")


def test_the_file_names_no_python_path(saved):
    tags = re.findall(r'"record": \["([^"]+)"', members(saved)["manifest.json"].decode())
    assert len(set(tags)) > 10
    assert all(re.fullmatch(r"[a-z0-9-]+", tag) for tag in tags)


@pytest.mark.parametrize("seed", range(12))
def test_damage_is_refused_or_harmless(saved, tmp_path, seed):
    whole = saved.read_bytes()
    place = np.random.default_rng(seed).integers(len(whole))
    damaged = whole[:place] if seed < 3 else whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
    (tmp_path / "model").write_bytes(damaged)
    try:
        load_model(tmp_path / "model").save(tmp_path / "again")
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert (tmp_path / "again").read_bytes() == whole


@pytest.mark.parametrize("fault", ["huge array", "wrong shape", "not a model", "foreign record", "bomb"])
def test_content_that_no_model_has_is_refused(saved, tmp_path, fault):
    content, head = members(saved), {"format": "eigenvote-model", "version": 2}
    huge = io.BytesIO()
    np.lib.format.write_array_header_1_0(huge, {"descr": "<f8", "fortran_order": False, "shape": (10**12,)})
    content |= {
        "huge array": {"0.npy": huge.getvalue()},
        "wrong shape": {name: array_bytes(np.ones(3)) for name in content if name.endswith(".npy")},
        "not a model": {"manifest.json": json.dumps(head | {"content": [1, 2]})},
        "foreign record": {"manifest.json": json.dumps(head | {"content": {"record": ["pathlib.Path", {}]}})},
        "bomb": {"0.npy": bytes(10**8)},
    }[fault]
    with pytest.raises(InputError, match=r"damaged|unpacks"):
        load_model(rewritten(tmp_path / "model", content))


def test_a_newer_or_absent_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no model file"):
        load_model(tmp_path / "model")
    manifest = json.dumps({"format": "eigenvote-model", "version": 99})
    with pytest.raises(InputError, match="Upgrade eigenvote"):
        load_model(rewritten(tmp_path / "model", {"manifest.json": manifest}))
