"""The modules together: how they were found, what they follow, and whether they hold."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from eigenvote.evaluation.tables import TRAIN
from eigenvote.modules.eigengenes import module_name
from eigenvote.modules.result import Modules
from eigenvote.networks.subtypes import MIN_SUBTYPE_SIZE
from eigenvote.report.blocks import Block, Bullets, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.figures import modules as draw
from eigenvote.report.figures.heatmaps import MOST_TRAITS, eigengene_heatmap, labelled_heatmap, trait_heatmap
from eigenvote.report.run import Run
from eigenvote.report.statements import SIGNIFICANT

OPTIMISTIC = "They are optimistic where these same labels chose the genes."


def modules_section(run: Run) -> Iterator[Block]:
    yield Paragraph(
        "A module is a group of genes that rise and fall together, and its eigengene sums them up as one "
        "value for each sample."
    )
    overview = run.overview.dropna(axis=1, how="all")
    if not run.drivers.empty:
        overview.insert(0, "share_of_evidence", run.drivers.reindex(overview.index, fill_value=0))
        overview = overview.sort_values("share_of_evidence", ascending=False, kind="stable")
    test = f" The p-values are from {run.outcome.association_test}. {OPTIMISTIC}"
    note = "Each name opens the module's page." + test * ("adjusted_pvalue" in overview)
    yield Table("The modules", overview.reset_index(), note)
    if hidden := len(run.module_names) - len(run.drawn_modules):
        yield Paragraph(
            f"The figures below leave out {counted(hidden, 'small module')} of little weight. Their tables "
            "have every module."
        )
    yield _heatmap(run)
    if run.modules is not None:
        yield from _detection(run, run.modules)
    if not run.has_genes:
        yield Paragraph(
            "The study gave ready-made eigengenes, so there are no genes, hubs or gene sets to show."
        )
    else:
        yield from _enrichment(run)
        yield from _preservation(run)
    yield from _stability(run)
    yield from _traits(run)
    yield from _subtypes(run)


def _heatmap(run: Run) -> Figure:
    values = run.scores[TRAIN].eigengenes
    pvalues = run.overview["adjusted_pvalue"][run.drawn_modules].to_numpy()
    return Figure(
        "eigengenes",
        "Eigengenes of the training samples (Agrahari's Figure 2)",
        f"Rows are samples, sorted by {run.outcome.grouping}; columns are eigengenes, clustered by likeness."
        + (
            " A column that changes colour between the groups tells them apart. The taller its green bar, "
            f"the smaller its adjusted p-value in {run.outcome.association_test}."
        )
        * (len(run.class_names) > 1),
        partial(
            eigengene_heatmap, values[run.drawn_modules], run.scores[TRAIN].truth, run.class_names, pvalues
        ),
        values.set_index(
            [values.index.rename("sample"), pd.Index(run.labels(TRAIN), name="class")]
        ).reset_index(),
    )


def _detection(run: Run, modules: Modules) -> Iterator[Block]:
    yield Heading("How the modules were found")
    if modules.notes:
        yield Bullets(modules.notes)
    if modules.power_fits is None:
        yield Paragraph(f"The study set the soft power to {modules.power:g}.")
    else:
        yield Figure(
            "soft_power",
            "Choice of the soft power",
            "Correlations are raised to a power, which weakens the faint ones. The first power above the "
            f"dashed line is chosen, if any reaches it. The red line marks {modules.power:g}, the power "
            "used.",
            partial(draw.power_curve, modules.power_fits, modules.power),
            modules.power_fits,
        )
    places, x, heights = draw.tree_lines(modules.linkage, hang=0.03 * np.ptp(modules.linkage[:, 2]))
    assert run.fitted.labels is not None
    labels = run.fitted.labels[modules.labels.index][modules.clustered]
    labels = labels.mask(labels.map(module_name).isin(run.small_modules), 0)
    leaves = {"position": places + 1, "gene": labels.index, "module": labels.map(module_name).to_numpy()}
    yield Figure(
        "dendrogram",
        "The gene tree",
        "Each leaf is a gene, and deep branches are groups of tightly linked genes. The strip shows each "
        "gene's module; pale grey is unassigned (ME0 in the table). Colours repeat after seven modules, "
        f"and a name is left out where it has no room. Of {counted(len(labels), 'gene')}, "
        f"{(labels == 0).sum():,} are grey."
        + (
            " Those joined no module, or one no more coherent than random genes; the network grouped the "
            "useful ones into small modules."
        )
        * bool(run.small_modules),
        partial(draw.dendrogram, places, x, heights, labels.to_numpy()),
        pd.DataFrame(leaves).sort_values("position"),
    )


def _enrichment(run: Run) -> Iterator[Block]:
    yield Heading("Gene sets")
    if not run.study.gene_sets:
        yield Paragraph("Give `gene_sets` a GMT file to see which pathways each module is enriched for.")
        return
    table = run.by_name("enrichment")
    found = table[table["adjusted_pvalue"] < SIGNIFICANT].groupby("module").head(10)
    if found.empty:
        yield Paragraph("No module is enriched for a gene set at an adjusted p-value under 0.05.")
        return
    yield Table(
        "Enriched gene sets",
        run.tables["enrichment"].loc[found.index.sort_values()],
        "Up to ten sets a module with an adjusted p-value under 0.05; enrichment.tsv has all. The "
        f"background is the {counted(table['background'].iloc[0], 'gene')} among which modules were sought, "
        "and a set's size counts only those.",
        file="enrichment.tsv",
        shown=found[
            ["module", "gene_set", "overlap", "set_size", "fold_enrichment", "pvalue", "adjusted_pvalue"]
        ],
    )


def _preservation(run: Run) -> Iterator[Block]:
    table = run.by_name("preservation")
    if table["module"].isin(run.drawn_modules).any():
        yield Heading("Preservation in the test cohorts")
        yield Figure(
            "preservation",
            "Module preservation",
            "Whether a module's genes also move together in each test cohort. Above the dashed line (10) "
            "is strong evidence; under the dotted one (2), none. Zsummary grows with size, so compare "
            "modules by the table's median rank (1 is best). A module with under four genes in a cohort "
            "has no point.",
            partial(draw.preservation, table[table["module"].isin(run.drawn_modules)]),
            run.tables["preservation"],
            shown=table,
        )


def _stability(run: Run) -> Iterator[Block]:
    if "stability" in run.tables:
        table = run.by_name("stability")
        yield Heading("Stability")
        yield Figure(
            "stability",
            "Modules found again on fewer genes (Agrahari's Table S1)",
            "The least significant genes were dropped and the modules found again. A line that stays high "
            "is a module whose genes still share one module. Jaccard, in the table, also falls when "
            "modules merge.",
            partial(draw.stability, table.pivot(index="share", columns="module", values="overlap")),
            run.tables["stability"],
            shown=table,
        )


def _traits(run: Run) -> Iterator[Block]:
    table = run.traits
    if table.empty:
        return
    fields = len(table.drop_duplicates(["cohort", "trait"]))
    cut = f" The {MOST_TRAITS} strongest rows are drawn." * (fields > MOST_TRAITS)
    optimistic = " In training, the outcome and all that goes with it look stronger than they are."
    optimistic *= bool(run.model.classifiers)
    yield Heading("Modules and traits")
    yield Figure(
        "traits",
        "Eigengenes against the samples' fields",
        "Red is an eigengene that rises with a number, or is higher in the first of two groups; blue is "
        "the reverse. For more groups, colour shows only how much they differ. A dot marks an adjusted "
        f"p-value under 0.05.{optimistic}{cut}",
        partial(trait_heatmap, table[table["eigengene"].isin(run.drawn_modules)]),
        table,
        shown=table.sort_values("pvalue"),
    )


def _subtypes(run: Run) -> Iterator[Block]:
    if "subtypes" not in run.tables:
        return
    samples = run.tables["subtypes"]
    assert run.study.subtypes
    profiles, within = run.tables["subtype_profiles"], run.study.subtypes.within
    names = [f"subtype {row.subtype} ({row.share:.0%})" for row in profiles.itertuples()]
    means = profiles.drop(columns=["subtype", "share"]).set_axis(names)
    yield Heading(f"Subtypes within {within}")
    if len(profiles) == 1:
        yield Paragraph("One group describes the class best: the eigengenes show no subtypes.")
    elif (sizes := samples["subtype"][samples["cohort"] == TRAIN].value_counts()).min() < MIN_SUBTYPE_SIZE:
        smallest = f"Subtype {sizes.idxmin()} has {counted(sizes.min(), 'training sample')}"
        yield Paragraph(f"{smallest}: more likely outliers than a subtype.", warns=True)
    yield Figure(
        "subtypes",
        "Mean eigengenes of each subtype",
        "A hidden node splits the class's training samples by their eigengenes. Columns that change colour "
        "define the subtypes. They are a hypothesis: no label confirms them.",
        partial(labelled_heatmap, means, np.zeros(means.shape, bool), reach=2, title="Eigengene (SD)"),
        profiles,
    )
    note = "A test sample gets a subtype if it was called this class."
    yield Table("Each sample's subtype", samples, note, folded=True, file="subtypes.tsv")
