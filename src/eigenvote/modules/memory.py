"""What finding modules costs in memory."""

# A float32 square, and what the overlap's tiles and the linkage hold beside it.
BYTES_PER_PAIR = 4.5
# From two cohorts on, however many, the consensus is a second square.
CONSENSUS_BYTES_PER_PAIR = 4


def network_gigabytes(genes: int, *, cohorts: int = 1) -> float:
    """The memory that `find_modules` needs beyond the expression values.

    Parameters
    ----------
    genes : int
        Genes in the network: with several cohorts, those that any of them has.
    cohorts : int
        Several need twice the memory of one.

    Returns
    -------
    float
        Gigabytes.

    Examples
    --------
    >>> network_gigabytes(50_000)
    11.25
    """
    return (BYTES_PER_PAIR + CONSENSUS_BYTES_PER_PAIR * (cohorts > 1)) * genes**2 / 1e9
