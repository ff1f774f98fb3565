import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score
from typer.testing import CliRunner

from eigenvote import InputError
from eigenvote.cli.main import app
from eigenvote.io.writing import write_table

SAMPLES = [f"{number:03}" for number in range(80)]


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Write simulated predictions as runs, and compare them."""
    monkeypatch.chdir(tmp_path)

    def run(*flags, **runs):
        for name, rows in runs.items():
            (tmp_path / name).mkdir(exist_ok=True)
            rows = rows.assign(classifier="bayesian_network")
            write_table(rows, f"{name}/predictions.tsv")
            metrics = rows.groupby(["classifier", "cohort"]).size().rename("n").reset_index()
            write_table(metrics, f"{name}/metrics.tsv")
        arguments = ["compare", *runs, "--pairs", "pairs.tsv", "-o", "metrics.tsv", *flags]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def calls(noise, *, cohort="new", seed=0):
    truth = np.random.default_rng(seed).integers(2, size=80)
    chance = 1 / (1 + np.exp(1 - 2 * truth - np.random.default_rng(noise).normal(0, noise, 80)))
    return pd.DataFrame(
        {"cohort": cohort, "sample": SAMPLES, "truth": truth, "predicted": (chance > 0.5).astype(int)}
        | {"probability": chance, "probability_0": 1 - chance, "probability_1": chance}
    )


def test_shared_samples_are_paired_whatever_their_cohort_is_called(compare):
    sharp, blunt = calls(1), calls(4, cohort="left_out_new")
    text = compare(sharp=sharp, blunt=blunt[:70][::-1], unrelated=calls(1, seed=1))
    (row,) = pd.read_csv("pairs.tsv", sep="\t").itertuples()
    assert (row.run, row.other, row.other_cohort, row.shared) == ("sharp", "blunt", "left_out_new", 70)
    first, second = (roc_auc_score(each["truth"][:70], each["probability"][:70]) for each in (sharp, blunt))
    assert row.auc_difference == pytest.approx(first - second)
    right = [(each["truth"] == each["predicted"])[:70] for each in (sharp, blunt)]
    discordant = binomtest((right[0] & ~right[1]).sum(), (right[0] != right[1]).sum())
    assert row.mcnemar_pvalue == pytest.approx(discordant.pvalue)
    assert pd.read_csv("metrics.tsv", sep="\t")["run"].tolist() == ["sharp", "unrelated", "blunt"]
    assert "delong_pvalue" in text


def test_risks_and_numbers_are_paired_too(compare):
    draws = np.random.default_rng(0)
    value, rows = draws.normal(size=80), pd.DataFrame({"cohort": "new", "sample": SAMPLES})
    guesses = {"good": value + draws.normal(0, 0.3, 80), "poor": draws.normal(size=80)}
    compare(**{name: rows.assign(time=np.exp(-value), event=1, risk=each) for name, each in guesses.items()})
    assert pd.read_csv("pairs.tsv", sep="\t").eval(
        "concordance_difference > 0.2 and concordance_pvalue < 0.01"
    )[0]
    compare(
        **{name: rows.assign(truth=value, predicted=each, predicted_low=0) for name, each in guesses.items()}
    )
    assert pd.read_csv("pairs.tsv", sep="\t").eval("rmse_difference < -0.5 and rmse_pvalue < 0.01")[0]


def test_what_cannot_be_compared_is_said(compare):
    assert "No paired tests" in compare(one=calls(1), two=calls(1, seed=1))
    with pytest.raises(InputError, match="two or more"):
        compare(one=calls(1))
    with pytest.raises(InputError, match="no classifier 'tnc'"):
        compare("--classifier", "tnc", one=calls(1), two=calls(2))
