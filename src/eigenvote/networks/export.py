"""Hand networks to other programs: pgmpy, BIF and GraphML. Each function imports only the library it uses."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import pandas as pd

from eigenvote.errors import InputError, suggestion
from eigenvote.io.writing import replacing, write_graph
from eigenvote.networks.voter import EFFECT, Voter

if TYPE_CHECKING:
    from pgmpy.models import DiscreteBayesianNetwork

LEVEL_NAMES = {1: ["constant"], 2: ["low", "high"], 3: ["low", "middle", "high"]}


def to_pgmpy(
    voter: Voter, classes: Sequence[str], *, spell: Callable[[str], str] = str
) -> DiscreteBayesianNetwork:
    """The voter as a checked pgmpy network. `classes` names Effect's states, in the order of their codes.

    `spell` rewrites the name of every node and state.
    """
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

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
    """The probability of each state of `node`, given the states of some other nodes, by pgmpy."""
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
        from pgmpy.inference import VariableElimination

    answer = VariableElimination(to_pgmpy(voter, classes)).query([node], evidence, show_progress=False)
    return pd.Series(answer.values, index=answer.state_names[node], name=node)


def write_bif(voter: Voter, classes: Sequence[str], path: str | Path) -> None:
    """BIF cannot quote names, so what could break its syntax is percent-encoded, as in a URL."""
    from pgmpy.readwrite import BIFWriter

    network = to_pgmpy(voter, classes, spell=lambda name: quote(name, safe="+"))
    with replacing(path) as scratch:
        BIFWriter(network).write(scratch)


def write_graphml(arcs: pd.DataFrame, path: str | Path, *, nodes: Iterable[str] = ()) -> None:
    """Columns besides source and target become attributes of the arcs. `nodes` adds those without arcs."""
    import networkx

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
