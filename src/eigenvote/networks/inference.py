"""The posterior of a childless node, with missing nodes summed out by variable elimination."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from eigenvote.networks.levels import MISSING
from eigenvote.networks.tables import Table

MAX_CELLS = 2**20
"""The largest table that exact inference may build for one sample."""
CELLS_PER_BATCH = 2**22
PROPAGATION_SWEEPS = 12


class Factor(NamedTuple):
    nodes: tuple[int, ...]
    """In rising order."""
    values: np.ndarray
    """Samples (or 1, if all share it) x the levels of each node."""


def posterior(tables: Sequence[Table], codes: np.ndarray, *, max_cells: int = MAX_CELLS) -> np.ndarray:
    """Samples x levels of the last node, given samples x the other nodes' codes, -1 where missing.

    Exact, unless that would take a table of more than `max_cells`: belief propagation then approximates.
    """
    probabilities = cache(lambda node: tables[node].probabilities())
    target = len(tables) - 1
    parents = codes[:, list(tables[target].family[:-1])]
    # Known parents say everything. The rows that lack one are overwritten below.
    result = np.empty((len(codes), tables[target].shape[-1]))
    result[:] = probabilities(target)[tuple(parents.T)]

    by_pattern: dict[frozenset[int], list[int]] = {}
    for row in np.flatnonzero((parents == MISSING).any(axis=1)).tolist():
        by_pattern.setdefault(frozenset(np.flatnonzero(codes[row] == MISSING).tolist()), []).append(row)
    sizes = [table.shape[-1] for table in tables]
    for missing, rows in by_pattern.items():
        unknown = missing | {target}
        needed = _relevant(tables, unknown)
        scopes = [set(tables[node].family) & unknown for node in needed]
        order, cells = _plan(scopes, target, sizes)
        exact = cells <= max_cells
        held = sum(math.prod(sizes[node] for node in scope) for scope in scopes) + cells * exact
        step = max(1, CELLS_PER_BATCH // held)
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            factors = [_observe(tables[node], probabilities, unknown, codes[batch]) for node in needed]
            result[batch] = _eliminate(factors, order) if exact else _propagate(factors, target)
    return result


def _relevant(tables: Sequence[Table], unknown: frozenset[int]) -> list[int]:
    """The nodes whose tables bear on the last: tied to it by unknown nodes, and above it or a known one."""
    target = len(tables) - 1
    ancestral = {target} | (set(range(target)) - unknown)
    while more := {parent for node in ancestral for parent in tables[node].family} - ancestral:
        ancestral |= more
    tied = {target}
    while True:
        needed = [node for node in sorted(ancestral) if tied.intersection(tables[node].family)]
        if not (more := {member for node in needed for member in tables[node].family} & unknown - tied):
            return needed
        tied |= more


def _observe(
    table: Table, probabilities: Callable[[int], np.ndarray], unknown: frozenset[int], codes: np.ndarray
) -> Factor:
    """A table at each sample's known levels."""
    known = [node for node in table.family if node not in unknown]
    free = sorted(unknown.intersection(table.family))
    values = probabilities(table.family[-1]).transpose([table.family.index(node) for node in known + free])
    return Factor(tuple(free), values[tuple(codes[:, known].T)] if known else values[None])


def _plan(scopes: list[set[int]], target: int, sizes: list[int]) -> tuple[list[int], int]:
    """An order for summing out all nodes but the target, and the size of the largest table on the way.

    Each turn goes to the node whose removal ties the fewest new pairs together.
    """
    tied: dict[int, set[int]] = {}
    for scope in scopes:
        for node in scope:
            tied.setdefault(node, set()).update(scope)

    def new_pairs(node: int) -> int:
        return sum(len(tied[node] - tied[other]) for other in tied[node])

    order, cells = [], 1
    while len(tied) > 1:
        order.append(min(sorted(tied.keys() - {target}), key=new_pairs))
        scope = tied.pop(order[-1])
        cells = max(cells, math.prod(sizes[node] for node in scope))
        for node in scope - {order[-1]}:
            tied[node] = (tied[node] | scope) - {order[-1]}
    return order, cells


def _eliminate(factors: list[Factor], order: list[int]) -> np.ndarray:
    for node in order:
        product = _multiply([factor for factor in factors if node in factor.nodes])
        factors = [factor for factor in factors if node not in factor.nodes]
        factors.append(_marginal(product, set(product.nodes) - {node}))
    return _multiply(factors).values


def _propagate(factors: list[Factor], target: int) -> np.ndarray:
    """Loopy belief propagation, for a fixed number of sweeps so that no sample depends on another."""
    messages: dict[int, dict[int, np.ndarray]] = {node: {} for factor in factors for node in factor.nodes}
    for _ in range(PROPAGATION_SWEEPS):
        for sender, factor in enumerate(factors):
            heard = {}
            for node in factor.nodes:
                others = [values for other, values in messages[node].items() if other != sender]
                if others:
                    heard[node] = _multiply([Factor((node,), values) for values in others])
            belief = _multiply([*heard.values(), factor])
            for node in factor.nodes:
                message = _marginal(belief, {node}).values / (heard[node].values if node in heard else 1)
                message /= message.sum(axis=1, keepdims=True)
                # Averaging with the last message damps oscillation around loops.
                messages[node][sender] = (message + messages[node].get(sender, message)) / 2
    return _multiply([Factor((target,), values) for values in messages[target].values()]).values


def _marginal(factor: Factor, kept: set[int]) -> Factor:
    axes = tuple(axis for axis, node in enumerate(factor.nodes, 1) if node not in kept)
    return Factor(tuple(sorted(kept)), factor.values.sum(axis=axes))


def _multiply(factors: list[Factor]) -> Factor:
    """The product, scaled to sum to 1 for each sample so that long products do not underflow."""
    nodes = sorted({node for factor in factors for node in factor.nodes})
    product = np.ones(1)
    for factor in sorted(factors, key=lambda factor: len(factor.nodes)):
        sizes = dict(zip(factor.nodes, factor.values.shape[1:], strict=True))
        product = product * factor.values.reshape(-1, *(sizes.get(node, 1) for node in nodes))
        product /= product.sum(axis=tuple(range(1, product.ndim)), keepdims=True)
    return Factor(tuple(nodes), product)
