"""The built-in study, run once as a user would."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from sklearn.metrics import adjusted_rand_score

from eigenvote.settings.schema import WORKFLOW
from eigenvote.settings.study import Study

pytestmark = pytest.mark.xdist_group("built-in")

STUDY = yaml.safe_load((WORKFLOW / "config" / "config.yaml").read_text())
COUNTS = "results/simulated/input/simulated_counts.tsv"


def eigenvote(folder, *arguments):
    command = [Path(sys.executable).with_name("eigenvote"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built-in")
    done = eigenvote(folder, "run", "--cores", "2")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def results(folder):
    return folder / "results" / "simulated"


def test_every_classifier_is_measured_on_every_cohort(results, read):
    metrics = read(results, "metrics").set_index(["cohort", "classifier"])
    names = Study.in_memory().classifiers
    cohorts = ["train", "cross_validation", "simulated_rnaseq"]
    assert sorted(metrics.index) == sorted(pd.MultiIndex.from_product([cohorts, names]))
    assert metrics.xs("bayesian_network", level=1)["auc"].between(0.88, 0.995).all()
    assert metrics["auc"].between(metrics["auc_low"], metrics["auc_high"]).all()

    predictions = read(results, "predictions")
    right = (predictions["truth"] == predictions["predicted"]).groupby(
        [predictions.cohort, predictions.classifier]
    )
    assert_allclose(right.mean()[metrics.index], metrics["accuracy"], atol=1e-7)
    assert (results / "report.html").stat().st_size > 100_000


def test_the_planted_modules_are_found(results, read):
    found = read(results, "modules").merge(read(results / "input", "planted_modules"), on="gene")
    small = read(results, "network_modules").query("origin == 'small'")["module"]
    assigned = found[(found["module_x"] > 0) & ~("ME" + found["module_x"].astype(str)).isin(small)]
    assert len(assigned) > 0.75 * (found["module_y"] > 0).sum()
    assert adjusted_rand_score(assigned["module_x"], assigned["module_y"]) > 0.98


def test_predict_agrees_with_the_workflow_even_on_one_sample(folder, results, read):
    expected = (
        read(results, "predictions").query("cohort == 'simulated_rnaseq'").set_index(["classifier", "sample"])
    )
    pd.read_csv(folder / COUNTS, sep="\t").iloc[:, [0, 5]].to_csv(folder / "one.csv", index=False)
    for file, name, size in (
        (COUNTS, "bayesian_network", 80),
        ("one.csv", "bayesian_network", 1),
        (COUNTS, "tnc", 80),
    ):
        done = eigenvote(
            folder, "predict", results / "model.eigenvote", file, "--classifier", name, "--reference", COUNTS
        )
        found = pd.read_csv(io.StringIO(done.stdout), sep="\t", index_col="sample")
        assert len(found) == size
        assert_allclose(found["probability"], expected.loc[name].loc[found.index, "probability"], atol=1e-6)


def test_predict_takes_every_option(folder, results, read):
    model, array = results / "model.eigenvote", STUDY["train"]["expression"]
    options = ["--annotation", STUDY["train"]["annotation"], "--scale", "log", "--same-platform"]
    assert eigenvote(folder, "predict", model, array, *options, "-o", "array.tsv").returncode == 0
    expected = read(results, "predictions").query("cohort == 'train' and classifier == 'bayesian_network'")
    assert_allclose(read(folder, "array")["probability"], expected["probability"], atol=1e-6)

    counts = pd.read_csv(folder / COUNTS, sep="\t", index_col=0).iloc[:, :8]
    ids = pd.Series(counts.index, [f"ENSG{number:011}" for number in range(len(counts))], name="symbol")
    ids.to_csv(folder / "ids.tsv", sep="\t", index_label="ensembl")
    counts.set_axis(ids.index).to_csv(folder / "ensembl.tsv", sep="\t", index_label="gene")
    adapted = ["predict", model, "ensembl.tsv", "--reference", "ensembl.tsv"]
    assert "table of gene ids" in eigenvote(folder, *adapted).stderr
    adapted += ["--gene-ids", "ids.tsv"]
    assert "--min-reference" in eigenvote(folder, *adapted).stderr
    assert "--min-overlap" in eigenvote(folder, *adapted, "--min-overlap", "0.95").stderr
    assert len(eigenvote(folder, *adapted, "--min-reference", "8").stdout.splitlines()) == 9


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([COUNTS, "-o", COUNTS], "already an input"),
        (["absent.tsv"], "absent.tsv"),
        ([COUNTS, "--classifier", "tcn"], "Did you mean 'tnc'"),
        ([COUNTS, "-o", "absent/out.tsv"], "absent"),
    ],
)
def test_predict_refuses_without_a_traceback(folder, results, arguments, message):
    done = eigenvote(folder, "predict", results / "model.eigenvote", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_predict_loads_no_heavy_library(folder, results):
    script = "import json, sys; from eigenvote.cli.main import app; app(standalone_mode=False); "
    script += "print(json.dumps([*sys.modules]))"
    command = [sys.executable, "-c", script, "predict", results / "model.eigenvote", COUNTS, "-o", "out.tsv"]
    loaded = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
    assert "eigenvote.model.model" in loaded
    assert not {"numba", "scipy.stats", "sklearn", "matplotlib", "pgmpy"}.intersection(loaded)


def test_a_second_run_does_nothing(folder, run_workflow):
    assert "Nothing to be done" in run_workflow(folder, None).stdout


@pytest.mark.parametrize(
    ("change", "redone", "kept"),
    [
        ({"networks": {"count": 50}}, "fit_network", "find_modules fit_comparators choose_genes"),
        ({"modules": {"min_size": 30}}, "find_modules", "choose_genes read_training read_cohort"),
        ({"tnc": {"max_genes": 9}}, "fit_comparators", "fit_network find_modules"),
        ({"tests": {}}, "score_cohorts", "choose_genes find_modules fit_network"),
        (
            {"downloads": {"timeout": 5, "retries": 0}, "limits": {"max_memory_gb": 64, "min_reference": 5}},
            "check",
            "read_training read_cohort read_gene_sets choose_genes",
        ),
        # These redo the check too, which must not hide what else they change.
        ({"protocol": "paper"}, "find_modules", "choose_genes"),
        ({"networks": {"prior": "training"}, "tests": {}}, "fit_network", "find_modules fit_comparators"),
        ({"networks": {"voters": 3}}, "find_modules", "choose_genes"),  # they are the inner folds
        ({"genes": {"keep": 0.2}}, "clear_for_learning", "read_training"),
    ],
)
def test_a_changed_setting_reruns_only_what_depends_on_it(folder, run_workflow, change, redone, kept):
    planned = set(re.findall(r"rule (\w+):", run_workflow(folder, STUDY | change, "--dry-run").stdout))
    assert {redone, "score_cohorts"} <= planned
    assert not planned.intersection(kept.split())


def test_init_writes_a_study_that_checks_out(tmp_path):
    assert eigenvote(tmp_path, "init").returncode == 0
    assert "exists already" in eigenvote(tmp_path, "init").stderr
    done = eigenvote(tmp_path, "check", "study.yaml")
    assert done.returncode == 0
    assert "90 case, 70 control" in done.stdout

    wrong = STUDY | {
        "positive": "cases",
        "gene_sets": "absent.gmt",
        "tests": {"new": {"expression": "absent.tsv"}},
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(wrong))
    done = eigenvote(tmp_path, "check", "study.yaml")
    assert done.returncode == 1
    assert all(word in done.stderr for word in ("Did you mean 'case'", "absent.gmt", "absent.tsv"))
