"""Every classifier on every cohort."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.registry import LEARNERS
from eigenvote.errors import listing
from eigenvote.evaluation.curves import calibration_curve, precision_recall_curve, roc_curve
from eigenvote.evaluation.metrics import METRICS, confusion
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN, judged
from eigenvote.model.panel import SIZES
from eigenvote.report.blocks import Block, Figure, Heading, Paragraph, Table
from eigenvote.report.figures import performance as draw
from eigenvote.report.figures.graphs import decision_tree
from eigenvote.report.figures.miniatures import confusion_matrices
from eigenvote.report.run import Run
from eigenvote.report.sections.comparisons import gene_classifiers, paired_tests, published
from eigenvote.settings.schema import BASELINE, NETWORK

DESCRIPTIONS = {name: LEARNERS[name].description for name in (NETWORK, BASELINE, *LEARNERS)}
CURVES = {"roc": roc_curve, "precision_recall": precision_recall_curve, "calibration": calibration_curve}
IN_COLOUR = 6


def classifiers_section(run: Run) -> Iterator[Block]:
    yield from _metrics(run)
    yield from published(run)
    yield from _curves(run)
    yield from _mistakes(run)
    yield from paired_tests(run)
    yield from gene_classifiers(run)
    yield from _tree(run)
    yield from _panel(run)


def marking_training(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(cohort=table["cohort"].replace(TRAIN, f"{TRAIN} (optimistic)"))


def _metrics(run: Run) -> Iterator[Block]:
    averages = (
        f"Precision and recall are those of {run.class_names[1]}."
        if len(run.class_names) == 2
        else "Precision, recall and AUC are means over the classes."
    )
    tests = "A test cohort took no part in training. " * bool(run.tests)
    folds = (
        "In cross_validation, each sample was scored by a model refitted without it, from the choice of "
        "genes on; that cannot undo a choice of genes or eigengenes made before the input was written. "
    ) * (CROSS_VALIDATION in run.scores)
    yield Paragraph(f"{tests}{folds}Figures for train are optimistic. {averages}")
    metrics = run.tables["metrics"]
    bounded = [name + end for name in METRICS for end in ("", "_low", "_high")]
    table = pd.concat([metrics[metrics["cohort"] == name] for name in [*run.unseen, TRAIN]])
    table = marking_training(table)[["cohort", "classifier", "n", *bounded, "brier", "majority_rate"]]
    yield Figure(
        "performance",
        "Accuracy and AUC of every classifier",
        f"Lines are 95% confidence intervals, and diamonds mark {run.model.main}. The upright black line is "
        "the accuracy of always calling the commonest class. Overlapping intervals may still differ: see "
        "the paired tests. In the table, a lower Brier score means better probabilities.",
        draw.intervals(table[table["cohort"].isin(run.unseen)] if run.unseen else table, run.model.main),
        table,
        open_table=True,
    )
    machines = table[table["classifier"].str.startswith("svm_")]
    if len(machines):
        columns = ["cohort", "classifier", "accuracy", "precision", "recall"]
        yield Table("Support vector machines (Agrahari's Table 3)", machines[columns], folded=True)
    rows = [
        (name, DESCRIPTIONS[name], len(each.signature) or "") for name, each in run.model.classifiers.items()
    ]
    yield Table(
        "What each classifier is", pd.DataFrame(rows, columns=["classifier", "method", "genes"]), folded=True
    )


def _curves(run: Run) -> Iterator[Block]:
    main, two = run.model.main, len(run.class_names) == 2
    fitted = list(dict.fromkeys([main, *(name for name in DESCRIPTIONS if name in run.model.classifiers)]))
    by, featured = ("classifier", fitted[:IN_COLOUR]) if two else ("class", list(run.class_names))
    subject = f"for {run.class_names[1]}" if two else f"of {main} for each class against the rest"
    figures = []
    for cohort, truth, predictions in judged({name: run.scores[name] for name in run.unseen}):
        lines = (
            [(name, name, 1) for name in fitted]
            if two
            else [(name, main, code) for code, name in enumerate(featured)]
        )
        parts = [
            pd.DataFrame({"curve": kind, by: label, "x": x, "y": y})
            for label, name, code in lines
            if 0 < (truth == code).sum() < len(truth)
            for kind, curve in CURVES.items()
            for x, y in [curve(truth == code, predictions[name].probabilities[:, code])]
        ]
        if parts:
            points = pd.concat(parts, ignore_index=True)
            figures.append(
                Figure(
                    f"curves-{cohort}",
                    f"Curves on {cohort}, {subject}",
                    "A good ROC curve (Agrahari's Figure 4) hugs the top left corner, and a good "
                    "precision-recall curve the top right. Calibration groups samples by their "
                    "probability: points on the diagonal mean that a probability can be taken at its word.",
                    draw.curves(points, by, featured),
                    points,
                )
            )
    if figures:
        yield Heading("ROC, precision-recall and calibration")
        yield from figures


def _mistakes(run: Run) -> Iterator[Block]:
    main, table = run.model.main, marking_training(run.tables["confusion"])
    counts = {
        cohort + " (optimistic)" * (cohort == TRAIN): confusion(truth, predictions[main])
        for cohort, truth, predictions in judged({name: run.scores[name] for name in run.unseen or [TRAIN]})
    }
    yield Heading("Where the mistakes lie")
    yield Figure(
        "confusion",
        f"Confusion matrices of {main}",
        "Rows are true classes and columns are calls, so mistakes lie off the diagonal. Shading is the "
        "share of the row. The table has every classifier.",
        confusion_matrices(counts, run.class_names),
        table,
    )
    table = run.tables["class_metrics"]
    table = table.iloc[np.lexsort((table["cohort"] == TRAIN, table["classifier"] != main))]
    yield Table("Each class against the rest", marking_training(table), folded=len(run.class_names) == 2)


def _tree(run: Run) -> Iterator[Block]:
    tree: Any = run.model.classifiers.get("decision_tree")
    if tree is None:
        return
    names, splits = list(run.overview.index), tree.children[:, 0] >= 0
    table = pd.DataFrame(
        {
            "node": range(len(splits)),
            "eigengene": [names[module] if module >= 0 else "" for module in tree.modules],
            "threshold": np.where(splits, tree.thresholds, np.nan),
            "if_no": np.where(splits, tree.children[:, 0], np.nan),
            "if_yes": np.where(splits, tree.children[:, 1], np.nan),
        }
        | {f"Samples of {name}": counts for name, counts in zip(run.class_names, tree.counts.T, strict=True)}
    )
    yield Heading("The decision tree")
    yield Figure(
        "decision_tree",
        "The decision tree on eigengenes",
        "Start at the top and answer each question; eigengenes are in training standard deviations. A blue "
        "leaf gives the call and how many of its training samples are of that class, which is optimistic.",
        decision_tree(tree, names, run.class_names),
        table,
    )


def _panel(run: Run) -> Iterator[Block]:
    if "panel" not in run.tables:
        return
    sizes, genes = run.tables["panel"], run.tables["panel_genes"]
    yield Heading("A compact panel")
    if sizes.empty:
        yield Paragraph("No labelled sample was held out, so the panel's accuracy is unknown.", warns=True)
    else:
        yield Figure(
            "panel",
            "Accuracy against panel size",
            "Genes of least weight were dropped and the network refitted. Where a line starts to fall "
            "towards the left, the panel is too small. The dotted line marks panel.eigenvote.",
            draw.panel_sizes(sizes, len(genes)),
            sizes.filter(regex="^(genes|cohort|n|(balanced_)?accuracy.*|auc.*)$").rename(
                columns={"genes": "size"}
            ),
        )
        if gaps := _unscored(sizes, len(genes)):
            yield Paragraph(
                f"Not scored: {'; '.join(gaps)}. A cohort is left out where it has none of the panel's "
                "genes, or where the panel needs a reference batch and the cohort is too small to be one.",
                warns=True,
            )
    yield Table("The panel's genes", genes, folded=True)


def _unscored(sizes: pd.DataFrame, chosen: int) -> list[str]:
    # A size at which no cohort could be scored has no row to show it.
    steps = {size for size in (*SIZES, chosen) if size < sizes["genes"].max()}
    return [
        f"{cohort} at {listing(sorted(missing))} genes"
        for cohort, rows in sizes.groupby("cohort", sort=False)
        if (missing := steps - set(rows["genes"]))
    ]
