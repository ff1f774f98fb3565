"""The protocols, each as the choices that it makes in the one chain of fitting.py."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from eigenvote.classifiers.interface import Examples, Network
from eigenvote.genes.choice import Training
from eigenvote.model import paper, robust
from eigenvote.model.projection import Projection
from eigenvote.settings.study import Study


@dataclass(frozen=True)
class Protocol:
    modules_in_positive_class: bool
    """Whether, of two classes, modules are found in the positive one by default."""
    needs_a_module: bool
    """Whether a training cohort in which WGCNA finds none is refused."""
    fit_projection: Callable[
        [Training, pd.Series | None, Study], tuple[Projection, Examples, pd.Series | None]
    ]
    """From each kept gene's module, if any were sought. It may add modules to the labels."""
    fit_network: Callable[[Examples, Study, int | None], Network]


PROTOCOLS = {
    "robust": Protocol(
        modules_in_positive_class=False,
        needs_a_module=False,
        fit_projection=robust.fit_projection,
        fit_network=robust.fit_network,
    ),
    "paper": Protocol(
        modules_in_positive_class=True,
        needs_a_module=True,
        fit_projection=paper.fit_projection,
        fit_network=paper.fit_network,
    ),
}
