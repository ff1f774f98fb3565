"""Networks whose nodes are genes: the transcriptional network, and subnetworks of known interactions."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from eigenvote.networks.voter import EFFECT
from eigenvote.report.blocks import Block, Bullets, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.figures.graphs import COOL, MARKED, PLAIN, graph
from eigenvote.report.run import Run

TNC = "tnc"
MOST_GENES = 60
MOST_EDGES = 150


def transcriptional_network(run: Run) -> Iterator[Block]:
    network: Any = run.model.classifiers.get(TNC)
    if network is None:
        return
    arcs, signature = network.arcs, network.signature
    genes = [gene for gene in dict.fromkeys([*signature, *arcs.to_numpy().ravel()]) if gene != EFFECT]
    nodes = {gene: MARKED if gene in signature else PLAIN for gene in genes[:MOST_GENES]}
    cut = f" {MOST_GENES} of the table's {len(genes)} genes are drawn." * (len(genes) > MOST_GENES)
    yield Heading("The transcriptional network (tnc)")
    yield Figure(
        "transcriptional_network",
        "The dependence network of genes",
        "An arrow points to a gene whose level depends on its source. Orange genes are the signature: the "
        f"{counted(len(signature), 'gene')} that the classifier reads, of {network.passed:,} that passed the "
        f"Bayes factor filter. The arrows from the class (Effect) to them are only in the table.{cut}",
        partial(graph, nodes, arcs),
        arcs,
    )
    table = pd.DataFrame({"rank": range(1, len(signature) + 1), "gene": signature})
    table["higher_in"] = [run.class_names[code] for code in network.means.argmax(axis=0)]
    table["depends_on"] = table["gene"].map(arcs.groupby("target")["source"].agg(", ".join))
    table["module"] = table["gene"].map(run.by_name("modules").set_index("gene")["module"]).replace("ME0", "")
    yield Table("The signature", table, "Strongest gene first.")


def subnetworks(run: Run) -> Iterator[Block]:
    if (selection := run.selection) is None:
        return
    genes = selection.genes[selection.genes["selected"]].drop(columns="selected")
    genes = genes.sort_values("probability", ascending=False, kind="stable")
    yield Heading("Selected subnetworks of the interaction network")
    yield Paragraph(
        f"Method {selection.settings.method} selected {len(genes):,} of "
        f"{counted(len(selection.genes), 'gene')} at a Bayesian false discovery rate of "
        f"{selection.settings.fdr:g} (pi {selection.pi:.2g}, rho {selection.rho:.2g}). They form "
        f"{counted(selection.genes['subnetwork'].max(), 'subnetwork')}, which networks/subnetworks.graphml "
        "holds in full."
    )
    if selection.notes:
        yield Bullets(selection.notes)
    if len(selection.edges):
        edges = _best_edges(selection.edges, genes.index)
        states = genes["state"] if "state" in genes else pd.Series("", genes.index)
        nodes = {
            gene: {"up": MARKED, "down": COOL}.get(states[gene], PLAIN)
            for gene in pd.unique(edges.to_numpy().ravel())
        }
        colours = f" Orange genes are higher in {run.class_names[-1]}, and blue ones lower." * (
            "state" in genes
        )
        cut = f" These {len(edges)} of {len(selection.edges):,} join the most probable genes." * (
            len(edges) < len(selection.edges)
        )
        yield Figure(
            "subnetworks",
            "Selected genes that interact",
            f"Each line is a known interaction between two selected genes.{cut}{colours}",
            partial(graph, nodes, edges, directed=False),
            edges,
        )
    if len(genes):
        note = "Subnetworks are numbered from the largest; 0 is a gene with no selected neighbour."
        yield Table("Selected genes", genes.rename_axis("gene").reset_index(), note, folded=True)


def _best_edges(edges: pd.DataFrame, ranked: pd.Index) -> pd.DataFrame:
    """As many edges as can be read, taken in the order of their less probable gene."""
    ranks = edges.apply(ranked.get_indexer).max(axis=1)
    best = edges.loc[ranks.nsmallest(MOST_EDGES).index]
    genes_so_far = (~best.stack().duplicated()).cumsum().to_numpy()[1::2]
    return best[genes_so_far <= MOST_GENES]
