"""Classifiers against each other, and against a paper's figures."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.evaluation.metrics import measure
from eigenvote.evaluation.tables import POOLED, TRAIN, joined, judged, with_pooled_tests
from eigenvote.report.blocks import Block, Heading, Table
from eigenvote.report.run import Run
from eigenvote.report.sections.gene_networks import TNC
from eigenvote.settings.schema import NETWORK

PUBLISHED = {"accuracy": "accuracy", "precision": "precision", "recall": "recall", "auc": "AUC"}
RIVALS = (TNC, "pca_lda", "pam", "weighted_voting")


def paired_tests(run: Run) -> Iterator[Block]:
    table = run.tables["comparisons"]
    table = table[table["classifier"] == run.model.main]
    if len(table):
        yield Heading("Paired tests")
        yield Table(
            f"{run.model.main} against each other classifier",
            table,
            f"A positive difference favours {run.model.main}. McNemar's test compares calls, and DeLong's "
            "AUCs, on the same samples. The p-values are not adjusted; comparisons.tsv has every pair.",
            file="comparisons.tsv",
            shown=table[["cohort", *table.columns.drop(["cohort", "classifier"])]],
        )


def gene_classifiers(run: Run) -> Iterator[Block]:
    names = [name for name in RIVALS if name in run.model.classifiers]
    if len(names) < 2:
        return
    pvalues = (
        run.tables["comparisons"].set_index(["classifier", "other", "cohort"])["mcnemar_pvalue"].to_dict()
    )
    rows = [
        {
            "cohort": cohort,
            "classifier": name,
            "signature_genes": len(run.model.classifiers[name].signature),
            "n": len(truth),
            "accuracy": (predictions[name].calls == truth).mean(),
            "mcnemar_pvalue": pvalues.get((names[0], name, cohort), np.nan),
        }
        for cohort, truth, predictions in judged(with_pooled_tests(run.scores))
        for name in names
    ]
    if rows:
        yield Table(
            "Gene signatures compared (Tables 3 and 4 of Chang and Ramoni)",
            pd.DataFrame(rows),
            "Accuracy on samples that were not learned from. Each p-value compares the method with "
            f"{names[0]}. Signature sizes are those of the models fitted on the whole training cohort.",
        )


def published(run: Run) -> Iterator[Block]:
    rows = [
        {
            "source": entry["source"],
            "classifier": entry["classifier"],
            "cohort": entry["cohort"],
            "figure": title,
            "published": float(entry[name]),
            "this_run": own.get(name, np.nan),
            "remark": remark if name in own or not own else "not measured for single voters",
        }
        for entry in run.study.published
        for own, remark in [_own_figures(run, entry)]
        for name, title in PUBLISHED.items()
        if name in entry
    ]
    if rows:
        yield Heading("Beside the published figures")
        yield Table(
            "Published figures and this run's", pd.DataFrame(rows), "As the study's `published` gives them."
        )


def _own_figures(run: Run, entry: Mapping[str, Any]) -> tuple[dict[str, float], str]:
    """The run's counterpart of a published row, and what it is or why there is none."""
    cohort, classifier = entry["cohort"], entry["classifier"]
    if cohort in run.study.absent_tests:
        return {}, "the cohort's data were not supplied"
    if classifier not in run.model.classifiers:
        return {}, "the classifier was not run"
    if "partition" in entry and classifier == NETWORK:
        voters = run.tables["voters"]
        voters = voters[voters["partition"] == entry["partition"]]
        means = voters[["accuracy", "precision", "recall"]].astype(float).mean().to_dict()
        return means, f"voters' mean on their {entry['partition']} partitions, optimistic"
    # A lone test cohort is its own pool.
    names = run.tests if cohort == POOLED else [cohort]
    if not (parts := [run.scores[name].calls_only() for name in names if name in (TRAIN, *run.unseen)]):
        return {}, "the run has no such labelled cohort"
    ((_, truth, predictions),) = judged({cohort: joined(parts)})
    return measure(truth, predictions[classifier]), "optimistic" * (cohort == TRAIN)
