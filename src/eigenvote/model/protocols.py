"""The protocols, each as the choices that it makes in the one chain of fitting.py."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from eigenvote.classifiers.interface import Examples, Network
from eigenvote.genes.choice import Training
from eigenvote.model import paper, robust
from eigenvote.model.inner_folds import InnerFold, inner_folds
from eigenvote.model.projection import Projection
from eigenvote.settings.study import Study

if TYPE_CHECKING:
    from eigenvote.model.outcomes.interface import Target


@dataclass(frozen=True)
class Protocol:
    modules_in_positive_class: bool
    """Whether, of two classes, modules are found in the positive one by default."""
    exact_modules: bool
    """Whether every kept gene is clustered, whatever the study asks."""
    needs_a_module: bool
    """Whether a training cohort in which WGCNA finds none is refused."""
    withholds: bool
    """Whether junk and other tissues get no call."""
    inner_folds: Callable[[Training, Study], Iterable[InnerFold]]
    """Those that calibrate the network."""
    fit_projection: Callable[
        [Training, pd.Series | None, Iterable[InnerFold]], tuple[Projection, Examples, pd.Series | None]
    ]
    """From each kept gene's module, if any were sought. It may add modules to the labels."""
    fit_network: Callable[[Projection, Examples, Target, Study, int | None], Network]
    """The last argument gives the threads."""


PROTOCOLS = {
    "robust": Protocol(
        modules_in_positive_class=False,
        exact_modules=False,
        needs_a_module=False,
        withholds=True,
        inner_folds=inner_folds,
        fit_projection=robust.fit_projection,
        fit_network=robust.fit_network,
    ),
    "paper": Protocol(
        modules_in_positive_class=True,
        exact_modules=True,
        needs_a_module=True,
        withholds=False,
        inner_folds=lambda training, study: (),
        fit_projection=paper.fit_projection,
        fit_network=paper.fit_network,
    ),
}
