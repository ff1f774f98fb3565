"""Settings of later steps that the cohorts cannot meet, found before those steps are reached."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from eigenvote.classifiers.fitting import ALL_SAMPLES
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.fields import (
    FEWEST_SAMPLES,
    read_trait,
)
from eigenvote.cohorts.folds import assign_folds
from eigenvote.cohorts.labels import class_code
from eigenvote.cohorts.scale import FEWEST_TO_RANK, has_zero_means
from eigenvote.errors import InputError, suggestion
from eigenvote.genes.choice import FEWEST_PROBES
from eigenvote.io.words import find_words
from eigenvote.modules.screening import FEWEST_FOR_MODULES
from eigenvote.networks.subtypes import SAMPLES_A_SUBTYPE, too_few_for_subtypes

Settings = dict[str, Any]


def class_setting_problems(train: Cohort, study: Settings) -> Iterator[str]:
    sizes = train.labels.value_counts().sort_index()
    subtypes = study.get("subtypes") or {}
    within = (study.get("modules") or {}).get("samples")
    named = {
        "positive": study.get("positive"),
        "modules.samples": None if within == ALL_SAMPLES or train.holds_eigengenes else within,
        "subtypes.class": subtypes.get("class"),
    }
    for setting, word in named.items():
        if word is None:
            continue
        try:
            size = sizes.iloc[class_code(word, list(sizes.index), setting=setting)]
        except InputError as error:
            yield str(error)
            continue
        count = subtypes.get("count", "auto")
        if setting == "subtypes.class" and size < SAMPLES_A_SUBTYPE * (1 if count == "auto" else count):
            yield too_few_for_subtypes(size)


def module_gene_problems(train: Cohort, study: Settings) -> Iterator[str]:
    most = min(train.genes.nunique(), study["genes"]["max"])
    if not study.get("selection", {}).get("filter"):
        most = min(most, max(round(study["genes"]["keep"] * len(train.genes)), FEWEST_PROBES))
    needed = max(study.get("modules", {}).get("min_size", 0), FEWEST_FOR_MODULES)
    if 0 < most < needed:
        yield (
            f"At most {most} of the {train.genes.nunique():,} training genes are kept, and a module needs "
            f"{needed}. Lower `modules.min_size`, or keep more genes (`genes.keep`, `genes.max`)."
        )


def module_sample_problems(train: Cohort, study: Settings) -> Iterator[str]:
    """Where modules are found within one class, every split must leave enough of it."""
    labels = train.labels.dropna()
    within = study.get("modules", {}).get("samples")
    if within is None and study.get("protocol") == "paper" and labels.nunique() == 2:
        within = study.get("positive")
    if within is None or len(names := find_words(within, labels.unique())) != 1:
        return
    members = (labels == names[0]).to_numpy()
    left, where = members.sum(), "the training cohort has"
    if count := study["validation"]["folds"]:
        patients = None if train.patients is None else train.patients[labels.index].to_numpy()
        folds = assign_folds(labels.to_numpy(), patients, count=count, seed=study["seed"])
        left, where = left - np.bincount(folds[members]).max(), "one outer fold leaves"
    if left < FEWEST_FOR_MODULES:
        yield (
            f"Modules are found within the class {names[0]}, which takes {FEWEST_FOR_MODULES} samples, and "
            f"{where} {left}. Add samples, set `modules.samples: all`, or change `validation.folds`."
        )


def trait_problems(cohorts: list[Cohort], study: Settings) -> Iterator[str]:
    batches = (study.get("remove") or {}).get("batches", ())
    for name in study.get("traits") or ():
        columns = [cohort.samples[name] for cohort in cohorts if name in cohort.samples]
        if not columns:
            fields = sorted({field for cohort in cohorts for field in cohort.samples})
            yield f"traits: no cohort has a field '{name}'. {suggestion(name, fields)}"
        elif all(read_trait(column, categorical=name in batches) is None for column in columns):
            yield (
                f"traits: '{name}' cannot be tested. It needs numbers or repeated values that vary, "
                f"in at least {FEWEST_SAMPLES} samples. Mend the field, or take it out of `traits`."
            )


def reference_problems(train: Cohort, test: Cohort, study: Settings) -> Iterator[str]:
    """Foresees what platforms.adaptation decides once the model is fitted."""
    if train.holds_eigengenes:
        needed = has_zero_means(test.values)
    else:
        by_rank = study.get("protocol") != "paper" and train.genes.nunique() >= FEWEST_TO_RANK
        needed = not (by_rank and train.absolute and test.absolute)
    how = (study.get("tests") or {}).get(test.name, {}).get("adapt", "auto")
    fewest = study["limits"]["min_reference"]
    needed = needed and not test.shares_source(train)
    if (how == "reference" or (how == "auto" and needed)) and len(test.values) < fewest:
        yield (
            f"it must be its own reference batch, which takes {fewest} samples (`limits.min_reference`), and "
            f"it has {len(test.values)}. Add samples from its platform, labelled or not; or, if it comes "
            "from the training platform, set `adapt: none` on it."
        )
