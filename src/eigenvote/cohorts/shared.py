"""What cohorts have in common: specimens, and classes by which they can be compared."""

from collections.abc import Sequence

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.copies import find_originals

FEWEST_OF_A_CLASS = 2  # in a cohort, for a variance within it


def shared_specimens(known: Cohort, other: Cohort, genes: pd.Series, *, limit: float) -> pd.Series:
    """By sample of `other` that is a near-copy of one of `known`: that sample. `genes` are in known's ids."""
    ours = theirs = known.values.columns.intersection(other.values.columns)
    if 2 * len(ours) < genes.nunique():
        probes = (pd.Series(by.index, by.to_numpy()) for by in (known.genes.dropna(), genes.dropna()))
        first, second = (by[~by.index.duplicated()] for by in probes)
        ours, theirs = (pd.Index(by) for by in first.align(second, join="inner"))
    originals = find_originals(known.values, other.values, limit=limit, features=(ours, theirs))
    # An accession names one specimen, however its values were processed.
    accessions = known.values.index.to_series(known.given_ids).filter(regex=r"^GSM\d+$")
    same = other.given_ids.to_series(other.values.index).map(accessions if limit < 1 else {}).dropna()
    return pd.concat([originals, same.drop(originals.index, errors="ignore")]).astype("str")


def classes_apart(cohorts: Sequence[Cohort], class_names: Sequence[str]) -> list[str]:
    """The classes that no chain of cohorts compares with the first."""
    sizes = (cohort.labels.value_counts() for cohort in cohorts)
    held = [set(each.index[each >= FEWEST_OF_A_CLASS]) for each in sizes]
    linked = set(class_names[:1])
    for _ in held:
        linked = linked.union(*(classes for classes in held if classes & linked))
    return [name for name in class_names if name not in linked]
