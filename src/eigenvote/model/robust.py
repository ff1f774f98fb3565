"""Fit the robust protocol's projection and network."""

import numpy as np
import pandas as pd

from eigenvote.classifiers.gaussian_vote import fit_gaussian_vote
from eigenvote.classifiers.interface import Examples, Network, Profiles
from eigenvote.cohorts.scale import FEWEST_TO_RANK
from eigenvote.genes.choice import Training
from eigenvote.model.format1.projection import MarkerProjection
from eigenvote.modules.eigengenes import Eigengenes, module_weights
from eigenvote.modules.guided import cross_fitted_markers, marker_names, marker_weights
from eigenvote.platforms.class_mix import ClassMixEstimator
from eigenvote.platforms.novelty import OutlierLimits
from eigenvote.platforms.ranks import RankScale
from eigenvote.platforms.standard import standardise, training_moments
from eigenvote.settings.study import Study


def fit_projection(
    training: Training, labels: pd.Series | None, study: Study
) -> tuple[MarkerProjection, Examples, pd.Series | None]:
    values, classes = training.values, training.classes
    rankable = (
        training.platforms[0].absolute and not training.holds_eigengenes and values.shape[1] >= FEWEST_TO_RANK
    )
    ranks = RankScale.fit(values) if rankable else None
    kept = (values if ranks is None else ranks.apply(values))[training.kept]
    means, deviations = training_moments(kept)
    genes = standardise(kept, means, deviations)
    members = np.eye(len(training.class_names))[classes].T
    counts = np.maximum(members @ genes.notna().to_numpy(), 1)
    first, second = (
        pd.DataFrame(members @ np.nan_to_num(genes.to_numpy()) ** power / counts, columns=genes.columns)
        for power in (1, 2)
    )

    markers = marker_names(training.class_names)
    weights = module_weights(genes, labels, classes)
    weights = weights.reindex(genes.columns, fill_value=0)
    weights[markers] = marker_weights(genes.to_numpy(), classes, deviations.to_numpy())
    eigengenes = Eigengenes.from_weights(genes, weights)
    projected = eigengenes.project(genes).fillna(0)
    mix, limits = ClassMixEstimator.fit(genes, weights[markers], classes), OutlierLimits.fit(genes, projected)
    cross_fitted = cross_fitted_markers(genes, classes, training.patients, deviations.to_numpy())
    return (
        MarkerProjection(
            ranks, means, deviations, first, second, eigengenes, mix, limits, training.holds_eigengenes
        ),
        Examples(Profiles(genes, projected), classes, training.patients, cross_fitted),
        labels,
    )


def fit_network(examples: Examples, study: Study, threads: int | None) -> Network:
    assert examples.cross_fitted is not None
    return fit_gaussian_vote(
        examples, examples.cross_fitted, **vars(study.networks), seed=study.seed, threads=threads
    )
