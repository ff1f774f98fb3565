"""Settings of later steps that the cohorts cannot meet. Each asks that step's own rule, ahead of time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eigenvote.classifiers.calibration import class_prior
from eigenvote.classifiers.operating_point import calls_problems
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.fields import FEWEST_SAMPLES, read_trait
from eigenvote.cohorts.gene_ids import GeneDictionary
from eigenvote.cohorts.labels import class_code
from eigenvote.errors import InputError, suggestion
from eigenvote.genes.choice import probes_kept
from eigenvote.genes.nuisance import removal_problems
from eigenvote.model.adaptation import Adapt
from eigenvote.model.coexpression import fewest_genes, module_class
from eigenvote.model.cohort_scores import adapt_test
from eigenvote.model.fitting import fit_genes, project, removed_fields
from eigenvote.model.model import Model
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.outcomes.registry import OUTCOMES, study_outcome
from eigenvote.model.splits import study_splits
from eigenvote.modules.screening import MIN_NETWORK_SIZE
from eigenvote.networks.subtypes import MIN_SUBTYPE_SIZE, too_few_for_subtypes
from eigenvote.settings.study import Study


def training_problems(cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
    for cohort in cohorts:
        if not cohort.genes.count():
            yield f"No feature of {cohort.name} has a single gene. Check `annotation` and `gene_column`."
        yield from removal_problems(cohort, removed_fields(cohort, cohorts, study))
    labels = pd.concat([cohort.labels.dropna() for cohort in cohorts])
    if not len(labels):
        yield "The training cohort has no labelled sample. Check the outcome's fields and `filter`."
        return
    if len(labels) < (fewest := study.limits["min_samples"]):
        yield (
            f"The training cohort has {len(labels)} labelled samples, too few to learn from. "
            f"Add samples, or lower `limits.min_samples` ({fewest})."
        )
    try:
        yield from OUTCOMES[study.outcome].problems(cohorts, study)
        outcome = study_outcome(cohorts, study)
    except InputError as error:
        yield str(error)
        return
    for check in (_class_settings, _module_problems):
        try:
            yield from check(cohorts, outcome, study)
        except InputError as error:
            yield str(error)


def _class_size(cohorts: Sequence[Cohort], name: str) -> int:
    return sum(int((cohort.labels == name).sum()) for cohort in cohorts)


def _class_settings(cohorts: Sequence[Cohort], outcome: Outcome, study: Study) -> Iterator[str]:
    class_names = outcome.class_names
    if study.positive is not None and outcome.has_classes:
        class_code(study.positive, class_names, setting="positive")
    if isinstance(study.networks.prior, Mapping):
        class_prior(study.networks.prior, class_names, np.arange(len(class_names)))
    if study.calls:
        yield from calls_problems(study.calls, {name: _class_size(cohorts, name) for name in class_names})
    if subtypes := study.subtypes:
        size = _class_size(
            cohorts, class_names[class_code(subtypes.within, class_names, setting="subtypes.class")]
        )
        if size < MIN_SUBTYPE_SIZE * (1 if subtypes.count == "auto" else subtypes.count):
            yield too_few_for_subtypes(size)


def _module_problems(cohorts: Sequence[Cohort], outcome: Outcome, study: Study) -> Iterator[str]:
    class_names = outcome.class_names
    if cohorts[0].holds_eigengenes:
        return
    genes = pd.concat([cohort.genes for cohort in cohorts])
    most = min(genes.nunique(), study.genes.max)
    most = most if study.selection.filter else min(most, probes_kept(len(genes), study.genes.keep))
    if outcome.protocol(study).needs_a_module and 0 < most < fewest_genes(study):
        yield (
            f"At most {most} of the {genes.nunique():,} training genes are kept, and a module needs "
            f"{fewest_genes(study)}. Lower `modules.min_size`, or raise `genes.keep` or `genes.max`."
        )
    if (within := module_class(class_names, study)) is None:
        return
    name = class_names[within]
    labels_only = [replace(cohort, values=cohort.values.iloc[:, :0]) for cohort in cohorts]
    splits = study_splits(labels_only, study)
    if (left := min(_class_size(split.learning(labels_only), name) for split in splits)) < MIN_NETWORK_SIZE:
        where = "one outer fold leaves" if len(splits) > 1 else "the training cohort has"
        yield (
            f"Modules are found within the class {name}, which takes {MIN_NETWORK_SIZE} samples, and "
            f"{where} {left}. Add samples, set `modules.samples: all`, or change `validation.folds`."
        )


def trait_problems(cohorts: list[Cohort], study: Study) -> Iterator[str]:
    for name in study.traits or ():
        columns = [cohort.samples[name] for cohort in cohorts if name in cohort.samples]
        if not columns:
            fields = sorted({field for cohort in cohorts for field in cohort.samples})
            yield f"traits: no cohort has a field '{name}'. {suggestion(name, fields)}"
        elif all(read_trait(column, categorical=name in study.remove.batches) is None for column in columns):
            yield (
                f"traits: '{name}' cannot be tested. It needs numbers or repeated values that vary, "
                f"in at least {FEWEST_SAMPLES} samples. Mend the field, or take it out of `traits`."
            )


def adaptation_problems(
    training: Sequence[Cohort], test: Cohort, dictionary: GeneDictionary | None, study: Study
) -> Iterator[str]:
    """Try the adaptation on a bare model, unless the cohort can be its own batch."""
    how = Adapt((study.train | study.tests)[test.name]["adapt"])
    is_own = how is Adapt.NONE or any(map(test.shares_source, training))
    if how is not Adapt.ALONE and (
        not study.remove.fields if is_own else len(test.values) >= study.limits["min_reference"]
    ):
        return
    try:
        genes = fit_genes(training, study_outcome(training, study), study)
        labels = None if genes.holds_eigengenes else pd.Series(0, genes.kept)
        features = project(
            genes, labels, genes.outcome.protocol(study).inner_folds(genes, study), study
        ).features
        adapt_test(Model(features, {}, "", dictionary), test, how, study.limits)
    except InputError as error:
        yield str(error)
