"""The dynamic hybrid tree cut of Langfelder, Zhang and Horvath (2008)."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

CUT_HEIGHT = 0.995

# By deep split: the most scatter that a core may have, as a share of the tree's range of heights.
CORE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)


@dataclass(eq=False)
class _Branch:
    """A simple branch lists its genes as they joined. A fork lists the modules below it instead."""

    size: int
    genes: list[int] = field(default_factory=list)
    modules: list[_Branch] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    """Genes that joined a fork, and so belong to none of its modules yet."""
    absorbed: bool = False
    tight: bool = False
    """Absorbed although distinct, for being small or low in the tree."""
    top: float | None = None


@dataclass(frozen=True)
class _Criteria:
    overlap: np.ndarray
    min_size: int
    max_scatter: float
    min_gap: float
    lowest_fork: float

    def is_distinct(self, branch: _Branch, height: float) -> bool:
        """Whether the branch's first genes are tight, and lie well below the height where it ends."""
        least = self.min_size / 2 + 1
        size = int(least + (branch.size - least) ** 0.5) if branch.size > least else branch.size
        core = np.array(branch.genes[:size])
        scatter = 1 - self.overlap[core[:, None], core].sum(dtype=float) / (size * (size - 1))
        return scatter <= self.max_scatter and height - scatter >= self.min_gap


def cut_tree(linkage: np.ndarray, overlap: np.ndarray, *, min_size: int, deep_split: int) -> np.ndarray:
    """Each gene's module (0 for none), by falling size. `overlap` has a zero diagonal."""
    labels = np.zeros(len(overlap), int)
    heights = linkage[:, 2]
    top = min(CUT_HEIGHT, heights[-1])
    below = linkage[heights <= top]
    if len(below) < min_size:
        return labels
    bottom = heights[max(round(len(heights) * 0.05), 1) - 1]
    share, span = CORE_SCATTER[deep_split], top - bottom
    criteria = _Criteria(overlap, min_size, bottom + share * span, 0.75 * (1 - share) * span, bottom)
    branches = _grow_branches(below, criteria)
    modules = [
        branch
        for branch in branches
        if not (branch.modules or branch.absorbed)
        and branch.size >= min_size
        and criteria.is_distinct(branch, top if branch.top is None else branch.top)
    ]
    for label, module in enumerate(modules, start=1):
        labels[module.genes] = label
    if modules:
        _place_strays(labels, branches, modules, overlap)
    return number_by_size(labels)


def number_by_size(labels: np.ndarray) -> np.ndarray:
    """Renumber modules from 1 by falling size, keeping 0."""
    sizes = np.bincount(labels)[1:]
    numbers = np.zeros(len(sizes) + 1, int)
    numbers[1 + np.argsort(-sizes, kind="stable")] = 1 + np.arange(len(sizes))
    return numbers[labels]


def _grow_branches(merges: np.ndarray, criteria: _Criteria) -> list[_Branch]:
    """Follow the merges upwards; return every branch in the order of its birth."""
    leaves = len(criteria.overlap)
    branches: list[_Branch] = []
    at_merge: list[_Branch] = []
    for (first, second), height in zip(merges[:, :2].astype(int).tolist(), merges[:, 2], strict=True):
        if second < leaves:
            branch = _Branch(2, [first, second])
            branches.append(branch)
        elif first < leaves:
            branch = at_merge[second - leaves]
            _extend(branch, [first])
        else:
            pair = sorted((at_merge[first - leaves], at_merge[second - leaves]), key=lambda side: side.size)
            branch = _join(pair, height, criteria)
            if branch not in pair:
                branches.append(branch)
        at_merge.append(branch)
    return branches


def _extend(branch: _Branch, genes: list[int]) -> None:
    (branch.strays if branch.modules else branch.genes).extend(genes)
    branch.size += len(genes)


def _join(pair: list[_Branch], height: float, criteria: _Criteria) -> _Branch:
    """Absorb the first of the pair that cannot stand as a module into the other, or else fork."""
    for branch, other in (pair, pair[::-1]):
        if branch.modules:
            continue
        distinct = criteria.is_distinct(branch, height)
        if not distinct or branch.size < criteria.min_size or height < criteria.lowest_fork:
            branch.absorbed, branch.tight = True, distinct
            _extend(other, branch.genes)
            return other
    for branch in pair:
        branch.top = height
    modules = [module for branch in pair for module in branch.modules or [branch]]
    return _Branch(pair[0].size + pair[1].size, modules=modules)


def _place_strays(
    labels: np.ndarray, branches: list[_Branch], modules: list[_Branch], overlap: np.ndarray
) -> None:
    """Give each stray the nearest module under its fork, if near enough. Tight groups move as one."""
    totals = np.array([_sum_rows(overlap, module.genes) for module in modules])
    distances = 1 - totals / [[module.size] for module in modules]
    reach = [
        max(CUT_HEIGHT, 1 - total[module.genes].min() / (module.size - 1))
        for module, total in zip(modules, totals, strict=True)
    ]
    places = {module: place for place, module in enumerate(modules)}
    group_of = {gene: branch for branch in branches if branch.tight for gene in branch.genes}
    for fork in branches:
        groups = defaultdict(list)
        for gene in fork.strays:
            groups[group_of.get(gene, gene)].append(gene)
        choices = sorted(places[module] for module in fork.modules if module in places)
        if not (choices and groups):
            continue
        candidates = np.array(choices)[:, None]
        for genes in groups.values():
            mean = distances[candidates, genes].sum(axis=1) / len(genes)
            nearest = choices[mean.argmin()]
            if mean.min() < reach[nearest]:
                labels[genes] = nearest + 1


def _sum_rows(square: np.ndarray, rows: list[int]) -> np.ndarray:
    total = np.zeros(len(square))
    for row in rows:
        total += square[row]
    return total
