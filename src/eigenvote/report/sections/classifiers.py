"""Every classifier on every cohort."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.registry import LEARNERS
from eigenvote.errors import listing
from eigenvote.evaluation.curves import curve_table
from eigenvote.evaluation.metrics import METRICS
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.model.panel import SIZES
from eigenvote.report.blocks import Block, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import heading
from eigenvote.report.figures import performance as draw
from eigenvote.report.figures.graphs import decision_tree
from eigenvote.report.figures.heatmaps import confusion_matrices
from eigenvote.report.run import Run
from eigenvote.report.sections.calls import operating_points
from eigenvote.report.sections.comparisons import gene_classifiers, paired_tests, published
from eigenvote.settings.schema import BASELINE, NETWORK

DESCRIPTIONS = {name: LEARNERS[name].description for name in (NETWORK, BASELINE, *LEARNERS)}
IN_COLOUR = 3  # the main classifier, the baseline and the next


def classifiers_section(run: Run) -> Iterator[Block]:
    yield from _metrics(run)
    yield from published(run)
    yield from _curves(run)
    yield from _mistakes(run)
    yield from operating_points(run)
    yield from paired_tests(run)
    yield from gene_classifiers(run)
    yield from _tree(run)
    yield from panel(run, ["accuracy", "auc"])


def marking_training(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(cohort=table["cohort"].replace(TRAIN, f"{TRAIN} (optimistic)"))


def how_judged(run: Run) -> str:
    tests = "A test cohort took no part in training. " * bool(run.tests)
    folds = (
        "In cross_validation, each sample was scored by a model refitted without it, from the choice of "
        "genes on; that cannot undo a choice of genes or eigengenes made before the input was written. "
    ) * (CROSS_VALIDATION in run.scores)
    return f"{tests}{folds}Figures for train are optimistic."


def _metrics(run: Run) -> Iterator[Block]:
    averages = (
        f"Precision and recall are those of {run.class_names[1]}."
        if len(run.class_names) == 2
        else "Precision, recall and AUC are means over the classes."
    )
    yield Paragraph(f"{how_judged(run)} {averages}")
    metrics = run.tables["metrics"]
    bounded = [name + end for name in METRICS for end in ("", "_low", "_high")]
    table = unseen_first(run, metrics)[
        [
            "cohort",
            "classifier",
            "n",
            *["withheld"] * bool(metrics["withheld"].any()),
            *bounded,
            "brier",
            "majority_rate",
        ]
    ]
    yield Figure(
        "performance",
        "Accuracy and AUC of every classifier",
        f"Lines are 95% confidence intervals, and diamonds mark {run.model.main}. The upright black line is "
        "the accuracy of always calling the commonest class. Overlapping intervals may still differ: see "
        "the paired tests. In the table, a lower Brier score means better probabilities.",
        partial(
            draw.intervals, table[table["cohort"].isin(run.unseen)] if run.unseen else table, run.model.main
        ),
        metrics,
        open_table=True,
        shown=table,
    )
    if (repeats := run.tables["repeats"])["repeat"].nunique() > 1:
        note = "The same samples in other folds. The figures above are those of the first repeat."
        yield Table("Each repeat of the outer folds", repeats, note, file="repeats.tsv")
    machines = table[table["classifier"].str.startswith("svm_")]
    if len(machines) and run.study.protocol == "paper":
        columns = ["cohort", "classifier", "accuracy", "precision", "recall"]
        rows = metrics.loc[machines.index.sort_values()]
        title = "Support vector machines (Agrahari's Table 3)"
        yield Table(title, rows, folded=True, file="metrics.tsv", shown=machines[columns])
    rows = [
        (name, DESCRIPTIONS[name], len(each.signature) or "") for name, each in run.model.classifiers.items()
    ]
    yield Table(
        "What each classifier is", pd.DataFrame(rows, columns=["classifier", "method", "genes"]), folded=True
    )


def _curves(run: Run) -> Iterator[Block]:
    main, two = run.model.main, len(run.class_names) == 2
    fitted = list(dict.fromkeys([main, BASELINE, "markers", *run.model.classifiers]))
    calls = run.tables["predictions"].sort_values(
        "classifier", key=pd.Index(fitted).get_indexer, kind="stable"
    )
    subject = f"for {run.class_names[1]}" if two else f"of {main} for each class against the rest"
    figures = [
        Figure(
            f"curves-{cohort}",
            f"Curves on {cohort}, {subject}",
            "A good ROC curve (Agrahari's Figure 4) hugs the top left corner, and a good precision-recall "
            "curve the top right. Calibration groups samples by their probability: points on the diagonal "
            "mean that a probability can be taken at its word.",
            partial(draw.curves, points, list(points.iloc[:, 2].unique()[: IN_COLOUR if two else None])),
            points,
            shown=points.drop(columns="cohort"),
        )
        for cohort in run.unseen
        if len(points := curve_table(calls[calls["cohort"] == cohort]))
    ]
    if figures:
        yield Heading("ROC, precision-recall and calibration")
        yield from figures


def _mistakes(run: Run) -> Iterator[Block]:
    main, table = run.model.main, run.tables["confusion"]
    own = unseen_first(run, table[table["classifier"] == main])
    if (drawn := own[own["cohort"].isin(run.unseen)] if run.unseen else own).empty:
        return  # every unseen sample was withheld
    yield Heading("Where the mistakes lie")
    yield Figure(
        "confusion",
        f"Confusion matrices of {main}",
        "Rows are true classes and columns are calls, so mistakes lie off the diagonal. Shading is the "
        "share of the row. The table has every classifier.",
        partial(confusion_matrices, drawn),
        table,
        shown=marking_training(table),
    )
    table = run.tables["class_metrics"]
    shown = unseen_first(run, table).sort_values("classifier", key=lambda names: names != main, kind="stable")
    two = len(run.class_names) == 2
    yield Table("Each class against the rest", table, folded=two, file="class_metrics.tsv", shown=shown)


def unseen_first(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    places = pd.Index([*run.unseen[::-1]]).get_indexer(table["cohort"])
    return marking_training(table.iloc[np.argsort(-places, kind="stable")])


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
        partial(decision_tree, tree, names, run.class_names),
        table,
    )


def panel(run: Run, measures: Sequence[str]) -> Iterator[Block]:
    if "panel" not in run.tables:
        return
    sizes, genes = run.tables["panel"], run.tables["panel_genes"]
    yield Heading("A compact panel")
    if sizes.empty:
        yield Paragraph("No labelled sample was held out, so the panel's accuracy is unknown.", warns=True)
    else:
        yield Figure(
            "panel",
            f"{heading(measures[0])} against panel size",
            "Genes of least weight were dropped and the network refitted. Where a line starts to fall "
            "towards the left, the panel is too small. The dotted line marks panel.eigenvote.",
            partial(draw.panel_sizes, sizes, len(genes), measures),
            sizes,
            shown=sizes.filter(regex=f"^(genes|cohort|n)$|{'|'.join(measures)}").rename(
                columns={"genes": "size"}
            ),
        )
        if gaps := _unscored(sizes, len(genes)):
            yield Paragraph(
                f"Not scored: {'; '.join(gaps)}. A cohort is left out where it has none of the panel's "
                "genes, or where the panel needs a reference batch and the cohort is too small to be one.",
                warns=True,
            )
    yield Table("The panel's genes", genes, folded=True, file="panel_genes.tsv")


def _unscored(sizes: pd.DataFrame, chosen: int) -> list[str]:
    # A size at which no cohort could be scored has no row to show it.
    steps = {size for size in (*SIZES, chosen) if size < sizes["genes"].max()}
    return [
        f"{cohort} at {listing(sorted(missing))} genes"
        for cohort, rows in sizes.groupby("cohort", sort=False)
        if (missing := steps - set(rows["genes"]))
    ]
