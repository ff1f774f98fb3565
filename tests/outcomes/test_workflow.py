import pandas as pd
import pytest
import yaml
from sklearn.metrics import adjusted_rand_score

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
