"""The gene network, which one float32 square holds in turn as similarity, adjacency and overlap.

Work goes by tiles on and above the diagonal. Their bounds depend on the number of genes alone.
"""

from itertools import combinations_with_replacement, pairwise

import numpy as np

from eigenvote.modules.correlation import Profiles, correlate, to_similarity
from eigenvote.parallel import map_pieces

Tile = tuple[slice, slice]

CACHE_TILE_SIZE = 352  # two such tiles fit a core's own cache
PRODUCT_TILE_SIZE = 1600  # BLAS is near its peak from here

# Adjacencies are raised to this, so that no product of two is a denormal number, which is slow.
MIN_ADJACENCY = 1e-18


def upper_tiles(genes: int, side: int) -> list[Tile]:
    """Equal tiles of at most that side; those on the diagonal, half the work in a product, come last."""
    bounds = np.linspace(0, genes, -(-genes // side) + 1).astype(int)
    bands = [slice(start, stop) for start, stop in pairwise(bounds)]
    return sorted(combinations_with_replacement(bands, 2), key=lambda tile: tile[0] == tile[1])


def similarity_matrix(profiles: Profiles, network: str, *, threads: int | None) -> np.ndarray:
    """Similarities in the upper tiles, with a zero diagonal; the rest of the square is not yet set."""
    square = np.empty((len(profiles), len(profiles)), np.float32)

    def fill(tile: Tile) -> None:
        square[tile] = to_similarity(correlate(profiles[tile[0]], profiles[tile[1]]), network)

    map_pieces(fill, upper_tiles(len(square), CACHE_TILE_SIZE), threads=threads, title="Correlations")
    np.fill_diagonal(square, 0)
    return square


def raise_to_adjacency(square: np.ndarray, power: float, *, threads: int | None) -> None:
    """Turn what `similarity_matrix` gave into the whole symmetric adjacency, similarity ** power."""

    def fill(tile: Tile) -> None:
        block = np.maximum(square[tile], np.float32(MIN_ADJACENCY ** (1 / power)))
        store_symmetric(square, tile, np.power(block, np.float32(power), out=block))

    map_pieces(fill, upper_tiles(len(square), CACHE_TILE_SIZE), threads=threads, title="Adjacency")
    np.fill_diagonal(square, 0)


def turn_into_overlap(square: np.ndarray, *, share: float = 1, threads: int | None) -> None:
    """Replace adjacency a by overlap (sum_u a_iu a_uj + a_ij) / (min(k_i, k_j) + 1 - a_ij), diagonal 0.

    The overlap is kept, never 1 - overlap: most are tiny, and float32 would lose their digits.
    Where the square holds only a `share` of the genes, the sums over genes are scaled up to all of them.
    """
    connectivity = square.sum(axis=1) / np.float32(share)

    def overlap(tile: Tile) -> np.ndarray:
        rows, columns = tile
        shared = _product_from_lower_tiles(square, rows, columns)
        shared /= np.float32(share)
        shared += square[tile]
        most = np.minimum.outer(connectivity[rows] + 1, connectivity[columns] + 1)
        most -= square[tile]
        # Tiles on the diagonal are still being read, so their results wait outside the square.
        return np.divide(shared, most, out=shared if rows == columns else square[tile])

    tiles = upper_tiles(len(square), PRODUCT_TILE_SIZE)
    blocks = map_pieces(overlap, tiles, threads=threads, title="Topological overlap")
    pieces = list(zip(tiles, blocks, strict=True))
    map_pieces(
        lambda piece: store_symmetric(square, *piece), pieces, threads=threads, title="Storing the overlap"
    )
    np.fill_diagonal(square, 0)


def _product_from_lower_tiles(square: np.ndarray, rows: slice, columns: slice) -> np.ndarray:
    """A tile of square @ square that reads no tile above the diagonal, leaving those free for results."""
    before, between, after = slice(rows.start), slice(rows.start, columns.start), slice(columns.start, None)
    product = square[after, rows].T @ square[after, columns]
    if rows.start:
        product += square[rows, before] @ square[columns, before].T
    if rows != columns:
        product += square[between, rows].T @ square[columns, between].T
    return product


def store_symmetric(square: np.ndarray, tile: Tile, block: np.ndarray) -> None:
    """Write a tile and its mirror image, so that the square is symmetric to the last bit."""
    rows, columns = tile
    if rows == columns:
        square[tile] = np.maximum(block, block.T)
    else:
        square[tile] = block
        square[columns, rows] = block.T
