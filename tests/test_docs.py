"""The docs are true of the code."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import eigenvote

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config" / "README.md"]


def test_the_reference_and_the_rule_graph_are_current():
    generate = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    assert (ROOT / "docs" / "api.md").read_text() == generate["reference"](), "Run docs/generate.py."
    drawn = re.findall(r">(\w+)</text>", (ROOT / "docs" / "rules.svg").read_text())
    assert set(drawn) == set(re.findall(r'label = "(\w+)"', generate["rule_graph"]()))


def test_the_tables_of_formats_are_current():
    formats = runpy.run_path(str(ROOT / "docs" / "generate.py"))["formats"]
    assert (ROOT / "docs" / "formats.md").read_text() == formats(), "Run docs/generate.py."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == eigenvote.__version__


def test_a_classifier_is_one_file_and_one_line(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.DOTALL))
    for folder in ("src", "workflow"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "src/eigenvote/classifiers/centroid.py").write_text(blocks["python"])
    with (tmp_path / "src/eigenvote/classifiers/registry.yaml").open("a") as registry:
        registry.write(blocks["yaml"])
    script = """
from dataclasses import replace
import eigenvote
from eigenvote.cohorts.frames import frame_cohort
from eigenvote.model.fitting import fit
from eigenvote.model.model_file import save_model
from eigenvote.settings.study import Study
x, y = eigenvote.simulated_cohort()
cohort = replace(frame_cohort(x, name="train", scale="auto"), labels=y)
save_model(fit([cohort], Study.in_memory(classifiers=["centroid"], modules={"min_size": 10**6}))[0], "model")
x, y = eigenvote.simulated_cohort(seed=2)
print((eigenvote.load_model("model").predict(x, classifier="centroid")["predicted"] == y).mean())
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "src", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert float(done.stdout) > 0.7
