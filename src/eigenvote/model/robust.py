"""Fit the robust protocol: z-scores, a signature of modules, their network, and its calibration."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples, Network, Profiles
from eigenvote.classifiers.module_network import ModuleNetwork, module_terms
from eigenvote.errors import InputError
from eigenvote.genes.choice import Training
from eigenvote.genes.effects import level_means
from eigenvote.model.held_out import Standardised, cohort_means, cross_fit
from eigenvote.model.inner_folds import InnerFold
from eigenvote.model.module_projection import ModuleProjection
from eigenvote.model.projection import Projection
from eigenvote.modules.eigengenes import Eigengenes, module_weights
from eigenvote.modules.signature import fit_signature
from eigenvote.networks.linear_gaussian import fit_linear_gaussian
from eigenvote.networks.voter import EFFECT
from eigenvote.platforms.batch_mix import ScoreShapes
from eigenvote.platforms.novelty import OutlierLimits
from eigenvote.settings.study import Study

if TYPE_CHECKING:
    from eigenvote.model.outcomes.interface import Target


def fit_projection(
    training: Training, labels: pd.Series | None, folds: Iterable[InnerFold]
) -> tuple[ModuleProjection, Examples, pd.Series | None]:
    """`labels` gives each kept gene's WGCNA module. They come back with the small modules added."""
    if labels is None and EFFECT in training.kept:
        raise InputError(f"A module is named '{EFFECT}', which is the name of the class node. Rename it.")
    whole, cohorts = Standardised.of(training.values, training), training.cohorts
    found = training.gene_test(whole.z_scores, np.ones(len(cohorts), bool), cohorts, whole.deviations)
    fitted = fit_signature(whole.genes, found, labels)
    gaussian = fit_linear_gaussian(level_means(fitted.effects), fitted.covariance)
    own = fitted.signature.nodes(
        pd.DataFrame(whole.z_scores[:, fitted.columns], columns=fitted.signature.genes)
    )
    held_out, retained = cross_fit(
        training, whole, found.design, own.to_numpy() @ gaussian.slopes, labels, folds
    )
    gaussian = replace(gaussian, offsets=retained * gaussian.offsets)
    midpoints = -retained * cohort_means(found.design, cohorts) @ found.effects

    kept = whole.genes.get_indexer(training.kept)
    centred = whole.z_scores[:, kept] - midpoints[:, kept][cohorts]
    z_scores = pd.DataFrame(centred, training.values.index, training.kept, copy=False)
    training_means = z_scores.mean().fillna(0)
    genes = z_scores - training_means.to_numpy()
    # Groups that only stratify the folds are neither weighed equally nor told apart in a batch.
    has_classes = training.outcome.has_classes
    weights = module_weights(genes, fitted.labels, training.classes * has_classes)
    eigengenes = Eigengenes.from_weights(genes, weights)
    projected = eigengenes.project(genes).fillna(0)
    projection = ModuleProjection(
        tuple(
            scale.shifted(pd.Series(midpoint, whole.genes))
            for scale, midpoint in zip(whole.scales, midpoints, strict=True)
        ),
        pd.DataFrame(level_means(retained * found.effects[:, kept]), columns=training.kept),
        training_means,
        fitted.signature,
        gaussian,
        eigengenes,
        ScoreShapes.fit(held_out.scores, training.classes, held_out.auc(training.classes))
        if has_classes
        else None,
        OutlierLimits.fit(genes, projected),
        training.holds_eigengenes,
    )
    profiles = Profiles(genes, projected, nodes=fitted.signature.nodes(z_scores))
    deviations = pd.DataFrame(whole.deviations[:, kept]).mean().fillna(0).to_numpy()
    examples = Examples(
        profiles,
        training.classes,
        training.patients,
        deviations=deviations,
        held_out=held_out,
        observed=training.observed,
    )
    return projection, examples, fitted.labels


def fit_network(
    projection: Projection,
    examples: Examples,
    outcome: Target,
    study: Study,
    threads: int | None,
) -> Network:
    assert isinstance(projection, ModuleProjection)
    assert examples.held_out is not None
    held_out, classes = examples.held_out, examples.classes
    return ModuleNetwork(
        projection.gaussian,
        projection.signature.node_modules,
        outcome.calibrate(examples, study),
        _describe_modules(projection, examples),
        held_out.auc(classes),
        "cohorts" if held_out.whole_cohorts else "folds",
    )


def _describe_modules(projection: ModuleProjection, examples: Examples) -> pd.DataFrame:
    signature, nodes = projection.signature, examples.profiles.nodes
    assert nodes is not None
    moves = module_terms(projection.gaussian, nodes, signature.node_modules).abs().mean()
    by_class = nodes.groupby(examples.classes)
    means = by_class.mean() / (nodes - by_class.transform("mean")).std().clip(lower=1e-9)
    # A module's first node is its strongest, and has its name.
    means = means[moves.index]
    table = signature.modules.assign(
        share=moves / max(moves.sum(), 1e-300), effect=means.max() - means.min(), towards=means.idxmax()
    )
    return table[["share", *table.columns.drop("share")]].sort_values("share", ascending=False, kind="stable")
