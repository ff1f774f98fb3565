"""One acyclic network from the arcs that many bootstrap networks share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

MAX_PARENTS = 10


def consensus_arcs(
    shares: np.ndarray, nodes: Sequence[str], *, max_parents: int = MAX_PARENTS
) -> pd.DataFrame:
    """Join the pairs of nodes that many bootstrap networks join, in one acyclic network.

    A pair's strength is the share of networks that join it in either direction. Pairs above the mean plus one
    standard deviation of all strengths, or at 1, are joined in their commoner direction, unless that closes a
    cycle.

    Parameters
    ----------
    shares : ndarray of shape (parents, children)
        The share of networks that holds each arc, as from `Networks.shares_in_best_third`.
    nodes : sequence of str
    max_parents : int
        Weaker arcs into a node that has this many are left out.

    Returns
    -------
    DataFrame
        `source`, `target` and `strength`, strongest first.

    Examples
    --------
    >>> shares = np.array([[0, 0.1, 0.7], [0, 0, 0], [0.2, 0, 0]])
    >>> consensus_arcs(shares, ["ME1", "ME2", "Effect"])
      source  target  strength
    0    ME1  Effect       0.9
    """
    firsts, seconds = np.triu_indices(len(nodes), 1)
    # Rounded, so that shares that are equal as fractions tie.
    strengths = (shares[firsts, seconds] + shares[seconds, firsts]).round(12)
    # A lone pair has no deviation: a majority decides.
    threshold = round(strengths.mean() + strengths.std(ddof=1), 12) if len(strengths) > 1 else 0.5
    strong = np.flatnonzero((strengths > threshold) | (strengths == 1))

    reaches = np.eye(len(nodes), dtype=bool)
    degrees = np.zeros(len(nodes), dtype=int)
    arcs = []
    for pair in strong[np.argsort(-strengths[strong], kind="stable")]:
        source, target = firsts[pair], seconds[pair]
        if round(shares[target, source] - shares[source, target], 12) > 0:
            source, target = target, source
        if not reaches[target, source] and degrees[target] < max_parents:
            reaches[reaches[:, source]] |= reaches[target]
            degrees[target] += 1
            arcs.append((nodes[source], nodes[target], strengths[pair]))
    types = {"source": "str", "target": "str", "strength": "float"}
    return pd.DataFrame(arcs, columns=list(types)).astype(types)
