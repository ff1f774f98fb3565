"""The tutorial's commands, run as they are printed."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import yaml

from eigenvote.settings.schema import WORKFLOW, find_problems

TUTORIAL = (WORKFLOW / "docs" / "tutorial.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def test_its_studies_are_valid_and_the_first_is_what_init_writes():
    studies = list(map(yaml.safe_load, blocks("yaml")))
    assert studies[0] == yaml.safe_load((WORKFLOW / "config" / "config.yaml").read_text())
    assert [list(find_problems(study)) for study in studies] == [[]] * 3


def test_its_commands_lead_to_a_report_and_a_page_for_each_sample(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    script = "".join([*blocks("sh"), "eigenvote run study.yaml --report snakemake.zip"])
    for command in (["sh", "-ec", script], [sys.executable, "-c", "".join(blocks("python"))]):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "bayesian_network" in done.stdout
    assert (tmp_path / "roc.pdf").read_bytes().startswith(b"%PDF")

    calls = pd.read_csv(tmp_path / "calls.tsv", sep="\t")
    assert sorted(page.stem for page in (tmp_path / "pages").iterdir()) == sorted(calls["sample"])
    surest = calls.loc[calls["probability"].idxmax()]
    folds = pd.read_csv(tmp_path / "results/simulated/predictions.tsv", sep="\t").query(
        "classifier == 'bayesian_network' and cohort == 'cross_validation' and probability >= 0.9"
    )
    right = f"In 5-fold cross-validation, {folds['truth'].eq('case').sum()} of {len(folds)} calls of case"
    assert right in (tmp_path / "pages" / f"{surest['sample']}.html").read_text()

    with zipfile.ZipFile(tmp_path / "snakemake.zip") as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
    assert {"report.html", "hubs.tsv", "eigengenes.svg"} <= names
