"""Everything that can be found wrong with a study before any heavy work, all at once."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.gene_ids import GeneDictionary
from eigenvote.cohorts.labels import respelt
from eigenvote.cohorts.scale import TRANSFORMS
from eigenvote.cohorts.specimens import find_outliers, twins_between, twins_within
from eigenvote.errors import listing
from eigenvote.genes.nuisance import removal_problems
from eigenvote.io.identifiers import id_kind
from eigenvote.io.words import plain
from eigenvote.study import setting_checks

Settings = dict[str, Any]

BYTES_PER_GENE_PAIR = 6.5
MATRIX_COPIES = 4
BASE_GB = 0.3
LOW_OVERLAP = 0.15


@dataclass(frozen=True)
class Findings:
    problems: tuple[str, ...]
    """Any of these stops the run."""
    warnings: tuple[str, ...]
    summary: pd.DataFrame
    """A row for each cohort: its samples by class, features, genes, scale, transform and gene overlap."""
    outliers: pd.DataFrame
    """Cohort, sample, and its correlation with the cohort's median profile."""
    memory_gb: float
    """What the largest job is expected to need."""
    notes: dict[str, tuple[str, ...]]
    """By cohort: what was done to it."""

    def text(self) -> str:
        lines = []
        for row in self.summary.itertuples():
            lines += [
                f"{row.cohort}: {row.samples} samples ({row.classes or 'no labels'})",
                f"  Scale: {row.scale}. Transform: {row.transform}.",
                f"  Gene overlap: {row.gene_overlap:.1%} of the training genes." * (row.cohort != "train"),
                *(f"  {note}" for note in self.notes[row.cohort]),
            ]
        lines.append(f"Outlying samples: {listing(self.outliers['sample']) or 'none'}")
        lines.append(f"Expected memory: {self.memory_gb:.1f} GB")
        lines += [f"Warning: {warning}" for warning in self.warnings]
        lines += [f"Problem: {problem}" for problem in self.problems] or ["No problems found."]
        return "\n".join(filter(None, lines))


def check_cohorts(
    train: Cohort, tests: dict[str, Cohort], dictionary: GeneDictionary, study: Settings
) -> Findings:
    """`study` holds settings with defaults filled in: at least genes, networks, validation, limits."""
    limits = study["limits"]
    classes = sorted(train.labels.dropna().unique())
    tests = {name: respelt(test, classes) for name, test in tests.items()}
    cohorts = {"train": train, **tests}
    problems = [
        *_class_problems(train, study),
        *removal_problems(train, study.get("remove") or {}),
        *setting_checks.trait_problems(list(cohorts.values()), study),
    ]
    warnings: list[str] = []
    overlaps = {"train": 1.0}
    for name, test in tests.items():
        genes = dictionary.translate(test.genes)
        overlaps[name] = genes.nunique() / max(1, train.genes.nunique())
        found = [
            *_label_problems(test, classes),
            *_overlap_problems(train, test, overlaps[name], limits),
            *_leaks(train, test, genes, limits),
            *setting_checks.reference_problems(train, test, study),
        ]
        problems += [f"Cohort {name}: {problem}" for problem in found]
        if overlaps[name] < LOW_OVERLAP and not found:
            warnings.append(f"Cohort {name} has only {overlaps[name]:.1%} of the training genes.")
        if len(both := train.values.index.intersection(test.values.index)) and not found:
            warnings.append(
                f"Cohort {name} shares sample ids with train, but not their values: {listing(both)}."
            )

    outlying = []
    for name, cohort in cohorts.items():
        if twins := twins_within(cohort.values, limit=limits["max_correlation"]):
            problems.append(f"Cohort {name} holds the same specimen twice: {_twins_text(twins, limits)}")
        odd = find_outliers(cohort.values)
        outlying += [(name, sample, correlation) for sample, correlation in odd.items()]
        if len(odd):
            warnings.append(
                f"Cohort {name} has outlying samples, which `exclude` can drop: {listing(odd.index)}."
            )
        warnings += [f"Cohort {name}: {warning}" for warning in cohort.warnings]

    memory, memory_problems = _memory(train, study)
    return Findings(
        (*problems, *memory_problems),
        tuple(warnings),
        pd.DataFrame([_summary_row(name, cohort, overlaps[name]) for name, cohort in cohorts.items()]),
        pd.DataFrame(outlying, columns=["cohort", "sample", "correlation"]).astype({"correlation": float}),
        memory,
        {name: cohort.notes for name, cohort in cohorts.items()},
    )


def _summary_row(name: str, cohort: Cohort, overlap: float) -> dict[str, Any]:
    return {
        "cohort": name,
        "samples": len(cohort.values),
        "classes": listing((f"{n} {label}" for label, n in cohort.labels.value_counts().items()), limit=20),
        "unlabelled": int(cohort.labels.isna().sum()),
        "features": cohort.values.shape[1],
        "genes": cohort.genes.nunique(),
        "scale": "eigengenes" if cohort.holds_eigengenes else cohort.scale,
        "transform": TRANSFORMS[cohort.scale],
        "absolute": cohort.absolute,
        "gene_overlap": overlap,
    }


def smallest_class(folds: int, voters: int) -> int:
    """Every outer fold needs a member of the class, and must leave one for each voter's partition."""
    size = max(folds, voters, 2)
    while folds and size - math.ceil(size / folds) < max(voters, 2):
        size += 1
    return size


def _class_problems(train: Cohort, study: Settings) -> Iterator[str]:
    if not train.genes.count():
        yield "No training feature has a single gene. Check `annotation` and `gene_column`."
    owners = train.labels.index.to_series() if train.patients is None else train.patients
    sizes = owners.groupby(train.labels).nunique()
    classes = list(sizes.index)
    if len(classes) < 2:
        found = f"only the class {classes[0]}" if classes else "no labelled sample"
        yield f"The training cohort has {found}, and needs two classes. Check `label` and `filter`."
        return
    if train.labels.count() < (fewest := study["limits"]["min_samples"]):
        yield (
            f"The training cohort has {train.labels.count()} labelled samples, too few to learn from. "
            f"Add samples, or lower `limits.min_samples` ({fewest})."
        )
    folds, voters = study["validation"]["folds"], study["networks"]["voters"]
    if len(small := sizes[sizes < (needed := smallest_class(folds, voters))]):
        unit = "samples" if train.patients is None else "patients"
        names = listing((f"'{name}'" for name in small.index), limit=12)
        yield (
            f"With {folds} folds and {voters} voters, a class needs {needed} {unit}. Too small: "
            f"{listing((f'{name} ({size})' for name, size in small.items()), limit=12)}. Under `train`, drop "
            f"with `drop_classes: [{names}]` or merge with `classes: {{other: [{names}]}}`; or lower "
            "`validation.folds` and `networks.voters`."
        )
    yield from setting_checks.class_setting_problems(train, study)
    if not train.holds_eigengenes:
        yield from setting_checks.module_sample_problems(train, study)
        yield from setting_checks.module_gene_problems(train, study)
    if study.get("positive") is None and len(classes) == 2:
        yield f"Set `positive` to the class of interest: {classes[0]} or {classes[1]}."


def _label_problems(test: Cohort, classes: list[str]) -> Iterator[str]:
    if classes and (unknown := sorted(set(test.labels.dropna()) - set(classes))):
        yield (
            f"the labels {listing(unknown)} are not among the training classes ({listing(classes)}). "
            "Rename them with `classes`, or leave them out with `drop_classes`."
        )


def _overlap_problems(train: Cohort, test: Cohort, overlap: float, limits: Settings) -> Iterator[str]:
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


def _leaks(train: Cohort, test: Cohort, genes: pd.Series, limits: Settings) -> Iterator[str]:
    shared = train.values.columns.intersection(test.values.columns)
    ours, theirs = shared, shared
    if 2 * len(shared) < genes.nunique():
        ours, theirs = (pd.Series(by.index, by.to_numpy()) for by in (train.genes.dropna(), genes.dropna()))
        ours, theirs = (by[~by.index.duplicated()] for by in (ours, theirs))
        ours = ours[theirs.index]
    twins = twins_between(train.values[ours], test.values[theirs], limit=limits["max_correlation"])
    # An accession names one specimen, however its values were processed.
    both = train.values.index.intersection(test.values.index)
    if limits["max_correlation"] < 1:
        twins += [(name, name) for name in both[both.str.fullmatch(r"GSM\d+")] if (name, name) not in twins]
    if twins:
        yield f"it holds specimens of the training cohort: {_twins_text(twins, limits)}"
    if (train.patients is None) != (test.patients is None) and test.shares_source(train):
        yield "it comes from the same source as train, but only one of them sets `patient`. Set it in both."
    if train.patients is not None and test.patients is not None:
        known = set(map(plain, train.patients))
        patients = sorted({patient for patient in test.patients if plain(patient) in known})
        if len(patients) > limits["max_shared_patients"]:
            yield (
                f"{len(patients)} of its patients are in the training cohort too: {listing(patients)}. "
                "Use `split` or `exclude`; if equal ids are different people, raise "
                f"`limits.max_shared_patients` ({limits['max_shared_patients']})."
            )


def _twins_text(twins: list[tuple[str, str]], limits: Settings) -> str:
    return (
        f"{listing(f'{one} = {other}' for one, other in twins)}. Drop one of each pair with `exclude`, "
        f"`filter` or `split`, or raise `limits.max_correlation` ({limits['max_correlation']:g})."
    )


def _memory(train: Cohort, study: Settings) -> tuple[float, list[str]]:
    genes = 0
    if not train.holds_eigengenes:
        kept = math.ceil(study["genes"]["keep"] * train.values.shape[1])
        genes = min(kept, train.genes.nunique(), study["genes"].get("max") or kept)
    needed = BASE_GB + (BYTES_PER_GENE_PAIR * genes**2 + MATRIX_COPIES * 8 * train.values.size) / 1e9
    limit = (
        study["limits"].get("max_memory_gb") or os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    )
    problem = (
        f"A network of {genes:,} genes needs about {needed:.1f} GB of memory. Lower `genes.max` or "
        f"`genes.keep`, or raise `limits.max_memory_gb` ({limit:.1f})."
    )
    return needed, [problem] if needed > limit else []
