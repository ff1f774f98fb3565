"""The transcriptional network classifier on real cohorts, by the workflow's steps, over three seeds."""

import numpy as np
import pytest
from eigenvote.classifiers.profiles import fit_examples
from sklearn.metrics import roc_auc_score

from eigenvote.classifiers.tnc import fit_tnc
from eigenvote.cohorts.loading import load_cohort
from eigenvote.io.sources import fetch_sources
from eigenvote.model.model import Model
from eigenvote.model.scoring import score_own, score_tests
from eigenvote.model.splits import class_order, prepare_training, split_cohort
from eigenvote.settings.schema import defaults

SEEDS = (1, 2, 3)


def read(folder, *, name="train", label="label"):
    names = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
    files = {key: str(folder / file) for key, file in names.items() if (folder / file).exists()}
    return load_cohort(
        name,
        {"label": label},
        fetch_sources(files, downloads={}),
        training=name == "train",
        seed=1,
        limits=defaults()["limits"],
    )


def fit_model(cohort, seed):
    training = prepare_training(cohort, class_order(cohort, None), genes=defaults()["genes"], remove={})
    features, examples = fit_examples(training, None, protocol="robust")
    network = fit_tnc(examples, seed=seed)
    assert len(network.signature) <= 50
    return Model(features, {"tnc": network})


@pytest.mark.parametrize(
    ("name", "label", "least"), [("lung_gse3141", "label", 0.84), ("mile", "disease", 0.92)]
)
def test_cross_validated_accuracy(shared_data, name, label, least):
    cohort, right = read(shared_data / name, label=label), []
    for seed in SEEDS:
        for fold in range(1, 6):
            training, held_out = split_cohort(cohort, fold, folds=5, seed=seed)
            scores = score_own(fit_model(training, seed), held_out)
            right.extend(scores.predictions["tnc"].calls == scores.truth)
    assert np.mean(right) >= least


@pytest.mark.parametrize("name", ["vantveer", "sotiriou"])
def test_arrays_to_rna_seq(shared_data, name):
    cohort, scanb, areas = read(shared_data / name), read(shared_data / "scanb", name="scanb"), []
    for seed in SEEDS:
        tested = score_tests(
            fit_model(cohort, seed), cohort, [scanb], how={"scanb": "auto"}, limits=defaults()["limits"]
        )
        areas.append(
            roc_auc_score(tested["scanb"].truth, tested["scanb"].predictions["tnc"].probabilities[:, 1])
        )
    assert np.mean(areas) >= 0.95
