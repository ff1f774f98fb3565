"""config/paper.yaml and config/paper-eigengenes.yaml, on small simulated files."""

import numpy as np
import pandas as pd

from eigenvote.cli.work_files import load

from .mirror import serving, shipped_study, write_mile


def results(folder, name):
    metrics = pd.read_csv(folder / "results" / name / "metrics.tsv", sep="\t", index_col=[0, 1])
    return metrics, (folder / "results" / name / "report.html").read_text()


def test_the_study_runs_from_its_accession_without_bcca(tmp_path, run_workflow):
    scores = write_mile(tmp_path / "served", ["AML"] * 34 + ["MDS"] * 26, probes=900, others=5)
    with serving(tmp_path / "served") as downloads:
        run_workflow(tmp_path, shipped_study("paper", tmp_path) | {"downloads": downloads})

    (train,) = load(tmp_path / "results/paper/work/train.pickle").cohorts
    assert train.labels.value_counts().to_dict() == {"AML": 34, "MDS": 26}
    assert train.patients.is_unique
    np.testing.assert_allclose(train.values, scores[:60], atol=1e-6)
    metrics, report = results(tmp_path, "paper")
    assert set(metrics.index.unique("cohort")) == {"train", "cross_validation"}
    assert metrics.loc[("svm_radial", "cross_validation"), "auc"] > 0.7
    assert all(text in report for text in ("bcca were not supplied", "cannot be filled", "0.932"))


def test_the_tables_are_rerun_from_the_eigengenes_of_both_cohorts(tmp_path, run_workflow):
    diseases = np.array(["AML", "MDS"] * 55)
    values = np.random.default_rng(0).normal(size=(110, 7)) + np.outer(
        diseases == "AML", [0, 3, 2, 0, 0, 0, 0]
    )
    eigengenes = pd.DataFrame(values).add_prefix("ME").add_prefix("S", axis=0).rename_axis("sample")
    for name, rows in (("mile", slice(80)), ("bcca", slice(80, None))):
        (folder := tmp_path / "data" / name).mkdir(parents=True)
        eigengenes[rows].to_csv(folder / "eigengenes.tsv", sep="\t")
        eigengenes[[]].assign(disease=diseases)[rows].to_csv(folder / "samples.tsv", sep="\t")
    # The paper's tables need no outer cross-validation.
    study = shipped_study("paper-eigengenes", tmp_path) | {"validation": {"folds": 0}}
    run_workflow(tmp_path, study, "results/paper-eigengenes/report.html")

    metrics, report = results(tmp_path, "paper-eigengenes")
    assert metrics.loc[("bayesian_network", "bcca"), "n"] == 30
    assert metrics.loc[("bayesian_network", "bcca"), "accuracy"] > 0.75
    voters = pd.read_csv(tmp_path / "results/paper-eigengenes/voters.tsv", sep="\t")
    assert voters["parents"].str.contains("ME1").all()
    assert all(text in report for text in ("Beside the published figures", "0.892", "Published (Table 4)"))
