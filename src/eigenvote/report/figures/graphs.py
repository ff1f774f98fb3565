"""Networks, the search for them, and the decision tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from eigenvote.networks.voter import EFFECT
from eigenvote.report.figures.palette import BLUE, INK, RED, short
from eigenvote.report.figures.sheet import LINE, Sheet, legend_width, line_style, widest


@dataclass(frozen=True)
class Look:
    fill: str
    rim: str
    weight: str = "normal"


PLAIN = Look("#f3f5f7", "#8b949e")
MARKED = Look(RED, RED, "bold")
COOL = Look("#d9ecf8", BLUE)
CLASS_NODE = Look(INK, INK, "bold")
RADIUS = 4.5
MOST_NODES = 120
MOST_LINES = 14


def graph(
    nodes: dict[str, Look], edges: pd.DataFrame, *, directed: bool = True, ax: Axes | None = None
) -> Sheet:
    """`edges` has source and target, and may have a `strength` from 0 to 1. Those among `nodes` are drawn."""
    edges = edges[edges["source"].isin(nodes) & edges["target"].isin(nodes)]
    pairs = np.column_stack([pd.Index(nodes).get_indexer(edges[end]) for end in ("source", "target")])
    labels, looks = [short(name, 32) for name in nodes], list(nodes.values())
    places = ring(len(nodes), pairs)
    centre = np.abs(places).max(axis=0) + np.array([1.15 * widest(labels) + 16, 12])
    sheet = Sheet(2 * centre[0], 2 * centre[1], ax)

    routes = [chord(places[source], places[target]) + centre for source, target in pairs]
    central = [CLASS_NODE in (looks[source], looks[target]) for source, target in pairs]
    colours = [RED if each else "#6f7984" for each in central]
    widths = 0.4 + 1.6 * edges["strength"].to_numpy() ** 2 if "strength" in edges else 0.7
    sheet.add(LineCollection(routes, colors=colours, linewidths=widths, zorder=1))
    if directed:
        sheet.add(PolyCollection(list(map(_arrowhead, routes)), facecolors=colours, linewidths=0, zorder=1))
    for look in dict.fromkeys(looks):
        dots = (places + centre)[[each == look for each in looks]]
        sheet.line(*dots.T, linestyle="", marker="o", markersize=2 * RADIUS, color=look.fill, mec=look.rim)
    for (x, y), side, label, look in zip(places + centre, np.sign(places[:, 0]), labels, looks, strict=True):
        sheet.text(x + 9 * side, y + 0.5, label, ha="left" if side > 0 else "right", weight=look.weight)
    return sheet


def class_network(arcs: pd.DataFrame, names: Sequence[str] = (), ax: Axes | None = None) -> Sheet:
    """The nodes in `names` and `arcs`, the class's neighbours first and marked."""
    ends = arcs[["source", "target"]].to_numpy()
    near = list(ends[(ends == EFFECT).any(axis=1)].ravel())
    others = [name for name in dict.fromkeys([*near, *names, *ends.ravel()]) if name != EFFECT]
    nodes = {name: MARKED if name in near else PLAIN for name in others[:MOST_NODES]}
    return graph({EFFECT: CLASS_NODE} | nodes, arcs, ax=ax)


def ring(count: int, pairs: np.ndarray) -> np.ndarray:
    """Nodes x 2: places on two facing arcs around (0, 0), with neighbours close.

    Every edge then runs inside the ring and every label outside it, so nothing lies behind a node.
    """
    order = _depth_first(count, pairs)
    rows = -(-count // 2)
    y = (np.arange(rows) - (rows - 1) / 2) * np.clip(260 / rows, LINE + 2, 64)
    x = np.clip(20 * rows, 90, 230) * np.sqrt(1 - 0.6 * (y / max(y[-1], 1)) ** 2)
    return np.column_stack([np.r_[-x, x], np.r_[y, y[::-1]]])[np.argsort(order)]


def _depth_first(count: int, pairs: np.ndarray) -> list[int]:
    """Not from networkx, whose import takes as long as three figures."""
    neighbours = [pairs[(pairs == node).any(axis=1)].ravel().tolist() for node in range(count)]
    order: dict[int, None] = {}
    waiting = list(range(count))[::-1]
    while waiting:
        if (node := waiting.pop()) not in order:
            order[node] = None
            waiting += neighbours[node][::-1]
    return list(order)


def chord(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Points from rim to rim. The curve leaves and meets the ring level, and so clears the next nodes."""
    ends = np.array([start, end])
    inwards = -np.sign(ends * [1, 0])
    ends = ends + inwards * RADIUS
    # Far enough to clear the ring where it narrows.
    reach = np.minimum(np.abs(ends[:, :1]), 14 + 0.9 * np.abs(end - start).max())
    first, second = ends + inwards * reach
    along = np.linspace(0, 1, 17)[:, None]
    back = 1 - along
    return back**3 * ends[0] + 3 * back**2 * along * first + 3 * back * along**2 * second + along**3 * ends[1]


def _arrowhead(route: np.ndarray) -> np.ndarray:
    """On the way, since at a node many edges meet and a head there could belong to any."""
    before, tip, after = route[9:12]
    heading = (after - before) / max(np.hypot(*(after - before)), 1e-9)
    side = 2.8 * heading[::-1] * [1, -1]
    return tip + np.array([4 * heading, side - 3 * heading, -side - 3 * heading])


def search_progress(scores: pd.DataFrame, title: str) -> Sheet:
    """From numbers of networks x voters."""
    shown = scores.iloc[:, :MOST_LINES]
    entries = {f"voter {voter}": line_style(number) for number, voter in enumerate(shown)}
    sheet = Sheet(500 + legend_width(list(entries)), 215)
    axes = sheet.panel(55, 12, 430, 160, x="Bootstrap networks", y=title)
    for values, style in zip(shown.to_numpy().T, entries.values(), strict=True):
        axes.plot(shown.index.to_numpy(), values, **style, marker="o" if len(shown) == 1 else "")
    sheet.legend(498, 12, entries)
    return sheet


def decision_tree(tree: Any, modules: Sequence[str], class_names: Sequence[str]) -> Sheet:
    texts, places = {}, {}

    def visit(node: int, depth: int, leaves: int) -> int:
        lower, upper = tree.children[node]
        counts = tree.counts[node]
        if lower < 0:
            texts[node] = [short(class_names[counts.argmax()], 16), f"{counts.max()} of {counts.sum()}"]
            places[node] = (leaves + 0.5, depth)
            return leaves + 1
        leaves = visit(upper, depth + 1, visit(lower, depth + 1, leaves))
        question = f"{short(modules[tree.modules[node]], 16)} > {tree.thresholds[node]:.2f}?"
        texts[node] = [question, f"{counts.sum()} samples"]
        places[node] = ((places[lower][0] + places[upper][0]) / 2, depth)
        return leaves

    leaves = visit(0, 0, 0)
    across = widest([line for lines in texts.values() for line in lines]) + 22
    points = {node: np.array([across * x, 24 + 68 * depth]) for node, (x, depth) in places.items()}
    sheet = Sheet(across * leaves, max(y for _, y in points.values()) + 24)
    for node, (x, y) in points.items():
        splits = tree.children[node, 0] >= 0
        look = PLAIN if splits else COOL
        box = {"boxstyle": "round,pad=0.45", "facecolor": look.fill, "edgecolor": look.rim}
        sheet.text(x, y, "\n".join(texts[node]), ha="center", bbox=box, linespacing=LINE / 9)
        for child, answer in zip(tree.children[node], ("no", "yes"), strict=True) if splits else ():
            ends = np.array([points[node], points[child]])
            sheet.line(*ends.T, color=PLAIN.rim, linewidth=1)
            sheet.text(
                ends[:, 0].mean(), ends[:, 1].mean(), answer, ha="center", bbox={"color": "white", "pad": 1}
            )
    return sheet
