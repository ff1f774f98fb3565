"""config/banff.yaml, against a simulated series on a loopback server.

Where the config calls something unconfirmed, the stand-in holds the same guess.
"""

import gzip

import numpy as np
import pandas as pd
from scipy.special import ndtri

from eigenvote.cli.work_files import load
from eigenvote.selection.simulation import simulate

from .mirror import serving, shipped_study, write_series_matrix

RECEPTORS = {"neg/neg/neg": 36, "pos/pos/neg": 30, "neg/neg/pos": 16, "neg/neg/unk": 2}


def write_inputs(folder, planted):
    """GSE18864, GPL570 and HINT's file. The planted genes are higher in triple-negative tumours."""
    statuses = np.repeat(list(RECEPTORS), list(RECEPTORS.values()))
    genes, random = planted.pvalues.index, np.random.default_rng(1)
    effects = np.where(planted.relevant, -ndtri(planted.pvalues) / 3, 0)
    activity = (statuses == "neg/neg/neg") + random.normal(0, 0.5, len(statuses))
    values = random.normal(8, 1, len(genes)) + 0.4 * np.outer(activity, effects)
    values += random.normal(0, 0.4, values.shape)
    fields = pd.DataFrame(
        {
            "title": [f"Tumor {number}" for number in range(len(statuses))],
            "geo_accession": [f"GSM{467523 + number}" for number in range(len(statuses))],
            "characteristics_ch1": [f"er/pr/her2 status: {status}" for status in statuses],
            "platform_id": "GPL570",
        }
    )
    probes = [f"{200000 + number}_s_at" for number in range(len(genes))]
    series = folder / "served/series/GSE18nnn/GSE18864/matrix/GSE18864_series_matrix.txt.gz"
    write_series_matrix(series, fields, probes, values.round(4))

    table = pd.DataFrame({"ID": probes, "Gene symbol": genes}).to_csv(sep="\t", index=False)
    annotation = folder / "served/platforms/GPLnnn/GPL570/annot/GPL570.annot.gz"
    annotation.parent.mkdir(parents=True)
    annotation.write_bytes(
        gzip.compress(f"^Annotation\n!platform_table_begin\n{table}!platform_table_end\n".encode())
    )

    ends = planted.edges.set_axis(["A", "B"], axis="columns")
    hint = pd.concat([("P" + ends).add_prefix("Uniprot_"), ends.add_prefix("Gene_")], axis="columns")
    hint.to_csv(folder / "HomoSapiens_binary_hq.txt", sep="\t", index=False)


def test_the_study_finds_the_planted_subnetworks_and_refits_its_filter_in_each_fold(tmp_path, run_workflow):
    planted = simulate(1, size=500)
    write_inputs(tmp_path, planted)
    study = shipped_study("banff", tmp_path) | {"classifiers": ["logistic"], "validation": {"folds": 2}}
    study["selection"]["filter"] = True
    with serving(tmp_path / "served") as downloads:
        run_workflow(tmp_path, study | {"downloads": downloads}, "results/banff/metrics.tsv")
    results = tmp_path / "results" / "banff"

    truths = pd.read_table(results / "predictions.tsv").query("cohort == 'cross_validation'")["truth"]
    assert truths.value_counts().to_dict() == {"triple_negative": 36, "receptor_positive": 46}

    fits = {path.stem: load(path).genes for path in results.glob("work/selection/*.pickle")}
    assert len({fit["probability"].sum() for fit in fits.values()}) == 3
    chosen = fits["all"].query("selected")
    rates = planted.rates(fits["all"]["selected"].reindex(planted.relevant.index))
    assert rates["TPR"] > 0.85
    assert rates["FDR"] < 0.1
    assert (chosen["state"] == "up").mean() > 0.95
    assert set(pd.read_table(results / "modules.tsv")["gene"]) == set(chosen.index)
