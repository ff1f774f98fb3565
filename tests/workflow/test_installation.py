import os
import re
import subprocess
import sys
import tomllib
import zipfile

import yaml

from eigenvote.settings.schema import WORKFLOW


def test_the_wheel_runs_a_study_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=WORKFLOW, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert str(tmp_path) in python("-c", "from eigenvote.settings.schema import WORKFLOW; print(WORKFLOW)")
    eigenvote = ("-c", "from eigenvote.cli.main import main; main()")
    python(*eigenvote, "init")
    with (tmp_path / "study.yaml").open("a") as study:
        study.write("validation: {folds: 0}\nclassifiers: [bayesian_network]\n")
    python(*eigenvote, "run", "study.yaml", "--cores", "1")
    assert (tmp_path / "results/simulated/report.html").exists()
    files = ("results/simulated/model.eigenvote", "results/simulated/input/simulated_counts.tsv")
    assert len(python(*eigenvote, "predict", *files).splitlines()) == 81


def test_the_conda_environment_has_the_jobs_dependencies_at_the_locked_versions():
    pins = yaml.safe_load((WORKFLOW / "envs" / "eigenvote.yaml").read_text())["dependencies"][-1]["pip"]
    assert set(pins) <= set((WORKFLOW / "requirements.txt").read_text().split())
    declared = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [{re.match(r"[\w-]+", line)[0].lower() for line in lines} for lines in (declared, pins)]
    assert names[0] - names[1] == {"snakemake", "typer"}


def test_the_declared_floors_are_the_versions_under_test():
    pins = set((WORKFLOW / "requirements.txt").read_text().split())
    declared = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {line.lower().replace(">=", "==") for line in declared} <= pins
