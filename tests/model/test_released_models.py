"""Models of every released format must open whole, and score as they did.

tests/reference/models/make.sh adds the files of a new format. Never replace those of a released one.
"""

import io
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from eigenvote import load_model
from eigenvote.cli.main import app
from eigenvote.model.model_file import FORMAT_VERSION

FOLDER = Path(__file__).parents[1] / "reference" / "models"
SAMPLES = str(FOLDER / "simulated_samples.tsv")
MODELS = sorted(FOLDER.glob("*.eigenvote"))


def test_every_format_has_its_models():
    kinds = ("robust", "paper", "panel", "ratios")
    wanted = {f"format{version}-{kind}" for version in range(1, FORMAT_VERSION + 1) for kind in kinds}
    assert wanted <= {model.stem for model in MODELS}


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.stem)
def test_a_released_model_scores_as_it_did(model):
    answers = pd.read_csv(model.with_suffix(".tsv"), sep="\t", index_col="sample")
    assert set(load_model(model).classifiers) == set(answers["classifier"])
    for (classifier, way), expected in answers.groupby(["classifier", "way"]):
        flags = ["--classifier", classifier] + ["--reference", SAMPLES] * (way == "reference")
        done = CliRunner().invoke(app, ["predict", str(model), SAMPLES, *flags], catch_exceptions=False)
        found = pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col="sample")
        columns = expected.columns.drop(["classifier", "way"])
        pd.testing.assert_frame_equal(found[columns], expected[columns], atol=1e-6, rtol=0, check_dtype=False)


@pytest.mark.parametrize("name", ["robust", "paper"])
def test_an_old_model_can_be_saved_again(tmp_path, name):
    old = load_model(FOLDER / f"format1-{name}.eigenvote")
    old.save(tmp_path / "again.eigenvote")
    samples = pd.read_csv(SAMPLES, sep="\t", index_col=0).T
    with pytest.warns(UserWarning, match="one class") if name == "paper" else nullcontext():
        tables = [
            model.predict(samples, samples if name == "paper" else None)
            for model in (old, load_model(tmp_path / "again.eigenvote"))
        ]
    pd.testing.assert_frame_equal(*tables)
