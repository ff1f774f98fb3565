"""One consensus network with its tables: what a vote is made of."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.networks.tables import Table
from eigenvote.records import saved_as

EFFECT = "Effect"


@saved_as("discrete-voter")
@dataclass(frozen=True)
class Voter:
    nodes: tuple[str, ...]
    """The modules, then Effect, whose levels are the classes."""
    tables: tuple[Table, ...]
    """One for each node."""
    arcs: pd.DataFrame
    """Source, target and strength, strongest first."""
    held_out: np.ndarray
    """By training example: whether this voter's networks and tables were learned without it."""
    scores: np.ndarray
    """BDeu of each bootstrap network on this voter's examples, in the order drawn."""

    @property
    def parents(self) -> tuple[str, ...]:
        """Effect's parents, strongest first."""
        return tuple(self.nodes[parent] for parent in self.tables[-1].family[:-1])
