"""Check a table and the settings of a network, and find the genes and samples that can enter it."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, listing, suggestion
from eigenvote.modules.correlation import CORRELATIONS, NETWORKS

FEWEST_FOR_MODULES = 4  # samples for a correlation, and genes for a network


def check_number(name: str, value: object, low: float, high: float = np.inf, *, whole: bool = False) -> None:
    valid = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (valid and low <= value <= high):  # type: ignore[operator]
        limits = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number {limits}, not {value!r}.")


def check_network(network: str, correlation: str, threads: int | None = None) -> None:
    _check_choice("network", network, NETWORKS)
    _check_choice("correlation", correlation, CORRELATIONS)
    if threads is not None:
        check_number("threads", threads, 1, whole=True)


def _check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. {suggestion(str(value), choices)}")


def gene_rows(x: pd.DataFrame) -> np.ndarray:
    """A table with samples in rows, as float64 with genes in rows."""
    if not isinstance(x, pd.DataFrame):
        raise InputError(f"Expression must be a pandas frame with samples in rows, not {type(x).__name__}.")
    if others := [kind for kind in set(x.dtypes) if kind.kind not in "fiub"]:
        raise InputError(
            f"These columns do not hold numbers: {listing(x.columns[x.dtypes.isin(others)])}. "
            "Keep only genes in the columns, and put sample names in the index."
        )
    values = np.ascontiguousarray(x.to_numpy(dtype=float, na_value=np.nan).T)
    if (infinite := np.isinf(values).any(axis=1)).any():
        raise InputError(
            f"These genes hold infinite values, as the logarithm of 0 gives: {listing(x.columns[infinite])}. "
            "Add an offset before taking logarithms, or mark those values as missing."
        )
    return values


def usable(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the genes that vary and of the genes and samples with more than half of their values.

    Dropping either can disqualify more of the other, so the rule is applied until nothing changes.
    """
    genes, samples = (np.ones(size, bool) for size in values.shape)
    noise = 1e-10 * np.fmax.reduce(np.abs(values), axis=None, initial=0)
    while True:
        spread = np.fmax.reduce(values, axis=1, initial=-np.inf) - np.fmin.reduce(
            values, axis=1, initial=np.inf
        )
        good_genes = _mostly_present(values, axis=1) & (spread > noise)
        values = values[good_genes]
        good_samples = _mostly_present(values, axis=0)
        genes[genes.copy()], samples[samples.copy()] = good_genes, good_samples
        if good_samples.all():
            return genes, samples
        values = values[:, good_samples]


def _mostly_present(values: np.ndarray, *, axis: int) -> np.ndarray:
    present = np.isfinite(values).sum(axis=axis)
    return (present > values.shape[axis] / 2) & (present >= FEWEST_FOR_MODULES)
