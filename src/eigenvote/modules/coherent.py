"""Group a signature's genes into modules that are co-expressed within classes."""

import numpy as np
lazy from scipy.cluster.hierarchy import leaves_list, ward

CLEARLY = 0.5  # of the correlation of random genes of the signature, by which a module's must exceed it
WIDE_MARGIN = 0.15  # enough where even random genes correlate strongly
SMALL = 12  # genes; a module of no more needs half the margin, so that it can still show a pathway


def coherence(similarity: np.ndarray, members: np.ndarray) -> float:
    """The mean absolute correlation between the `members`, from genes x genes with a diagonal of 0."""
    return float(similarity[np.ix_(members, members)].sum() / max(len(members) * (len(members) - 1), 1))


def coherent_modules(similarity: np.ndarray, labels: np.ndarray, first_free: int) -> np.ndarray:
    """Keep the given modules that cohere, and form small ones of all other genes.

    Classes alone make a signature's genes correlate, so a module found over all samples may be no more than
    a list of markers. It is kept only if its genes correlate within classes clearly more than the
    signature's do. The other genes are clustered by Ward's method, and each branch is split until it meets
    the same test. A gene that follows no other is a module by itself.

    Parameters
    ----------
    similarity : ndarray of shape (genes, genes)
        Absolute correlations within classes, with a diagonal of 0.
    labels : ndarray of shape (genes,)
        Each gene's module; 0 is none.
    first_free : int
        The number of the first new module. They are numbered by falling size.

    Returns
    -------
    ndarray of shape (genes,)
        Without any 0.

    Examples
    --------
    A module that is really two is split:

    >>> blocks = np.kron(np.eye(2), np.full((10, 10), 0.6)) * (1 - np.eye(20))
    >>> coherent_modules(blocks, np.ones(20, int), first_free=2)[::10].tolist()
    [2, 3]
    """
    background = coherence(similarity, np.arange(len(labels)))
    margin = min(CLEARLY * background, WIDE_MARGIN)
    least = background + margin
    labels = labels.copy()
    for label in np.unique(labels[labels > 0]):
        members = np.flatnonzero(labels == label)
        if len(members) > 1 and coherence(similarity, members) < least:
            labels[members] = 0
    loose = np.flatnonzero(labels == 0)
    if len(loose) < 2:
        return np.where(labels, labels, first_free)

    tree = ward(np.sqrt((1 - similarity[np.ix_(loose, loose)][np.triu_indices(len(loose), 1)]).clip(0)))
    ordered = loose[leaves_list(tree)]
    sizes = np.concatenate([np.ones(len(loose)), tree[:, 3]]).astype(int)
    branches, modules = [(len(sizes) - 1, 0)], []
    while branches:
        branch, start = branches.pop()
        members = ordered[start : start + sizes[branch]]
        small = len(members) <= min(SMALL, len(labels) // 2)
        if len(members) == 1 or coherence(similarity, members) >= least - small * margin / 2:
            modules.append(members)
        else:
            left, right = tree[branch - len(loose), :2].astype(int)
            branches += [(left, start), (right, start + sizes[left])]
    for label, members in enumerate(sorted(modules, key=lambda each: (-len(each), each.min())), first_free):
        labels[members] = label
    return labels
