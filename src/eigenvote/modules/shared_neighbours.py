"""The square of an adjacency matrix, approximated as low rank plus sparse.

Entry (i, j) of the square sums a_ui a_uj over all genes u. Among a group of similar genes u, a few principal
components give most of that sum for every pair. What they miss matters only between genes near the group,
and there it is added exactly.
"""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from eigenvote.parallel import map_pieces

GROUP_SIZE = 200
GENES_PER_COMPONENT = 25
NEAR_GENES = 1000
LANDMARKS = 256
K_MEANS_STEPS = 8


@dataclass(frozen=True)
class SharedNeighbours:
    components: np.ndarray
    """Components x genes."""
    residuals: list[tuple[np.ndarray, np.ndarray]]
    """For each group, the rising positions of its near genes, and their residuals (near genes x group)."""

    def tile(self, rows: slice, columns: slice) -> np.ndarray:
        """That part of adjacency @ adjacency."""
        product = self.components[:, rows].T @ self.components[:, columns]
        flat = product.reshape(-1)
        for near, residuals in self.residuals:
            left, right = (slice(*near.searchsorted((side.start, side.stop))) for side in (rows, columns))
            places = (near[left, None] - rows.start) * product.shape[1] + (near[right] - columns.start)
            flat[places] += residuals[left] @ residuals[right].T
        return np.maximum(product, 0, out=product)


def approximate_shared_neighbours(
    adjacency: np.ndarray, connectivity: np.ndarray, *, threads: int | None
) -> SharedNeighbours:
    def decompose(group: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]:
        rows = adjacency[group]
        thinned = rows[:, ::4].copy()  # enough to find the axes
        axes = np.linalg.eigh(thinned @ thinned.T)[1][:, -len(group) // GENES_PER_COMPONENT :]
        components = axes.T @ rows
        missed = np.einsum("ug,ug->g", rows, rows) - np.einsum("cg,cg->g", components, components)
        near = np.sort(np.argsort(missed / (connectivity + 1), kind="stable")[-NEAR_GENES:])
        return components, (near, rows.T[near] - components.T[near] @ axes.T)

    with threadpool_limits(1, user_api="blas"):
        groups = _similar_genes(adjacency, connectivity)
    components, residuals = zip(
        *map_pieces(decompose, groups, threads=threads, title="Shared neighbours"), strict=True
    )
    return SharedNeighbours(np.vstack(components), list(residuals))


def _similar_genes(adjacency: np.ndarray, connectivity: np.ndarray) -> list[np.ndarray]:
    """Groups by spherical k-means on the adjacencies to some genes, from the least connected to hubs."""
    order = np.argsort(connectivity, kind="stable")
    profiles = _unit_rows(np.sqrt(adjacency[order[:: -(-len(order) // LANDMARKS)]].T))
    centres = profiles[order[::-GROUP_SIZE]]
    for _ in range(K_MEANS_STEPS):
        nearest = (profiles @ centres.T).argmax(axis=1)
        members = np.unique(nearest)[:, None] == nearest
        centres = _unit_rows(members @ profiles)
    groups = map(np.flatnonzero, members)
    return [part for group in groups for part in np.array_split(group, -(-len(group) // (2 * GROUP_SIZE)))]


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
