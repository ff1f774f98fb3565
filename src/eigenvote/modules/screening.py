"""Check a table and the settings of a network, and find the genes and samples that can enter it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.errors import InputError, check_choice, check_number, listing
from eigenvote.modules.correlation import CORRELATIONS, NETWORKS

MIN_NETWORK_SIZE = 4  # samples for a correlation, and genes for a network
# WGCNA's advice. A consensus is a minimum, so the noise of a smaller cohort would undo the others' modules.
MIN_CONSENSUS_SAMPLES = 15


@dataclass(frozen=True)
class ScreenedCohort:
    """The part of a cohort that enters the network."""

    values: np.ndarray
    """Genes x samples."""
    genes: np.ndarray
    """The rows' rising positions among the genes of the network."""


@dataclass(frozen=True)
class Screening:
    names: pd.Index
    """Every gene that any cohort has."""
    clustered: np.ndarray
    """The positions in `names` of the genes that are usable in some cohort."""
    cohorts: list[ScreenedCohort]
    """From the most genes to the fewest."""
    notes: list[str]


def check_network(network: str, correlation: str, threads: int | None = None) -> None:
    check_choice("network", network, NETWORKS)
    check_choice("correlation", correlation, CORRELATIONS)
    if threads is not None:
        check_number("threads", threads, 1, whole=True)


def screen(frames: Sequence[pd.DataFrame]) -> Screening:
    """Line up the cohorts' genes by name, and leave out what cannot be correlated."""
    if not frames:
        raise InputError("Finding modules needs at least one table of expression, but the list is empty.")
    tables = [gene_rows(frame) for frame in frames]
    names, positions = _line_up([frame.columns for frame in frames])
    masks = [usable(values) for values in tables]
    sizes = [samples.sum() * (genes.sum() >= MIN_NETWORK_SIZE) for genes, samples in masks]
    if max(sizes) < MIN_NETWORK_SIZE:
        shapes = listing([f"{len(frame)} samples (rows) x {frame.shape[1]} genes" for frame in frames])
        raise InputError(
            f"Finding modules needs at least {MIN_NETWORK_SIZE} samples and {MIN_NETWORK_SIZE} genes "
            f"that vary, each with more than half of its values. There are fewer in {shapes}. "
            "Add samples, or keep more genes."
        )
    needed = MIN_CONSENSUS_SAMPLES if max(sizes) >= MIN_CONSENSUS_SAMPLES else MIN_NETWORK_SIZE
    kept, dropped_samples, notes = [], [], []
    for number in sorted(range(len(frames)), key=lambda number: -len(tables[number])):
        genes, samples = masks[number]
        if sizes[number] < needed:
            notes.append(
                f"Cohort {number + 1} was left out of module detection: it has {samples.sum()} usable "
                f"samples and {genes.sum()} usable genes, and needs {needed} and {MIN_NETWORK_SIZE}."
            )
            continue
        rows = np.flatnonzero(genes)[np.argsort(positions[number][genes])]
        kept.append((tables[number][np.ix_(rows, samples)], positions[number][rows]))
        dropped_samples += frames[number].index[~samples].tolist()
    clustered = np.unique(np.concatenate([genes for _, genes in kept]))
    dropped = (
        ("Genes left unassigned because they are constant or at least half missing", names.delete(clustered)),
        ("Samples left out of module detection because they are at least half missing", dropped_samples),
    )
    notes += [f"{reason}: {len(items):,} ({listing(items)})." for reason, items in dropped if len(items)]
    cohorts = [ScreenedCohort(values, clustered.searchsorted(genes)) for values, genes in kept]
    return Screening(names, clustered, cohorts, notes)


def _line_up(columns: list[pd.Index]) -> tuple[pd.Index, list[np.ndarray]]:
    """All names in the order of their first mention, and each cohort's positions among them."""
    if all(names.equals(columns[0]) for names in columns):
        return columns[0], [np.arange(len(columns[0]))] * len(columns)
    check_unique(*columns)
    union = columns[0].append(columns[1:]).unique()
    return union, [union.get_indexer(names) for names in columns]


def check_unique(*cohorts: pd.Index) -> None:
    for names in cohorts:
        if names.has_duplicates:
            repeated = listing(names[names.duplicated()].unique())
            raise InputError(
                f"Cohorts are matched by gene name, but these repeat: {repeated}. Keep one of each."
            )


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
    return (present > values.shape[axis] / 2) & (present >= MIN_NETWORK_SIZE)
