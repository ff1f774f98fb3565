"""Models of every released format must open whole, and score as they did.

tests/reference/models/make.sh adds the files of a new format. Never replace those of a released one.
"""

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenvote import load_model
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.model.model_file import FORMAT_VERSION
from eigenvote.model.scoring import score_new
from eigenvote.settings.schema import WORKFLOW

FOLDER = WORKFLOW / "tests" / "reference" / "models"


@pytest.mark.parametrize("protocol", ["robust", "paper"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_model_scores_as_it_did(version, protocol):
    model = load_model(FOLDER / f"format{version}-{protocol}.eigenvote")
    samples = load_unlabelled(FOLDER / "simulated_samples.tsv")
    reference = samples if protocol == "paper" else None
    scores = score_new(model, samples, reference=reference, same_platform=False, least_overlap=0, fewest=3)
    expected = pd.read_csv(FOLDER / f"format{version}-{protocol}.tsv", sep="\t", index_col=0)
    assert list(scores.predictions) == list(expected)
    for name, prediction in scores.predictions.items():
        assert_allclose(prediction.probabilities[:, 1], expected[name], atol=1e-6)
