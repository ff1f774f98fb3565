"""Everything that can be found wrong with a study before any heavy work, all at once."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from eigenvote.cohorts.choosing import FIELD_SETTINGS
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.confounders import find_confounders
from eigenvote.cohorts.gene_ids import GeneDictionary
from eigenvote.cohorts.labels import respelt
from eigenvote.cohorts.scale import TRANSFORMS
from eigenvote.cohorts.shared import shared_specimens
from eigenvote.cohorts.specimens import find_outliers
from eigenvote.errors import listing
from eigenvote.genes.choice import probes_kept
from eigenvote.io.words import find_words
from eigenvote.model.outcomes.registry import OUTCOMES
from eigenvote.model.training_set import TrainingSet
from eigenvote.modules.memory import network_gigabytes
from eigenvote.settings.study import Section, Study
from eigenvote.study import clinical_checks, overlaps, setting_checks, several_cohorts
from eigenvote.study.findings import Findings

MATRIX_COPIES = 4
BASE_GB = 0.3
LOW_OVERLAP = 0.15


def check_cohorts(
    training: TrainingSet, tests: Mapping[str, Cohort], dictionary: GeneDictionary, study: Study
) -> Findings:
    problems = list(setting_checks.training_problems(training.cohorts, study))
    problems = problems or list(several_cohorts.problems(training, study))
    can_fit = not problems
    classes = list(OUTCOMES[study.outcome].groups) or sorted(
        {name for cohort in training.cohorts for name in cohort.labels.dropna().unique()}
    )
    tests = {name: respelt(test, classes) for name, test in tests.items()}
    cohorts = {cohort.name: cohort for cohort in training.cohorts} | tests
    problems += setting_checks.trait_problems(list(cohorts.values()), study)

    warnings = list(several_cohorts.warnings(training))
    if can_fit and study.clinical:
        problems += clinical_checks.problems(training.cohorts, study)
        warnings += () if problems else clinical_checks.warnings(training.cohorts, cohorts, study)
    originals, shares = several_cohorts.originals(training), {}
    for name, cohort in cohorts.items():
        genes = dictionary.translate(cohort.genes) if name in tests else cohort.genes
        shares[name] = genes.nunique() / max(1, training.genes.nunique())
        if name not in tests:
            continue
        originals[name] = (
            pd.concat(
                shared_specimens(train, cohort, genes, limit=study.limits["max_correlation"])
                for train in training.cohorts
            )
            .groupby(level=0, sort=False)
            .first()
        )
        found = list(_test_problems(training, cohort, classes, shares[name], originals[name], study))
        if can_fit and not found:
            found += setting_checks.adaptation_problems(training.cohorts, cohort, dictionary, study)
        problems += [f"Cohort {name}: {problem}" for problem in found]
        if not found:
            warnings += _test_warnings(training, cohort, shares[name], originals[name])

    outlying = []
    for name, cohort in cohorts.items():
        odd = find_outliers(cohort.values)
        outlying += [(name, sample, correlation) for sample, correlation in odd.items()]
        if len(odd):
            warnings.append(
                f"Cohort {name} has outlying samples: {listing(odd.index)}. They correlate poorly with the "
                "rest, as failed samples do. Check them, and drop any such with `exclude`."
            )
        warnings += [f"Cohort {name}: {warning}" for warning in cohort.warnings]

    memory, memory_problems = _memory(training, study)
    return Findings(
        problems=(*problems, *memory_problems),
        warnings=tuple(warnings),
        confounders={
            cohort.name: find_confounders(
                cohort.samples,
                _one_a_patient(cohort),
                skip=_defining_fields(cohort, study.train[cohort.name]),
            )
            for cohort in training.cohorts
            if can_fit
        },
        copies=training.copies,
        originals=originals,
        summary=pd.DataFrame([_summary_row(name, cohort, shares[name]) for name, cohort in cohorts.items()]),
        outliers=pd.DataFrame(outlying, columns=["cohort", "sample", "correlation"]).astype(
            {"correlation": float}
        ),
        memory_gb=memory,
        notes={name: (cohort.reading, *cohort.notes) for name, cohort in cohorts.items()},
        shared_genes=several_cohorts.shared_genes(training.cohorts),
    )


def _test_problems(
    training: TrainingSet,
    test: Cohort,
    classes: list[str],
    overlap: float,
    originals: pd.Series,
    study: Study,
) -> Iterator[str]:
    if classes and (unknown := sorted(set(test.labels.dropna()) - set(classes))):
        yield (
            f"the labels {listing(unknown)} are not among the training classes ({listing(classes)}). "
            "Rename them with `classes`, or leave them out with `drop_classes`."
        )
    yield from overlaps.gene_problems(
        replace(training.cohorts[0], genes=training.genes), test, overlap, study.limits
    )
    if len(originals) == len(test.values):
        yield (
            "all its samples are specimens of the training cohort: "
            f"{listing(f'{copy} = {original}' for copy, original in originals.items())}. Part them with "
            "`filter` or `split`, or raise `limits.max_correlation` to 1."
        )
    for train in training.cohorts:
        yield from overlaps.patient_problems(
            training.declared_patients[train.name], train, test, study.limits
        )


def _test_warnings(
    training: TrainingSet, test: Cohort, overlap: float, originals: pd.Series
) -> Iterator[str]:
    if overlap < LOW_OVERLAP:
        yield (
            f"Cohort {test.name} has only {overlap:.1%} of the training genes. Its results may be rougher "
            "for it. Unless it is a panel, check its gene ids and `annotation`."
        )
    for train in training.cohorts:
        if len(
            both := train.values.index.intersection(test.values.index).difference(originals.index, sort=False)
        ):
            yield (
                f"{test.name} shares sample ids with {train.name}, but not their values: {listing(both)}. "
                "If they are the same patients, its results are optimistic; drop them with `exclude`."
            )


def _one_a_patient(cohort: Cohort) -> pd.Series:
    """The labels, without a patient's repeats: any field of a patient would guess those from each other."""
    if cohort.patients is None:
        return cohort.labels
    return cohort.labels[~pd.concat([cohort.patients, cohort.labels], axis=1).duplicated()]


def _defining_fields(cohort: Cohort, settings: Section) -> list[str]:
    named = (settings[key] for key in FIELD_SETTINGS if key in settings)
    words = (each["field"] if isinstance(each, dict) else each for each in named)
    return [field for word in words for field in find_words(word, cohort.samples.columns)]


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


def _memory(training: TrainingSet, study: Study) -> tuple[float, list[str]]:
    genes = 0
    if not training.cohorts[0].holds_eigengenes:
        genes = min(
            probes_kept(len(training.genes), study.genes.keep), training.genes.nunique(), study.genes.max
        )
    values = sum(cohort.values.size for cohort in training.cohorts)
    needed = (
        BASE_GB + network_gigabytes(genes, cohorts=len(training.cohorts)) + MATRIX_COPIES * 8 * values / 1e9
    )
    machine = math.prod(map(os.sysconf, ("SC_PHYS_PAGES", "SC_PAGE_SIZE"))) / 1e9
    limit = study.limits.get("max_memory_gb", machine)
    problem = (
        f"A network of {genes:,} genes needs about {needed:.1f} GB of memory. Lower `genes.max` or "
        f"`genes.keep`, or raise `limits.max_memory_gb` ({limit:.1f})."
    )
    return needed, [problem] if needed > limit else []
