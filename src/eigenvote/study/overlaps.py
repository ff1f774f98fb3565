"""What a test cohort shares with training: genes, which it should, and specimens, which it should not."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import listing
from eigenvote.io.identifiers import id_kind
from eigenvote.io.words import plain


def gene_problems(train: Cohort, test: Cohort, overlap: float, limits: dict[str, Any]) -> Iterator[str]:
    if test.holds_eigengenes != train.holds_eigengenes:
        yield "give `eigengenes` for all cohorts or for none: names cannot show that modules are the same."
    elif test.holds_eigengenes:
        if len(absent := train.values.columns.difference(test.values.columns)):
            yield f"the eigengenes {listing(absent)} are missing. Give the same modules for every cohort."
    elif overlap < limits["min_gene_overlap"] or not overlap:
        ours, theirs = (
            f"{id_kind(c.genes)} ids ({listing(c.genes.dropna().unique()[:3])})" for c in (train, test)
        )
        yield (
            f"it has {overlap:.1%} of the training genes. Training has {ours} and this cohort {theirs}. "
            "Give an `annotation` for probes, or a table as `gene_ids`; or lower `limits.min_gene_overlap` "
            f"({limits['min_gene_overlap']:g})."
        )


def patient_problems(
    declared: pd.Series | None, train: Cohort, test: Cohort, limits: dict[str, Any]
) -> Iterator[str]:
    if (declared is None) != (test.patients is None) and test.shares_source(train):
        yield f"it has the same source as {train.name}, but only one sets `patient`. Set it in both."
    if declared is not None and test.patients is not None:
        known = set(map(plain, declared))
        patients = sorted({patient for patient in test.patients if plain(patient) in known})
        if len(patients) > limits["max_shared_patients"]:
            yield (
                f"{len(patients)} of its patients are in the cohort {train.name} too: {listing(patients)}. "
                "Use `split` or `exclude`; if equal ids are different people, raise "
                f"`limits.max_shared_patients` ({limits['max_shared_patients']})."
            )
