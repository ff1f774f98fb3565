"""The robust protocol's classifier: a linear Gaussian network of module nodes, with Effect as its root."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import Prediction, Profiles
from eigenvote.networks.linear_gaussian import LinearGaussian
from eigenvote.networks.voter import EFFECT
from eigenvote.records import saved_as


@saved_as("module-network")
@dataclass(frozen=True)
class ModuleNetwork:
    """One network, whose log odds are a baseline plus a term for each module.

    Attributes
    ----------
    gaussian : LinearGaussian
    node_modules : Series
        By node, in the order of `gaussian`: its module.
    calibration : Calibration or ScoreEffect
        What turns scores into the outcome.
    modules : DataFrame
        By module, as network_modules.tsv: share, genes, coherence, background, origin, effect, towards.
    held_out_auc : float
        Of the scores that it was calibrated on.
    calibrated_on : {"folds", "cohorts"}
    """

    gaussian: LinearGaussian
    node_modules: pd.Series
    calibration: Any
    modules: pd.DataFrame
    held_out_auc: float
    calibrated_on: str

    @property
    def signature(self) -> tuple[str, ...]:
        return ()

    @property
    def voters(self) -> tuple[Any, ...]:
        return ()

    @property
    def has_signal(self) -> bool:
        return self.calibration.has_signal

    @property
    def arcs(self) -> pd.DataFrame:
        """Source, target and strength: out of Effect the module's share, and else the correlation's size."""
        nodes, (sources, targets) = self.node_modules.index, self.gaussian.arcs.T
        shares = self.modules["share"][self.node_modules].to_numpy()
        return pd.DataFrame(
            {
                "source": [*[EFFECT] * len(nodes), *nodes[sources]],
                "target": [*nodes, *nodes[targets]],
                "strength": [*shares, *np.abs(self.gaussian.correlations)],
            }
        )

    def predict(self, profiles: Profiles) -> Prediction | Estimates:
        assert profiles.nodes is not None
        return self.calibration.predict(self.gaussian.scores(profiles.nodes.to_numpy()))

    def predict_each(self, profiles: Profiles) -> tuple[Prediction, ...]:
        return ()

    def contributions(self, profiles: Profiles) -> pd.DataFrame:
        """Samples x modules: each one's part of the `score`."""
        assert profiles.nodes is not None
        return module_terms(self.gaussian, profiles.nodes, self.node_modules)


def module_terms(gaussian: LinearGaussian, nodes: pd.DataFrame, node_modules: pd.Series) -> pd.DataFrame:
    """Samples x modules: what each adds to the log odds between the two classes that the score compares."""
    favoured, rivals = gaussian.compared(nodes.to_numpy())
    terms = nodes.to_numpy() * (gaussian.slopes.T[favoured] - gaussian.slopes.T[rivals])
    columns, modules = pd.factorize(node_modules)
    return pd.DataFrame(terms @ np.eye(len(modules))[columns], nodes.index, modules.rename(None))
