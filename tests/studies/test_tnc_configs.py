"""config/lung.yaml and config/aneurysm.yaml, against simulated series on a loopback server.

Where a config calls a field unconfirmed, the stand-in holds the same guess.
"""

import gzip

import numpy as np
import pandas as pd
import pytest

from .mirror import serving, shipped_study, simulate_modules, write_series_matrix

CLASSIFIERS = {"tnc", "pam", "pca_lda", "weighted_voting"}
PROBES = {"GPL570": 300, "GPL96": 200, "GPL2986": 300}
# By series: its platform, its field, and for each kind of sample its count, its text and whether it is
# simulated as the positive class.
LUNG = {
    "GSE3141": ("GPL570", "characteristics_ch1", [
        (22, "Cell type: A; Surv(months): 12", 0), (20, "Cell type: S; Surv(months): 30", 1)]),
    "GSE10072": ("GPL96", "source_name_ch1", [
        (7, "Adenocarcinoma of the Lung", 0), (5, "Normal Lung Tissue", 1)]),
    "GSE7670": ("GPL96", "title", [
        (6, "12T: tumor", 0), (1, "19T: tumor", 1), (6, "12N: adjacent normal", 1), (2, "Cell line", 1)]),
    "GSE12667": ("GPL570", "characteristics_ch1", [(8, "Pathology: Adenocarcinoma", 0)]),
    "GSE4824-GPL96": ("GPL96", "characteristics_ch1", [
        (5, "Adenocarcinoma", 0), (4, "Squamous cell", 1), (2, "Adenosquamous", 0), (3, "Small cell", 0)]),
    "GSE2109": ("GPL570", "description", [
        (6, "Primary Site: Lung; Histology: Adenocarcinoma, NOS", 0),
        (5, "Primary Site: Lung; Histology: Squamous cell carcinoma", 1),
        (4, "Primary Site: Colon; Histology: Adenocarcinoma; Metastatic Site: Lung", 1)]),
    "GSE4573": ("GPL96", "title", [(9, "LS-1", 1)]),
    "GSE6253-GPL96": ("GPL96", "characteristics_ch1", [
        (4, "adenocarcinoma", 0), (6, "squamous carcinoma", 1)]),
}  # fmt: skip


def write_series(folder, layout):
    samples = pd.DataFrame(
        [
            (name, platform, text, positive)
            for name, (platform, _, kinds) in layout.items()
            for count, text, positive in kinds
            for _ in range(count)
        ],
        columns=["series", "platform_id", "text", "positive"],
    )
    samples["geo_accession"] = samples["title"] = "GSM" + samples.index.astype(str)
    values = 2 ** (8 + simulate_modules(samples["positive"], 300, modules=6, shift=3, seed=1)).round(3)
    for name, (platform, field, _) in layout.items():
        part, accession = samples[samples["series"] == name], name.partition("-")[0]
        probes = [f"{200000 + number}_at" for number in range(PROBES[platform])]
        write_series_matrix(
            folder / f"series/{accession[:-3]}nnn/{accession}/matrix/{name}_series_matrix.txt.gz",
            part[["title", "geo_accession", "platform_id"]].assign(**{field: part["text"]}),
            probes,
            values[part.index, : len(probes)],
        )
        rows = "".join(f"{probe}\tG{number}\n" for number, probe in enumerate(probes))
        table = f"^Annotation\n!platform_table_begin\nID\tGene symbol\n{rows}!platform_table_end\n"
        annotation = folder / f"platforms/GPL{platform[3:-3]}nnn/{platform}/annot/{platform}.annot.gz"
        annotation.parent.mkdir(parents=True, exist_ok=True)
        annotation.write_bytes(gzip.compress(table.encode()))


@pytest.fixture
def run_study(tmp_path, run_workflow):
    def run(name, layout, *targets, **options):
        write_series(tmp_path / "served", layout)
        with serving(tmp_path / "served") as downloads:
            study = shipped_study(name, tmp_path) | {"downloads": downloads, "validation": {"folds": 0}}
            return run_workflow(tmp_path, study, *targets, **options)

    return run


def result(folder, name, table):
    return pd.read_csv(folder / "results" / name / f"{table}.tsv", sep="\t")


def test_lung_is_tested_on_seven_series(run_study, tmp_path):
    run_study("lung", LUNG, "results/lung/metrics.tsv")
    metrics = result(tmp_path, "lung", "metrics")
    assert set(metrics["classifier"]) >= CLASSIFIERS
    tnc = metrics[metrics["classifier"] == "tnc"].set_index("cohort")
    assert tnc["n"].to_dict() == {
        "train": 42, "GSE10072": 7, "GSE7670": 6, "GSE12667": 8, "GSE4824": 9, "GSE2109": 11, "GSE4573": 9,
        "GSE6253": 10,
    }  # fmt: skip
    # Four of the series hold one class, which standardising each within itself would split in two.
    assert (tnc["accuracy"] > 0.8).all()
    assert 0 < (result(tmp_path, "lung", "signature")["classifier"] == "tnc").sum() <= 50


def test_aneurysm_holds_out_33_of_its_94_samples(run_study, tmp_path):
    kinds = [(58, "TAA 1", 1), (36, "Control 1", 0)]
    run_study("aneurysm", {"GSE9106": ("GPL2986", "title", kinds)}, "results/aneurysm/predictions.tsv")
    calls = result(tmp_path, "aneurysm", "predictions").query("classifier == 'tnc'")
    assert calls["sample"].is_unique
    assert calls["cohort"].value_counts().to_dict() == {"train": 61, "held_out": 33}
    assert np.mean(calls["truth"] == calls["predicted"]) > 0.9


def test_a_wrong_guess_shows_where_the_diagnosis_is(run_study):
    kinds = [(10, "status: dilated aorta", 1), (10, "status: spouse", 0)]
    done = run_study("aneurysm", {"GSE9106": ("GPL2986", "characteristics_ch1", kinds)}, succeeds=False)
    assert "status" in done.stdout
    assert "dilated aorta" in done.stdout
