"""Find the modules of a training set, as a study's settings ask."""

import sys
from dataclasses import asdict, replace
from statistics import median_low
from typing import Any

import pandas as pd

from eigenvote.cohorts.labels import class_code
from eigenvote.genes.choice import Training
from eigenvote.model.protocols import PROTOCOLS
from eigenvote.modules.result import Modules
from eigenvote.modules.screening import MIN_NETWORK_SIZE
from eigenvote.settings.study import Study
lazy from eigenvote.modules.detection import find_modules
lazy from eigenvote.modules.power import default_power

ALL_SAMPLES = "all"
FEWEST_IN_CONSENSUS = 15  # samples; WGCNA's authors advise against a network on fewer


def fewest_genes(study: Study) -> int:
    """The fewest that can form a module."""
    return max(study.modules.min_size, MIN_NETWORK_SIZE)


def module_class(class_names: tuple[str, ...], study: Study) -> int | None:
    """The class in which modules are found, or None for all samples."""
    chosen = study.modules.samples
    if chosen is None:
        return 1 if PROTOCOLS[study.protocol].modules_in_positive_class and len(class_names) == 2 else None
    if chosen == ALL_SAMPLES and chosen not in class_names:
        return None
    return class_code(chosen, class_names, setting="modules.samples")


def module_samples(training: Training, study: Study) -> pd.DataFrame:
    """Samples x kept genes."""
    values, within = training.values[training.kept], module_class(training.class_names, study)
    return values if within is None else values[training.classes == within]


def _cohort_samples(training: Training, study: Study) -> list[pd.DataFrame]:
    """Samples x the kept genes that it has, for each cohort with enough of both to show co-expression."""
    within = module_class(training.class_names, study)
    cohorts = training.cohorts if within is None else training.cohorts[training.classes == within]
    parts = [part.dropna(axis=1, how="all") for _, part in module_samples(training, study).groupby(cohorts)]
    usable = [
        part for part in parts if len(part) >= FEWEST_IN_CONSENSUS and part.shape[1] >= fewest_genes(study)
    ]
    return usable or [max(parts, key=lambda part: part.size)]


def detection_options(training: Training, study: Study) -> dict[str, Any]:
    """The keywords of `find_modules` but for the power."""
    options = {key: value for key, value in asdict(study.modules).items() if key not in ("samples", "power")}
    return options | {"exact": study.modules.exact or training.outcome.protocol(study).exact_modules}


def fit_modules(training: Training, study: Study, *, threads: int | None) -> Modules | None:
    """Modules of the kept genes; None for ready-made eigengenes, or too few genes for one."""
    if training.holds_eigengenes or len(training.kept) < fewest_genes(study):
        return None
    values, power = _cohort_samples(training, study), study.modules.power
    # A study's genes.max is the limit here, and has been applied.
    options: dict[str, Any] = detection_options(training, study) | {
        "max_genes": sys.maxsize,
        "threads": threads,
    }
    if power != "auto":
        return find_modules(values, power, **options)
    modules = find_modules(values, **options)
    usual = default_power(samples=median_low(map(len, values)), network=study.modules.network)
    if modules.labels.any() or modules.power <= usual:
        return modules
    # Genes filtered by p-value may look scale-free only at a power that leaves nothing connected.
    again = find_modules(values, usual, **options)
    note = (
        f"No module was found at power {modules.power}, the first that fits, so the usual {usual} was used."
    )
    return replace(again, power_fits=modules.power_fits, notes=(*again.notes, note))
