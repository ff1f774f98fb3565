"""The one chain that fits a model. Each stage takes the one before, and is also a rule of the workflow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from eigenvote.classifiers.clinical import fit_clinical
from eigenvote.classifiers.interface import Classifier, Examples, Prediction
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.classifiers.operating_point import fit_operating_point
from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError
from eigenvote.genes.choice import Training, choose_genes
from eigenvote.genes.nuisance import Nuisance, fit_nuisance
from eigenvote.genes.pooling import joined
from eigenvote.model.coexpression import fewest_genes, fit_modules
from eigenvote.model.explanation import module_levels
from eigenvote.model.guide import Guide, TrackRecord
from eigenvote.model.inner_folds import InnerFold
from eigenvote.model.model import Features, Model
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.outcomes.registry import study_outcome
from eigenvote.model.splits import labelled, patient_codes
from eigenvote.model.withholding import training_domain
from eigenvote.modules.result import Modules
from eigenvote.platforms.domain import Domain
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study


@dataclass(frozen=True)
class FeatureFit:
    """The features, with what they made of the training set."""

    features: Features
    examples: Examples
    labels: pd.Series | None
    """Each kept gene's module, where there are modules; 0 is none."""
    modules: Modules | None = None
    """What WGCNA found."""
    selection_too_small: bool = False
    """Whether `selection.filter` fell back on the best-ranked genes."""


def fit(
    cohorts: Sequence[Cohort], study: Study, *, outcome: Outcome | None = None, threads: int | None = None
) -> tuple[Model, FeatureFit]:
    """Learn a study's model from its training cohorts. It sees no other sample."""
    training = fit_genes(cohorts, outcome or study_outcome(cohorts, study), study)
    fitted = fit_features(training, study, threads=threads)
    classifiers = fit_network(fitted, study, threads=threads) | fit_comparators(fitted, study)
    return assemble(fitted, classifiers, study), fitted


def fit_genes(cohorts: Sequence[Cohort], outcome: Outcome, study: Study) -> Training:
    """Remove the declared batches and covariates, then rank the genes and keep the best."""
    cohorts, limits = [labelled(cohort) for cohort in cohorts], {"most": study.genes.max}
    parts = [
        choose_genes(
            cohort,
            outcome,
            keep=study.genes.keep,
            nuisance=_nuisance(cohort, cohorts, outcome, study),
            **limits,
        )
        for cohort in cohorts
    ]
    training = parts[0] if len(parts) == 1 else joined(parts, patient_codes(cohorts))
    return outcome.rank_genes(training, keep=study.genes.keep, **limits)


def _nuisance(cohort: Cohort, cohorts: Sequence[Cohort], outcome: Outcome, study: Study) -> Nuisance | None:
    removed = removed_fields(cohort, cohorts, study)
    return fit_nuisance(cohort, **removed, outcome=outcome.numbers(cohort)) if any(removed.values()) else None


def removed_fields(cohort: Cohort, cohorts: Sequence[Cohort], study: Study) -> dict[str, list[str]]:
    """The study's `remove`, less the fields that only other training cohorts have."""
    elsewhere = {field for other in cohorts for field in other.samples} - set(cohort.samples)
    return {
        kind: [field for field in fields if field not in elsewhere]
        for kind, fields in vars(study.remove).items()
    }


def fit_features(
    training: Training, study: Study, *, selected: pd.Series | None = None, threads: int | None = None
) -> FeatureFit:
    """Find the modules and fit their eigengenes. `selected` marks genes to keep in place of the best ones."""
    too_small = False
    if selected is not None:
        genes = training.genes.index.intersection(selected.index[selected], sort=False)[: study.genes.max]
        too_small = len(genes) < fewest_genes(study)
        training = training if too_small else training.keeping(genes)
    modules = fit_modules(training, study, threads=threads)
    labels = None if training.holds_eigengenes else modules.labels if modules else pd.Series(0, training.kept)
    folds = training.outcome.protocol(study).inner_folds(training, study)
    domain = training_domain(training) if training.outcome.protocol(study).withholds else None
    fitted = project(training, labels, folds, study, domain)
    return replace(fitted, modules=modules, selection_too_small=too_small)


def project(
    training: Training,
    labels: pd.Series | None,
    folds: Iterable[InnerFold],
    study: Study,
    domain: Domain | None = None,
) -> FeatureFit:
    """The protocol's features for modules that are already known."""
    projection, examples, labels = training.outcome.protocol(study).fit_projection(training, labels, folds)
    examples = replace(examples, profiles=replace(examples.profiles, fields=training.samples))
    return FeatureFit(Features(training.outcome, training.platforms, projection, domain), examples, labels)


def fit_network(fitted: FeatureFit, study: Study, *, threads: int | None = None) -> dict[str, Classifier]:
    if not study.has_network:
        return {}
    features = fitted.features
    return {
        NETWORK: features.outcome.protocol(study).fit_network(
            features.projection, fitted.examples, features.target, study, threads
        )
    }


def fit_comparators(fitted: FeatureFit, study: Study) -> dict[str, Classifier]:
    return {
        name: fitted.features.target.fit_comparator(name, fitted.examples, study)
        for name in study.comparators
    }


def assemble(fitted: FeatureFit, classifiers: dict[str, Classifier], study: Study) -> Model:
    provenance = {key: getattr(study, key) for key in ("name", "protocol", "seed", "classifiers")}
    main = NETWORK if NETWORK in study.classifiers else next(iter(study.classifiers), "")
    if study.clinical:
        network, examples = cast(ModuleNetwork, classifiers[NETWORK]), fitted.examples
        regress = partial(fitted.features.target.regress, examples=examples, network=network)
        classifiers = classifiers | fit_clinical(study.clinical, network, examples, regress)
    model, records = Model(fitted.features, classifiers, main, provenance=provenance), {}
    if held_out := held_out_calls(model, fitted):
        calls, classes = held_out
        point = fit_operating_point(study.calls, calls, classes) if study.calls else None
        model = replace(model, operating_point=point)
        records = {NETWORK: TrackRecord.of(classes, point.apply(calls) if point else calls)}
    levels = module_levels(fitted.features.projection, fitted.examples.profiles)
    return replace(model, guide=Guide.of(levels, fitted.examples.classes, records))


def held_out_calls(model: Model, fitted: FeatureFit) -> tuple[Prediction, np.ndarray] | None:
    """The network's predictions of training samples that its refits did not see, and their classes."""
    held_out = fitted.examples.held_out
    if (
        held_out is None
        or not model.features.outcome.has_classes
        or not isinstance(model.network, ModuleNetwork)
    ):
        return None
    scored = held_out.folds >= 0
    return model.network.calibration.predict(held_out.scores[scored]), fitted.examples.classes[scored]


def require_a_module(fitted: FeatureFit, study: Study) -> None:
    """For the whole training set. In a fold without one, all kept genes stand as a single module."""
    needed = fitted.features.outcome.protocol(study).needs_a_module
    if needed and fitted.labels is not None and not fitted.labels.any():
        raise InputError(
            f"No module was found among the {len(fitted.labels)} kept genes. "
            "Lower modules.power or modules.min_size, or raise genes.keep."
        )
