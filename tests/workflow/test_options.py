"""Small simulated studies that between them use every setting."""

import html
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from eigenvote import load_model
from eigenvote.settings.schema import WORKFLOW
from eigenvote.settings.study import Study

SMALL = {"name": "study", "positive": "b", "networks": {"count": 30, "voters": 3}, "validation": {"folds": 0}}
METRICS = "results/study/metrics.tsv"


def test_the_papers_protocol_gives_the_same_on_one_core_and_two(
    tmp_path, run_workflow, write_cohort, simulate_cohort, read
):
    study = SMALL | {
        "protocol": "paper",
        "seed": 3,
        "train": write_cohort(simulate_cohort(effect=2)),
        "tests": {"new": write_cohort(simulate_cohort(seed=1, platform=1, effect=2))},
        "genes": {"keep": 0.9, "max": 250},
        "modules": {"samples": "all", "network": "signed", "correlation": "bicor", "power": 9, "min_size": 10}
        | {"merge_height": 0.1, "deep_split": 3},
        "classifiers": ["bayesian_network", "logistic"],
    }
    runs = []
    for cores in (1, 2):
        run_workflow(
            tmp_path,
            study,
            METRICS,
            "results/study/model.eigenvote",
            cores=cores,
            environment={"PYTHONHASHSEED": str(cores)},
        )
        runs.append(shutil.move(tmp_path / "results" / "study", tmp_path / f"on{cores}"))
    for name in ("modules.tsv", "voters.tsv", "predictions.tsv", "model.eigenvote"):
        assert (runs[0] / name).read_bytes() == (runs[1] / name).read_bytes()
    assert len(read(runs[0], "modules")) == 250
    metrics = read(runs[0], "metrics")
    assert set(metrics["classifier"]) == {"bayesian_network", "logistic"}
    assert metrics["auc"].min() > 0.8


def test_shuffled_labels_show_chance_in_outer_and_inner_folds(
    tmp_path, run_workflow, write_cohort, simulate_cohort, read
):
    cohort = simulate_cohort((60, 60))
    generator = np.random.default_rng(0)
    noise = pd.DataFrame(generator.normal(8, 1, (120, 3000)), cohort.values.index).add_prefix("N")
    shuffled = cohort.samples.assign(label=generator.permutation(cohort.labels))
    train = write_cohort(replace(cohort, values=cohort.values.join(noise), samples=shuffled))
    study = SMALL | {"train": train, "validation": {"folds": 2}, "genes": {"keep": 0.2}}
    run_workflow(tmp_path, study | {"modules": {"power": 2, "min_size": 5}}, METRICS)
    results = tmp_path / "results" / "study"
    honest = read(results, "metrics").query("cohort == 'cross_validation'")
    assert len(honest) == len(Study.in_memory().classifiers)
    assert honest[["auc", "accuracy"]].max(axis=None) < 0.63
    assert read(results, "voters").query("partition == 'validation'")["accuracy"].mean() < 0.63


def test_panel_subtypes_batches_and_selection_with_three_classes(
    tmp_path, run_workflow, write_cohort, simulate_cohort, read
):
    cohort = simulate_cohort((40, 40, 40))
    site, age = np.arange(120) % 2, np.arange(120) % 7
    shifted = cohort.values + np.outer(site + age / 10, np.random.default_rng(0).normal(0, 1, 300))
    samples = cohort.samples.assign(site=site, age=age)
    formula = {cohort.labels.eq("a").idxmax(): "-x"}
    shifted, samples, labels = (each.rename(formula) for each in (shifted, samples, cohort.labels))
    chain = pd.DataFrame({"source": cohort.genes[:-1].to_numpy(), "target": cohort.genes[1:].to_numpy()})
    chain.to_csv(tmp_path / "edges.tsv", sep="\t", index=False)
    new = write_cohort(simulate_cohort((20, 20, 20), seed=1, platform=1))
    other = write_cohort(simulate_cohort((10, 10, 10), seed=2))
    study = SMALL | {
        "positive": None,
        "train": write_cohort(replace(cohort, values=shifted, samples=samples, labels=labels)),
        "tests": {
            "new": new | {"adapt": "reference"},
            "unlabelled": other | {"label": None},
        },
        "validation": {"folds": 2},
        "classifiers": ["bayesian_network", "tnc"],
        "tnc": {"model": "literal", "max_genes": 5},
        "remove": {"batches": ["site"], "covariates": ["age"]},
        "interactions": "edges.tsv",
        "selection": {"method": "em", "fdr": 0.1, "filter": True},
        "panel": {"genes": 20},
        "subtypes": {"class": "a", "count": 2},
        "stability": True,
        "traits": ["site"],
    }
    run_workflow(tmp_path, study)
    results = tmp_path / "results" / "study"
    metrics = read(results, "metrics").query("classifier == 'bayesian_network'").set_index("cohort")
    assert metrics.index.tolist() == ["train", "cross_validation", "new"]
    assert metrics["accuracy"].min() > 0.9

    predictions = read(results, "predictions")
    assert_allclose(predictions.filter(like="probability_").max(axis=1), predictions["probability"])
    assert predictions.query("cohort == 'unlabelled'")["truth"].isna().all()
    eigengenes = read(results, "eigengenes").query("cohort == 'train'").filter(like="ME")
    assert eigengenes.corrwith(pd.Series(site)).abs().max() < 0.05

    selected = read(results, "modules")["gene"].str[1:].astype(int)
    assert selected.between(250, 299).sum() > 40
    assert selected.between(100, 249).sum() < 30
    assert len(read(results, "signature")) <= 5

    panel = load_model(results / "panel.eigenvote")
    assert panel.features.probes.index.tolist() == read(results, "panel_genes")["gene"].tolist()
    assert len(panel.features.probes) == 20
    assert read(results, "panel").query("genes == 20")["auc"].min() > 0.95
    subtypes = read(results, "subtypes").query("cohort == 'train'")
    assert sorted(subtypes["sample"].replace("'-x", "-x")) == sorted(labels.index[labels == "a"])
    page = html.unescape((results / "report.html").read_text("utf-8"))
    assert ">-x<" in page
    assert "'-x" not in page
    assert set(subtypes["subtype"]) == {1, 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [({"netwroks": {}}, "Did you mean 'networks'"), ({"positive": "c"}, "not among the classes")],
)
def test_bad_settings_stop_before_any_heavy_work(
    tmp_path, run_workflow, write_cohort, simulate_cohort, change, message
):
    study = SMALL | {"train": write_cohort(simulate_cohort())} | change
    output = run_workflow(tmp_path, study, succeeds=False).stdout
    assert message in output
    assert "Traceback" not in output
    assert not list(tmp_path.glob("results/study/work/training/*"))


def test_another_snakefile_can_use_the_workflow_as_a_module(
    tmp_path, run_workflow, write_cohort, simulate_cohort, read
):
    study = SMALL | {"train": write_cohort(simulate_cohort()), "classifiers": ["bayesian_network"]}
    (tmp_path / "Snakefile").write_text(
        f"module eigenvote:\n    snakefile: {str(WORKFLOW / 'Snakefile')!r}\n    config: {study!r}\n\n"
        "use rule * from eigenvote as eigenvote_*\n"
    )
    run_workflow(tmp_path, None, METRICS, "--snakefile", "Snakefile")
    assert read(tmp_path / "results" / "study", "metrics")["auc"].min() > 0.9


def test_several_cohorts_with_other_ids_and_the_same_sample_names(
    tmp_path, run_workflow, write_cohort, simulate_cohort, read
):
    ensembl = pd.Series({f"G{number}": f"ENSG{number:011}" for number in range(300)}, name="ensembl")
    ensembl.to_csv(tmp_path / "ids.tsv", sep="\t", index_label="symbol")
    cohorts = [
        simulate_cohort(sizes, seed=n, platform=n, absolute=n < 2).renamed(pd.Index(map(str, range(40))))
        for n, sizes in enumerate([(28, 12), (12, 28), (20, 20)])
    ]
    cohorts[1] = replace(cohorts[1], values=cohorts[1].values.iloc[:, 50:].rename(columns=ensembl))
    study = SMALL | {
        "train": [write_cohort(cohort) | {"name": cohort.name} for cohort in cohorts],
        "gene_ids": "ids.tsv",
        "validation": {"folds": 2, "repeats": 2},
        "classifiers": ["bayesian_network"],
        "panel": {"genes": 25},
    }
    run_workflow(tmp_path, study)
    results = tmp_path / "results" / "study"
    metrics = read(results, "metrics").set_index("cohort")
    assert (metrics.loc[[f"left_out_{cohort.name}" for cohort in cohorts], "auc"] > 0.9).all()
    assert metrics.loc["cross_validation", "auc_mean"] == pytest.approx(
        read(results, "repeats")["auc"].mean()
    )
    samples = read(results, "predictions").groupby("cohort")["sample"].agg(set)
    assert samples["left_out_cohort1"] == set(cohorts[1].values.index)
    assert len(samples["cross_validation"]) == 120
    calls = load_model(results / "panel.eigenvote").predict(cohorts[1].values)
    assert (calls["predicted"] == cohorts[1].labels).mean() > 0.85
