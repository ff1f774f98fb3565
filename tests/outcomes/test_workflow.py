import pandas as pd
import pytest
import yaml
from sklearn.metrics import adjusted_rand_score

from eigenvote import read_results
from eigenvote.settings.schema import WORKFLOW, find_problems


@pytest.mark.parametrize("name", ["simulated-survival", "simulated-continuous", "metabric-survival"])
def test_the_shipped_studies_are_valid(name):
    assert not find_problems(yaml.safe_load((WORKFLOW / "config" / f"{name}.yaml").read_text()))


def test_modules_alone_run_from_files_to_the_report(run_workflow, tmp_path):
    run_workflow(tmp_path, WORKFLOW / "config" / "simulated-modules.yaml")
    results = tmp_path / "results" / "simulated-modules"
    found, planted = (
        pd.read_csv(path, sep="\t", index_col="gene")["module"]
        for path in (results / "modules.tsv", tmp_path / "results/simulated/input/planted_modules.tsv")
    )
    assert adjusted_rand_score(found, planted[found.index]) > 0.9
    assert not (results / "metrics.tsv").exists()
    page = (results / "report.html").read_text()
    assert "8 of 8 are strongly preserved" in page
    assert "with lesion_mm in" in page
    assert "optimistic" not in page


@pytest.mark.parametrize(("outcome", "metric"), [("survival", "concordance"), ("continuous", "correlation")])
def test_the_shipped_miniatures_run_to_the_report(tmp_path, run_workflow, outcome, metric):
    study = yaml.safe_load((WORKFLOW / "config" / f"simulated-{outcome}.yaml").read_text())
    run_workflow(tmp_path, study | {"validation": {"folds": 0}})
    results = read_results(tmp_path / "results" / study["name"])
    unseen = results.metrics.query("cohort != 'train' and classifier == 'bayesian_network'")
    assert unseen[f"{metric}_low"].item() > 0.5 * (outcome == "survival")
    assert metric in (results.folder / "report.html").read_text().lower()
