"""A compact panel: drop the genes of least weight, refit, and repeat."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from eigenvote.genes.choice import Training
from eigenvote.model.fitting import FeatureFit, assemble, fit_network, project
from eigenvote.model.model import Model
from eigenvote.model.module_projection import ModuleProjection
from eigenvote.model.protocols import PROTOCOLS
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import Study

SIZES = (400, 200, 100, 50, 25, 10, 5)


def cut_panels(
    training: Training, fitted: FeatureFit, study: Study, *, genes: int, threads: int | None
) -> Iterator[tuple[int, Model]]:
    """Each size's network, refitted as if nothing else had been measured. Size 0 means all kept genes."""
    labels = fitted.modules.labels if fitted.modules else pd.Series(0, training.kept)
    training, weights = training.keeping(labels.index), pd.Series(dtype=float)
    folds = list(PROTOCOLS[study.protocol].inner_folds(training, study))
    for size in (0, *sorted({*SIZES, genes}, reverse=True)):
        if size:
            training = training.measuring_only(weights.nlargest(size).index)
            # Each inner fold cuts its own panel, or its held-out samples would have chosen the genes.
            by_fold = fitted.examples.held_out.weights if fitted.examples.held_out else ()
            folds = [
                fold.measuring_only(own.nlargest(size).index)
                for fold, own in zip(folds, by_fold, strict=True)
            ]
            fitted = project(training, labels[training.kept], folds, study, fitted.features.domain)
        model = assemble(fitted, fit_network(fitted, study, threads=threads), study).keeping([])
        weights = _gene_weights(model, fitted).reindex(training.kept, fill_value=0)
        yield size, replace(model, provenance=model.provenance | {"classifiers": [NETWORK], "panel": genes})


def _gene_weights(model: Model, fitted: FeatureFit) -> pd.Series:
    """A gene's weight in each eigengene, times how far that moves the log odds on the training samples."""
    assert model.network is not None
    if isinstance(projection := model.features.projection, ModuleProjection):
        return projection.signature.importance(projection.gaussian.slopes)
    influence = model.network.contributions(fitted.examples.profiles).abs().mean()
    members = fitted.features.eigengenes.members
    return (members["weight"].abs() * members["module"].map(influence)).groupby(members["gene"]).sum()
