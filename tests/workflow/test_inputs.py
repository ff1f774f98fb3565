"""The rules that read a study's inputs."""

import os
import re
import shutil

from eigenvote.cli.work_files import load
from tests.studies.mirror import serving

STUDY = """
name: study
positive: yes
train:
  expression: {address}values.tsv
  samples: "{{v2}}/samples.tsv"
  label: label
  classes: {{yes: a, 0: b}}
  filter: {{day: 2020-01-05}}
gene_sets: "{{v2}}/sets.gmt"
interactions: edges.tsv
gene_ids: overridden.tsv
downloads: {{cache: cache}}
"""
WORK = "results/study/work"


def test_inputs_are_read_as_typed_and_again_when_they_change(tmp_path, run_workflow, simulate_cohort):
    def run(*flags, **options):
        done = run_workflow(tmp_path, "study.yaml", *flags, "--config", "gene_ids=none", **options)
        return done.stdout, set(re.findall(r"rule (\w+):", done.stdout))

    def replace_by_older(name, old, new):
        file = tmp_path / name
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, (1e9, 1e9))

    cohort, folder = simulate_cohort(), tmp_path / "{v2}"
    folder.mkdir()
    cohort.values.T.to_csv(folder / "values.tsv", sep="\t", index_label="gene")
    cohort.samples.assign(day="2020-01-05").to_csv(folder / "samples.tsv", sep="\t", index_label="sample")
    (folder / "sets.gmt").write_text("pathway\t\tG1\tG2\n")
    (tmp_path / "edges.tsv").write_text("G1\tG2\n")
    with serving(folder) as downloads:
        (tmp_path / "study.yaml").write_text(STUDY.format(address=downloads["geo"].rstrip("/") + "/"))
        run(f"{WORK}/downloaded/train")
        shutil.rmtree(tmp_path / "cache")
        run(f"{WORK}/gene_sets.pickle", f"{WORK}/interactions.pickle")
    assert set(load(tmp_path / WORK / "train.pickle").cohorts[0].labels) == {"yes", "0"}

    replace_by_older("{v2}/sets.gmt", "G", "X")
    replace_by_older("edges.tsv", "G", "X")
    _, planned = run("--dry-run", "--until", "clear_for_learning")
    assert planned == {"read_gene_sets", "read_interactions", "check", "clear_for_learning"}
    replace_by_older("{v2}/samples.tsv", "\ta\t", "\tb\t")
    assert "read_training" in run("--dry-run")[1]
