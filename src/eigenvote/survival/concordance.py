"""Harrell's concordance, as R's survival package computes it."""

import numpy as np

from eigenvote.survival.follow_up import FollowUp

BLOCK = 256  # events a step, so that memory grows with the samples and not with their pairs


def concordance_with_influence(risk: np.ndarray, follow_up: FollowUp) -> tuple[float, np.ndarray]:
    """Of the pairs whose order of events is known, the share that `risk` puts in that order.

    A tie in risk counts half. A patient censored at the time of another's event outlived it.

    Parameters
    ----------
    risk : ndarray of shape (samples,)
        Higher for an earlier event.
    follow_up : FollowUp

    Returns
    -------
    concordance : float
        NaN if no pair can be compared.
    influence : ndarray of shape (samples,)
        The squares sum to the variance, and those of two risks subtract.

    Examples
    --------
    >>> follow_up = FollowUp(np.array([1.0, 2, 3]), np.array([True, True, False]), np.zeros(3, int))
    >>> round(concordance_with_influence(np.array([2.0, 0, 1]), follow_up)[0], 2)
    0.67
    """
    turns = 2 * np.unique(follow_up.time, return_inverse=True)[1] + ~follow_up.event
    pairs, margins = np.zeros((2, len(risk)))
    for start in range(0, len(follow_up.events), BLOCK):
        first = follow_up.events[start : start + BLOCK]
        known = (turns[first, None] < turns) & (follow_up.strata[first, None] == follow_up.strata)
        signs = np.sign(risk[first, None] - risk) * known
        for total, part in ((pairs, known), (margins, signs)):
            total += part.sum(axis=0)
            total[first] += part.sum(axis=1)
    if not pairs.any():
        return np.nan, pairs
    somers = margins.sum() / pairs.sum()
    return float(1 + somers) / 2, (margins - somers * pairs) / pairs.sum()
