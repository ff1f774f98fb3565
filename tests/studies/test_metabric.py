"""config/metabric.yaml, as shipped, on simulated expression."""

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.loading import load_cohort
from eigenvote.io.sources import fetch_sources
from eigenvote.settings.schema import defaults
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

from . import mirror


def test_the_study_runs_from_discovery_to_validation(tmp_path, run_workflow):
    discovery = (mirror.ROOT / "config/metabric_discovery.txt").read_text().splitlines()[1:81]
    patients = pd.DataFrame(
        {
            "PATIENT_ID": [*discovery, *(f"MB-9{number:03}" for number in range(40))],
            "ER_IHC": np.repeat(["Positve", "Negative", "Positve"], [70, 10, 40]),
            "VITAL_STATUS": ["Living", "Died of Disease", "Living", "Died of Disease", "Died of Other Causes"]
            * 24,
        }
    )
    (clinical := tmp_path / "patients.txt").write_text(
        "#Patient\tER\tStatus\n" + patients.to_csv(sep="\t", index=False)
    )
    mirror.write_metabric(tmp_path / "served", {"data_clinical_patient.txt": clinical}, patients, genes=600)
    with mirror.serving(tmp_path / "served") as downloads:
        study = mirror.shipped_study("metabric", tmp_path) | {"downloads": downloads}
        run_workflow(tmp_path, study, "results/metabric/metrics.tsv")

    metrics = pd.read_csv(tmp_path / "results/metabric/metrics.tsv", sep="\t", index_col=[0, 1])
    sizes = metrics.loc["bayesian_network", "n"].to_dict()
    assert sizes == {"train": 56, "cross_validation": 56, "validation": 32}
    assert metrics.loc[("svm_radial", "validation"), "auc"] > 0.6


@pytest.mark.parametrize(
    "release", ["data_clinical_patient.txt", "data_clinical_patient.newer_resaved_as_csv.txt"]
)
def test_both_real_releases_give_the_er_positive_cases(shared_data, tmp_path, monkeypatch, release):
    monkeypatch.chdir(tmp_path)
    mirror.write_real_metabric(tmp_path / "served", shared_data, genes=20, release=release)
    study, settings = mirror.shipped_study("metabric", tmp_path), defaults()
    with mirror.serving(tmp_path / "served") as downloads:
        train, test = (
            load_cohort(
                name,
                spec,
                fetch_sources(spec, downloads=settings["downloads"] | downloads),
                training=name == "train",
                seed=1,
                limits=settings["limits"],
            )
            for name, spec in (("train", study["train"]), ("validation", study["tests"]["validation"]))
        )
    assert (len(train.labels), len(test.labels)) == (608, 465)
    assert set(train.labels) == set(test.labels) == {"died", "living"}
    assert train.labels.index.intersection(test.labels.index).empty


@pytest.mark.parametrize(
    "release", ["data_clinical_patient.txt", "data_clinical_patient.newer_resaved_as_csv.txt"]
)
def test_the_survival_study_reads_both_real_releases(shared_data, tmp_path, monkeypatch, release):
    monkeypatch.chdir(tmp_path)
    mirror.write_real_metabric(tmp_path / "served", shared_data, genes=20, release=release)
    with mirror.serving(tmp_path / "served") as downloads:
        study = Study.in_memory(**mirror.shipped_study("metabric-survival", tmp_path), downloads=downloads)
        train, test = (
            read_cohort(name, each, study, training=True)
            for name, each in (study.train | study.tests).items()
        )
    for cohort in (train, test):
        known = cohort.samples[cohort.labels.notna()]
        assert cohort.measures["event"].sum() == (known["VITAL_STATUS"] == "Died of Disease").sum() > 0
        assert cohort.measures["time"].dropna().tolist() == pytest.approx(known["OS_MONTHS"].astype(float))
    assert train.labels.index.intersection(test.labels.index).empty
