"""Hand networks to other programs: pgmpy, BIF and GraphML."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

import pandas as pd
lazy import networkx
lazy from pgmpy.factors.discrete import TabularCPD
lazy from pgmpy.inference import VariableElimination
lazy from pgmpy.models import DiscreteBayesianNetwork
lazy from pgmpy.readwrite import BIFWriter

from eigenvote.errors import InputError, suggestion
from eigenvote.io.writing import replacing, write_graph
from eigenvote.networks.voter import EFFECT, Voter

LEVEL_NAMES = {1: ["constant"], 2: ["low", "high"], 3: ["low", "middle", "high"]}


def to_pgmpy(
    voter: Voter, classes: Sequence[str], *, spell: Callable[[str], str] = str
) -> DiscreteBayesianNetwork:
    """Build and check a voter's network in pgmpy.

    Parameters
    ----------
    voter : Voter
        One network of a model that was fitted under `protocol: paper`.
    classes : sequence of str
        The names of Effect's states, in the order of their codes.
    spell : callable
        Rewrites the name of every node and state.

    Returns
    -------
    pgmpy.models.DiscreteBayesianNetwork
    """
    states = [list(map(spell, names)) for names in _states(voter, classes).values()]
    nodes = [spell(node) for node in voter.nodes]
    network = DiscreteBayesianNetwork()
    network.name = "eigenvote"
    network.add_nodes_from(nodes)
    for node, table in zip(nodes, voter.tables, strict=True):
        parents = [nodes[parent] for parent in table.family[:-1]]
        network.add_edges_from([(parent, node) for parent in parents])
        network.add_cpds(
            TabularCPD(
                node,
                table.shape[-1],
                table.probabilities().reshape(-1, table.shape[-1]).T,
                evidence=parents,
                evidence_card=table.shape[:-1],
                state_names={nodes[member]: states[member] for member in table.family},
            )
        )
    network.check_model()
    return network


def query(
    voter: Voter, classes: Sequence[str], *, node: str = EFFECT, given: Mapping[str, str] | None = None
) -> pd.Series:
    """Ask a voter's network for the posterior of one node, by pgmpy's variable elimination.

    Parameters
    ----------
    voter : Voter
        One network of a model that was fitted under `protocol: paper`.
    classes : sequence of str
        The names of Effect's states, in the order of their codes.
    node : str
    given : mapping, optional
        The states of other nodes: "low", "middle" or "high" for an eigengene, and a class for Effect.

    Returns
    -------
    Series
        The probability of each state of `node`.

    Examples
    --------
    A voter in which eight of nine samples with a high ME1 are AML:

    >>> import numpy as np
    >>> from eigenvote.networks.tables import fit_table
    >>> codes = np.repeat([[0, 0], [1, 0], [1, 1]], [9, 1, 8], axis=0)
    >>> tables = tuple(fit_table(codes, np.array([2, 2]), family) for family in ([0], [0, 1]))
    >>> voter = Voter(("ME1", "Effect"), tables, arcs=None, held_out=None, scores=None)
    >>> query(voter, ["MDS", "AML"], given={"ME1": "high"}).round(2).to_dict()
    {'MDS': 0.12, 'AML': 0.88}
    """
    evidence, states = dict(given or {}), _states(voter, classes)
    for name in (node, *evidence):
        if name not in states:
            raise InputError(f"The network has no node '{name}'. {suggestion(str(name), states)}")
    for name, state in evidence.items():
        if state not in states[name]:
            raise InputError(f"{name} has no state '{state}'. {suggestion(str(state), states[name])}")
    if node in evidence:
        raise InputError(f"{node} is both asked for and given. Leave it out of `given`.")

    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # pgmpy warns of its own imports.
        inference = VariableElimination(to_pgmpy(voter, classes))
    answer = inference.query([node], evidence, show_progress=False)
    return pd.Series(answer.values, index=answer.state_names[node], name=node)


def write_bif(voter: Voter, classes: Sequence[str], path: str | Path) -> None:
    """Write a voter's arcs and tables in the Bayesian Interchange Format.

    BIF cannot quote names, so what could break its syntax is percent-encoded, as in a URL.

    Parameters
    ----------
    voter : Voter
        One network of a model that was fitted under `protocol: paper`.
    classes : sequence of str
        The names of Effect's states, in the order of their codes.
    path : str or Path
    """
    network = to_pgmpy(voter, classes, spell=lambda name: quote(name, safe="+"))
    with replacing(path) as scratch:
        BIFWriter(network).write(scratch)


def write_graphml(arcs: pd.DataFrame, path: str | Path, *, nodes: Iterable[str] = ()) -> None:
    """Write a network for Cytoscape, Gephi or igraph.

    Parameters
    ----------
    arcs : DataFrame
        `source` and `target`. Other columns become attributes of the arcs.
    path : str or Path
    nodes : iterable of str
        Further nodes, which may have no arc.
    """
    graph = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((arc.pop("source"), arc.pop("target"), arc) for arc in arcs.to_dict("records"))
    write_graph(graph, path)


def _states(voter: Voter, classes: Sequence[str]) -> dict[str, list[str]]:
    if not isinstance(voter, Voter):
        raise InputError("This needs one voter of a discrete vote, as a study with `protocol: paper` learns.")
    *sizes, class_count = (table.shape[-1] for table in voter.tables)
    if not len(classes) == len(set(classes)) == class_count:
        raise InputError(f"This network has {class_count} classes. Give each a name of its own.")
    names = [*(LEVEL_NAMES[size] for size in sizes), list(map(str, classes))]
    return dict(zip(voter.nodes, names, strict=True))
