"""Write the selected subnetworks for Cytoscape, Gephi or igraph."""

from pathlib import Path

import networkx

from eigenvote.io.writing import write_graph
from eigenvote.selection.select import Selection


def write_graphml(selection: Selection, path: str | Path) -> None:
    """A node for each selected gene, with its columns of `selection.genes`, and the edges among them."""
    chosen = selection.genes[selection.genes["selected"]].drop(columns="selected")
    graph = networkx.Graph(method=selection.settings.method, pi=selection.pi, rho=selection.rho)
    # Cytoscape labels a node by its `name`.
    for gene, attributes in chosen.to_dict("index").items():
        graph.add_node(gene, name=str(gene), **attributes)
    graph.add_edges_from(selection.edges.itertuples(index=False))
    write_graph(graph, path)
