"""A page for each module."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from eigenvote.evaluation.tables import TRAIN
from eigenvote.modules.eigengenes import module_name
from eigenvote.report.blocks import Block, Figure, Fold, Genes, Paragraph, Table
from eigenvote.report.cells import counted, pvalue
from eigenvote.report.figures.miniatures import box_plots, gene_heatmap
from eigenvote.report.run import Run

PERCENTILES = {"5%": 5, "25%": 25, "median": 50, "75%": 75, "95%": 95}
SETS_A_PAGE = 5


def module_anchors(run: Run) -> dict[str, str]:
    """Each eigengene's place on the page. Ready-made ones have the user's names, so theirs go by order."""
    if (labels := run.fitted.labels) is not None and labels.any():
        return {module_name(label): f"module-{label}" for label in labels.unique() if label}
    return {name: f"module-{number}" for number, name in enumerate(run.module_names, start=1)}


def module_pages(run: Run) -> Iterator[Block]:
    groups, sizes, percentiles = _distributions(run)
    members = dict(iter(run.model.features.eigengenes.members.groupby("module")))
    hubs = dict(iter(run.by_name("hubs").groupby("module")))
    best_sets = run.by_name("enrichment").groupby("module").head(SETS_A_PAGE)
    gene_sets = dict(
        iter(best_sets[["gene_set", "overlap", "set_size", "adjusted_pvalue"]].groupby(best_sets["module"]))
    )
    preserved = run.by_name("preservation").set_index(["module", "cohort"])["z_summary"].dropna().to_dict()
    anchors = module_anchors(run)
    described = {
        "cohort": [group[0] for group in groups],
        "class": [group[1] for group in groups],
        "n": sizes,
    }

    for column, (name, facts) in enumerate(run.overview.to_dict("index").items()):
        blocks: list[Block] = [Paragraph(_describe(run, name, facts, preserved))]
        if name in run.drawn_modules:
            spread = pd.DataFrame(
                described | dict(zip(PERCENTILES, percentiles[:, :, column].T, strict=True))
            )
            caption = (
                "Boxes span the middle half of the samples, and whiskers 5% to 95%."
                + " Look for the same order in every cohort. The gap in training is optimistic."
                * (len(run.class_names) > 1)
            )
            draw = partial(box_plots, groups, percentiles[:, :, column])
            blocks.append(
                Figure(f"{anchors[name]}-classes", f"{name} by {run.outcome.grouping}", caption, draw, spread)
            )
            if name in hubs:
                blocks.append(_genes(run, name, anchors[name], hubs[name][["gene", "kme"]], "Hub genes"))
            if name in gene_sets:
                note = "The best, whether or not they are significant. enrichment.tsv names the shared genes."
                blocks.append(Table(f"Gene sets of {name}", gene_sets[name], note))
        if name in members and run.has_genes:
            genes = members[name].sort_values("kme", key=abs, ascending=False)["gene"].tolist()
            blocks.append(Genes(f"All {counted(len(genes), 'gene')}, the most central first", name, genes))
        aside = [counted(facts["size"], "gene")] if "size" in facts else []
        aside += [text for key in ("hub_genes", "best_gene_set") if isinstance(text := facts.get(key), str)]
        yield Fold(name, blocks, " · ".join(aside), anchors[name])
    if (labels := run.fitted.labels) is not None and len(alone := labels.index[labels == 0]):
        listed = Genes("Their names", "", alone.tolist())
        yield Fold("Genes in no module", [listed], counted(len(alone), "gene"), "unassigned")


def _distributions(run: Run) -> tuple[list[tuple[str, str, int]], list[int], np.ndarray]:
    """Each cohort's classes with their codes, their sizes, and groups x percentiles x eigengenes."""
    groups, sizes, percentiles = [], [], []
    for cohort, eigengenes in run.eigengenes.items():
        truth = run.codes(cohort)
        for code in np.unique(truth):
            inside = truth == code
            groups.append((cohort, str(run.labels(cohort)[inside][0]), int(code)))
            sizes.append(int(inside.sum()))
            with warnings.catch_warnings(
                action="ignore", category=RuntimeWarning
            ):  # a module that a cohort lacks
                percentiles.append(np.nanpercentile(eigengenes[inside], list(PERCENTILES.values()), axis=0))
    return groups, sizes, np.array(percentiles)


def _describe(run: Run, name: str, facts: dict, preserved: dict[tuple[str, str], float]) -> str:
    chance = facts["adjusted_pvalue"]
    test = f" (adjusted p {pvalue(chance)}, optimistic)" if pd.notna(chance) else ""
    sentences = [f"In training it is {facts['direction']}{test}."] * pd.notna(facts["direction"])
    if "size" in facts:
        explained = (
            f"{facts['variance_explained']:.0%} of the variance of its {counted(facts['size'], 'gene')}"
        )
        sentences.insert(0, f"The eigengene explains {explained}.")
        for cohort in run.tests:
            score = f" (Zsummary {preserved[name, cohort]:.1f})" if (name, cohort) in preserved else ""
            sentences.append(f"{cohort} has {run.scores[cohort].coverage[name]:.0%} of the genes{score}.")
    if name in run.drivers:
        sentences.append(f"It carries {run.drivers[name]:.1%} of the network's contributions.")
    if name in run.small_modules:
        sentences.append("It is a small module of genes that tell the outcome, and not one of WGCNA's.")
    return " ".join(sentences)


def _genes(run: Run, name: str, anchor: str, genes: pd.DataFrame, title: str) -> Figure:
    profiles, classes = run.examples.profiles, run.scores[TRAIN].truth
    names = genes["gene"].tolist()
    order = np.lexsort((profiles.eigengenes[name], classes))
    values = profiles.genes.to_numpy()[:, profiles.genes.columns.get_indexer(names)]
    class_means = pd.DataFrame(values).groupby(classes).mean()
    means = {f"Mean in {run.class_names[code]}": row.to_numpy() for code, row in class_means.iterrows()}
    return Figure(
        f"{anchor}-genes",
        f"{title} of {name}",
        "Columns are training samples, by group and then by eigengene. Red is high and blue low, up to 2.5 "
        "SD. kME is a gene's correlation with the eigengene, and the table's means are in SD.",
        partial(gene_heatmap, values[order], names, classes[order], run.class_names),
        pd.DataFrame(genes.to_dict("list") | means),
        open_table=True,
    )
