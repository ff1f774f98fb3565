"""Average linkage on a square of similarities, which is neither copied nor changed.

SciPy and fastcluster need a condensed copy in double precision, which would double the memory.
"""

import numpy as np


def average_linkage(similarity: np.ndarray) -> np.ndarray:
    """The tree in SciPy's format, with heights 1 - similarity, for an exactly symmetric square.

    A chain of nearest neighbours grows until its last two are each other's nearest, and they merge.
    """
    clusters = _Clusters(similarity)
    merges: list[tuple[int, int, float]] = []
    chain: list[int] = []
    while len(merges) < len(similarity) - 1:
        if not chain:
            chain.append(int(clusters.closed.argmax()))
        tip = chain[-1]
        row = clusters.row(tip)
        nearest = int(row.argmax())
        if len(chain) > 1 and row[chain[-2]] >= row[nearest]:
            partner = chain[-2]
            del chain[-2:]
            merges.append((tip, partner, clusters.merge(tip, partner, row)))
        else:
            chain.append(nearest)
    return _by_height(merges)


class _Clusters:
    """The clusters so far, each known by one of its genes.

    Writing a merged cluster's column into every row would miss the cache at each step. Only its row is
    stored; an older row looks up the few clusters that were formed after it, when it is read.
    """

    def __init__(self, similarity: np.ndarray) -> None:
        genes = len(similarity)
        self.similarity = similarity
        self.closed = np.zeros(genes, similarity.dtype)  # minus infinity once merged into another
        self.sizes = [1] * genes
        self.heights = [-np.inf] * genes
        self.merged_rows = np.empty((genes // 2, genes), similarity.dtype)  # few are ever touched
        self.free_slots = list(reversed(range(genes // 2)))
        # The merged clusters that remain, oldest first, and their slots in merged_rows.
        self.names = np.empty(genes // 2, np.intp)
        self.slots = np.empty(genes // 2, np.intp)
        self.count = 0

    def row(self, name: int) -> np.ndarray:
        """Mean similarity to every other cluster; minus infinity elsewhere."""
        if self.sizes[name] == 1:
            stored, newer = self.similarity[name], slice(self.count)
        else:
            place = self._place(name)
            stored, newer = self.merged_rows[self.slots[place]], slice(place + 1, self.count)
        row = stored + self.closed
        row[self.names[newer]] = self.merged_rows[:, name][self.slots[newer]]
        row[name] = -np.inf
        return row

    def merge(self, kept: int, gone: int, kept_row: np.ndarray) -> float:
        """Merge two clusters under the first name, and return the height."""
        # Rounding must not put a merge below those that it builds on.
        height = max(1 - float(kept_row[gone]), self.heights[kept], self.heights[gone])
        gone_row = self.row(gone)
        for name in (kept, gone):
            if self.sizes[name] > 1:
                self._release(self._place(name))
        size = self.sizes[kept] + self.sizes[gone]
        kept_row *= self.sizes[kept] / size
        gone_row *= self.sizes[gone] / size
        slot = self.free_slots.pop()
        np.add(kept_row, gone_row, out=self.merged_rows[slot])
        self.names[self.count], self.slots[self.count] = kept, slot
        self.count += 1
        self.sizes[kept], self.heights[kept], self.closed[gone] = size, height, -np.inf
        return height

    def _place(self, name: int) -> int:
        return int((self.names[: self.count] == name).argmax())

    def _release(self, place: int) -> None:
        self.free_slots.append(self.slots[place])
        self.count -= 1
        for listed in (self.names, self.slots):
            listed[place : self.count] = listed[place + 1 : self.count + 1]


def _by_height(merges: list[tuple[int, int, float]]) -> np.ndarray:
    """Sort the merges and number the clusters as SciPy does."""
    genes = len(merges) + 1
    nodes, sizes = list(range(genes)), [1] * genes
    rows = []
    for step, (kept, gone, height) in enumerate(sorted(merges, key=lambda merge: merge[2])):
        sizes[kept] += sizes[gone]
        rows.append((*sorted((nodes[kept], nodes[gone])), height, sizes[kept]))
        nodes[kept] = genes + step
    return np.array(rows, dtype=float).reshape(-1, 4)
