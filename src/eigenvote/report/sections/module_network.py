"""The robust protocol's network: what each module carries, and what the probabilities rest on."""

from collections.abc import Iterator
from functools import partial

from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.networks.voter import EFFECT
from eigenvote.report.blocks import Block, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.run import Run
from eigenvote.report.statements import prior_sentence
lazy from eigenvote.report.figures.graphs import class_network
lazy from eigenvote.report.figures.modules import shares_and_coherence

MOST_SHARES = 20
MOST_NODES = 30
LEADING = 0.05  # of the contributions


def blocks(run: Run, network: ModuleNetwork) -> Iterator[Block]:
    yield Paragraph(
        "The network has a node for each module: a weighted sum of those of its genes that tell the outcome. "
        "A sample's score is a baseline plus one contribution from each module, and contributions.tsv "
        "lists them."
    )
    table = run.tables["network_modules"]
    if run.has_signal:
        yield _shares(run)
        yield _graph(network)
    else:
        yield Paragraph(
            "Held-out samples show no signal, so the weights below are most likely noise. Do not read "
            "biology into them.",
            warns=True,
        )
        yield Table("The network's modules", table, folded=True, file="network_modules.tsv")
    if run.study.outcome == "classes":
        yield from _probabilities(run, network)


def _shares(run: Run) -> Figure:
    table = run.tables["network_modules"]
    cut = f" The first {MOST_SHARES} of {len(table)} are drawn." * (len(table) > MOST_SHARES)
    coherence = (
        " Coherence is the mean absolute correlation of its genes, apart from the outcome's effect. A true "
        "module lies well to the right of the dotted line, which marks random genes of the signature."
    ) * bool(table["coherence"].notna().any())
    return Figure(
        "shares",
        "What each module carries",
        f"A module's share is its part of the absolute contributions in training.{coherence}{cut}",
        partial(shares_and_coherence, table[:MOST_SHARES]),
        table,
    )


def _graph(network: ModuleNetwork) -> Figure:
    arcs = network.arcs
    from_effect = arcs["source"] == EFFECT
    nodes = arcs[from_effect].sort_values("strength", ascending=False, kind="stable")["target"][:MOST_NODES]
    among = arcs["target"].isin(nodes) & arcs["source"].isin([EFFECT, *nodes])
    cut = f" The {MOST_NODES} that carry most are drawn." * bool(from_effect.sum() > MOST_NODES)
    return Figure(
        "network",
        "The network of modules",
        f"Effect is the outcome. It is a parent of every node, but its arrows are drawn only to the orange "
        f"ones, which carry {LEADING:.0%} or more. A grey arrow says that one module helps to predict "
        f"another, not that it causes it; it keeps their shared evidence from counting twice.{cut}",
        partial(class_network, arcs[among & (~from_effect | (arcs["strength"] >= LEADING))], list(nodes)),
        arcs,
    )


def _probabilities(run: Run, network: ModuleNetwork) -> Iterator[Block]:
    yield Heading("From score to probability")
    yield Paragraph(
        f"The probability rises with the score, as steeply as {_held_out(run, network)} bore out. Their AUC "
        f"was {network.held_out_auc:.3f}. {prior_sentence(network.calibration.prior_name)} `networks.prior` "
        "sets that."
    )
    note = "Each refit left out its validation fold. `parents` carry half of its weight. They do not vote."
    yield Table("The refits that calibrate", run.tables["voters"], note, folded=True, file="voters.tsv")


def _held_out(run: Run, network: ModuleNetwork) -> str:
    if network.calibrated_on == "cohorts":
        return "whole left-out cohorts"
    return f"the held-out samples of {counted(run.study.networks.voters, 'inner fold')}"


def sentences(run: Run, network: ModuleNetwork) -> Iterator[str]:
    if run.has_genes:
        origins = network.modules["origin"].value_counts()
        ranked = any(platform.absolute for platform in run.model.features.platforms)
        yield (
            "Samples with absolute levels were quantile-normalised, and their trend along the genes' mean "
            "levels was removed. " * ranked + "Genes were standardised within each cohort. The "
            f"{counted(network.modules['genes'].sum(), 'gene')} that followed the outcome best were weighted "
            f"by {run.outcome.weighting}. They formed {counted(len(network.modules), 'node')}: "
            f"{origins.get('WGCNA', 0)} from coexpression modules that were clearly more coherent than "
            f"random genes of the signature, and {origins.get('small', 0)} from small modules of the rest "
            "(Ward 1963)."
        )
    yield (
        "The nodes entered a linear Gaussian Bayesian network whose root was the outcome, with further arcs "
        "chosen by partial correlation. Its score is a baseline plus one term for each module."
    )
    if (
        run.has_genes
        and run.study.outcome == "classes"
        and any((own := run.scores[name].adaptation) and own.batch for name in run.tests)
    ):
        yield "In a reference batch, genes that it measured poorly were given less weight, without labels."
    if run.study.outcome == "classes":
        yield (
            f"Probabilities were calibrated on {_held_out(run, network)}, for which genes, weights and arcs "
            f"were refitted. {prior_sentence(network.calibration.prior_name)}"
        )
