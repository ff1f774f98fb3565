"""Find samples that are near-copies of each other, from their values.

All patients share their tissue's profile, so samples are compared by their deviations from it. No one
correlation divides copies from patients in every cohort. Copies stand out by a gap instead: they are far
nearer to each other than to anyone else.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.specimens import FEWEST_FEATURES, FEWEST_SAMPLES, unit_rows
from eigenvote.io.arrays import blocks, column_moments

FEATURES_COMPARED = 1500
MOST_COPIES, LARGEST_SHARE = 12, 0.2  # of a group that only a gap marks
# Gaps are ratios of distances, 1 - r: to the farthest copy over that to the nearest other sample.
GAP = 0.3
# Where a cohort is largely made of replicates, a narrower gap is no chance.
COMMON_GAP, COMMON_SHARE, FEWEST_GROUPS = 0.8, 1 / 3, 8
FALSE_ALARMS = 0.01  # in a cohort of so few genes that patients can coincide
GENES_A_DIMENSION = 3  # as genes are correlated
ROUNDING = 1e-12


@dataclass(frozen=True)
class Specimens:
    """Which of a cohort's samples are not independent."""

    patients: pd.Series | None
    """By sample: what folds must not part, declared patients and copies alike. None if there are neither."""
    copies: tuple[tuple[str, ...], ...]
    """The groups of near-copies that the declared patients did not already hold together."""


def group_specimens(cohort: Cohort, *, limit: float = 0.99) -> Specimens:
    """Merge a cohort's near-copies with its declared patients.

    Memory is linear in the samples, and time quadratic.

    Parameters
    ----------
    cohort : Cohort
    limit : float
        Samples whose deviations correlate above this are copies, gap or not. 1 turns the search off.

    Returns
    -------
    Specimens

    Examples
    --------
    >>> values = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 200))).add_prefix("S", axis=0)
    >>> values.loc["S7"] = values.loc["S3"] + 0.2 * values.loc["S7"]
    >>> labels = pd.Series(["a", "b"] * 10, values.index)
    >>> group_specimens(Cohort("train", values, values.columns.to_series(), labels.to_frame(), labels)).copies
    (('S3', 'S7'),)
    """
    samples = cohort.values.index
    matrix = cohort.values.to_numpy()
    matrix = _gathered(matrix, _most_variable(column_moments(matrix)[1]))
    if limit >= 1 or len(samples) < 2 or matrix.shape[1] < 3:
        return Specimens(cohort.patients, ())
    groups = _find_groups(matrix, pd.factorize(cohort.labels)[0], limit)
    declared = samples.to_series() if cohort.patients is None else cohort.patients
    owners = pd.factorize(declared)[0]
    merged = _components(len(samples), [*groups, *_members(owners)])
    copies = [rows for rows in _members(_components(len(samples), groups)) if np.ptp(owners[rows])]
    if not copies:
        return Specimens(cohort.patients, ())
    patients = pd.Series(declared.to_numpy()[merged], samples, dtype="str")
    return Specimens(patients, tuple(tuple(samples[rows]) for rows in copies))


def find_originals(
    known: pd.DataFrame,
    new: pd.DataFrame,
    *,
    limit: float = 0.99,
    features: tuple[pd.Index, pd.Index] | None = None,
) -> pd.Series:
    """Find the samples of one cohort that are near-copies of another's.

    Parameters
    ----------
    known, new : DataFrame of shape (samples, features)
        Log values.
    limit : float
        As for `group_specimens`.
    features : pair of Index, optional
        The features of each to compare, in one order. By default all, which must be in one order.

    Returns
    -------
    Series
        By new sample that is a copy: the known sample.

    Examples
    --------
    >>> known = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 200))).add_prefix("S", axis=0)
    >>> find_originals(known, known.iloc[[4]].round(1).set_axis(["new"])).to_dict()
    {'new': 'S4'}
    """
    first, second = features or (known.columns, new.columns)
    ours_at, theirs_at = known.columns.get_indexer(first), new.columns.get_indexer(second)
    columns = _most_variable(column_moments(known.to_numpy())[1][ours_at])
    originals = pd.Series(index=new.index, dtype="str")
    if limit >= 1 or len(columns) < 3:
        return originals.dropna()
    ours, theirs = (
        _gathered(known.to_numpy(), ours_at[columns]),
        _gathered(new.to_numpy(), theirs_at[columns]),
    )
    if len(known) < FEWEST_SAMPLES:
        rows = {row.tobytes(): name for name, row in zip(known.index, ours, strict=True)}
        return pd.Series([rows.get(row.tobytes()) for row in theirs], new.index, dtype="str").dropna()

    standards = column_moments(ours), column_moments(theirs)
    profiles = _deviations(ours, *standards[0])
    reach = _gap_limit(GAP, FALSE_ALARMS / len(new), len(columns)) * _spacing(profiles)
    reach = np.maximum(reach, _same_distance(limit, len(columns)))
    # A copy may be as it was, or centred or standardised in its own cohort.
    for standard in standards[: 1 + (len(new) >= FEWEST_SAMPLES)]:
        found = [
            _nearest(_deviations(theirs[part].copy(), *standard), profiles, 1)
            for part in blocks(*theirs.shape)
        ]
        nearest, distances = (np.vstack(parts)[:, 0] for parts in zip(*found, strict=True))
        originals = originals.mask(distances <= reach[nearest], known.index[nearest].to_numpy())
    return originals.dropna()


def _find_groups(matrix: np.ndarray, classes: np.ndarray, limit: float) -> list[np.ndarray]:
    count, features = matrix.shape
    if count < FEWEST_SAMPLES:
        return _members(pd.factorize(np.array([row.tobytes() for row in matrix], dtype=object))[0])
    profiles = _deviations(matrix, *column_moments(matrix))
    neighbours, distances = _nearest(profiles, profiles, MOST_COPIES + 1)
    same = distances <= _same_distance(limit, features)
    certain = [np.append(neighbours[row, same[row]], row) for row in np.flatnonzero(same.sum(axis=1) > 1)]

    closed = _closed_groups(neighbours, distances)
    gaps = {rows: gap for rows, gap in closed.items() if not _is_most_of_a_class(rows, classes)}
    common_gap = _gap_limit(COMMON_GAP, COMMON_SHARE / 10, features)
    found = [rows for rows, gap in gaps.items() if gap <= common_gap]
    if len(found) < FEWEST_GROUPS or len(set().union(*found)) < COMMON_SHARE * count:
        gap_limit = _gap_limit(GAP, FALSE_ALARMS / count, features)
        # The larger a group, the likelier that it is a rare subtype.
        found = [rows for rows, gap in gaps.items() if gap <= gap_limit * min(1, 3 / len(rows))]
    else:
        # Two replicated patients who are alike make a closed group too: take each sample's clearest.
        clearest = {row: rows for rows in sorted(found, key=lambda rows: -gaps[rows]) for row in rows}
        found = list(dict.fromkeys(clearest.values()))
    return [*certain, *map(np.array, found)]


def _closed_groups(neighbours: np.ndarray, distances: np.ndarray) -> dict[tuple[int, ...], float]:
    """The sets of samples that are all each other's nearest, with the narrowest gap that a member has."""
    gaps: dict[tuple[int, ...], list[float]] = {}
    for size in range(2, min(MOST_COPIES, max(3, int(LARGEST_SHARE * len(neighbours)))) + 1):
        ratios = distances[:, size - 1] / np.maximum(distances[:, size], ROUNDING)
        for row in np.flatnonzero(ratios <= COMMON_GAP):
            gaps.setdefault(tuple(sorted(neighbours[row, :size])), []).append(ratios[row])
    return {rows: max(ratios) for rows, ratios in gaps.items() if len(ratios) == len(rows)}


def _is_most_of_a_class(rows: tuple[int, ...], classes: np.ndarray) -> bool:
    """Such a group shows what the class has in common, not one specimen."""
    members = classes == classes[rows[0]]
    return bool(classes[rows[0]] >= 0 and 2 * members[list(rows)].sum() > members.sum())


def _gap_limit(gap: float, chance: float, features: int) -> float:
    """Among points spread over d dimensions, a gap g in squared distance has the chance g ** (d / 2)."""
    return min(gap, chance ** (2 * GENES_A_DIMENSION / (features - 2)))


def _same_distance(limit: float, features: int) -> float:
    return 1 - limit if features >= FEWEST_FEATURES else ROUNDING


def _spacing(profiles: np.ndarray) -> np.ndarray:
    """By sample: how far the next patient lies, past any replicates, and no further than is usual."""
    near = _nearest(profiles, profiles, FEWEST_SAMPLES)[1]
    distances = np.where(near >= GAP * near[:, -1:], near, np.inf).min(axis=1)
    return np.minimum(distances, np.median(distances))


def _most_variable(deviations: np.ndarray) -> np.ndarray:
    """The positions of the features in which patients differ most beside the noise of measurement."""
    variances = np.nan_to_num(deviations**2)
    wanted = min(FEATURES_COMPARED, max(len(variances) // 2, FEATURES_COMPARED // 3))
    columns = np.sort(np.argsort(-variances, kind="stable")[:wanted])
    return columns[variances[columns] > ROUNDING]


def _gathered(matrix: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A copy of these columns, with each sample's values together."""
    return matrix[np.ix_(np.arange(len(matrix)), columns)]


def _deviations(matrix: np.ndarray, means: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """In place: unit rows of z-scores by these genes' moments, less each sample's overall brightness."""
    for part in blocks(*matrix.shape):
        shifts = pd.DataFrame(matrix[part] - means, copy=False)
        scores = shifts.sub(shifts.mean(axis=1), axis=0) / np.where(scales > ROUNDING, scales, np.nan)
        matrix[part] = unit_rows(scores.fillna(0).to_numpy())
    return matrix


def _nearest(rows: np.ndarray, others: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the positions of the nearest others and their distances, nearest first."""
    count = min(count, len(others))
    positions, distances = [], []
    for part in blocks(len(rows), len(others)):
        block = 1 - rows[part] @ others.T
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(axis=1), 1)
        positions.append(near)
        distances.append(np.take_along_axis(block, near, 1))
    return np.vstack(positions), np.vstack(distances).clip(0)


def _members(codes: np.ndarray) -> list[np.ndarray]:
    """The positions of each code that occurs more than once."""
    return [rows for rows in pd.Series(codes).groupby(codes).indices.values() if len(rows) > 1]


def _components(count: int, groups: list[np.ndarray]) -> np.ndarray:
    """By sample: the first of those that overlapping groups link it to."""
    roots = np.arange(count)
    for rows in groups:
        roots[np.isin(roots, roots[rows])] = roots[rows].min()
    return roots
