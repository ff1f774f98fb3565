"""Class-balanced eigengenes, and their projection onto samples that have only some of the genes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from eigenvote.modules.summary_profile import first_component
from eigenvote.records import saved_as

BALANCE = 5


@saved_as("eigengenes")
@dataclass(frozen=True)
class Eigengenes:
    """Weighted sums of standardised genes, each with deviation 1 in training.

    A gene is taken to be its kME times the eigengene, plus noise of its own. The sum over any subset of
    the genes, divided by that subset's sum of weight x kME, then estimates the whole eigengene, and keeps
    its spread whatever the number of genes or samples.
    """

    members: pd.DataFrame
    """A row for each gene of each module: module, gene, weight, kme."""

    @classmethod
    def from_weights(cls, genes: pd.DataFrame, weights: pd.DataFrame) -> Self:
        """`genes` is samples x standardised genes; `weights` is genes x modules, 0 outside a module."""
        weights = weights[weights.any(axis=1)]
        filled = np.nan_to_num(genes[weights.index].to_numpy())
        sums = filled @ weights.to_numpy()
        spreads = np.maximum(sums.std(axis=0, ddof=1), 1e-12)
        freedom = np.maximum(genes[weights.index].count().to_numpy() - 1, 1)
        kme = filled.T @ (sums / spreads) / freedom[:, None]
        modules, rows = np.nonzero(weights.to_numpy().T)
        members = {
            "module": weights.columns[modules],
            "gene": weights.index[rows],
            "weight": (weights.to_numpy() / spreads)[rows, modules],
            "kme": kme[rows, modules].clip(-1, 1),
        }
        return cls(pd.DataFrame(members))

    @property
    def names(self) -> pd.Index:
        return self._layout[1]

    def project(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Samples x modules, from standardised genes; NaN where a sample has none of a module's genes."""
        values = self._aligned(genes)
        weights, kme = self._layout[2:]
        reach = ~np.isnan(values) @ (weights * kme)
        scores = np.nan_to_num(values) @ weights / np.where(reach > 0, reach, np.nan)
        return pd.DataFrame(scores, genes.index, self.names)

    def noise(self, genes: pd.DataFrame, gene_noise: pd.DataFrame | None = None) -> pd.DataFrame:
        """Samples x modules: the variance added by the genes a sample lacks, and by noise on those it has."""
        weights, kme = self._layout[2:]
        present = np.vstack([np.ones(len(weights), bool), ~np.isnan(self._aligned(genes))])
        reach = present @ (weights * kme)
        variances = present @ (weights**2 * (1 - kme**2))
        if gene_noise is not None:
            variances[1:] += (present[1:] * self._aligned(gene_noise)) @ weights**2
        variances /= np.where(reach > 0, reach, np.nan) ** 2
        return pd.DataFrame(np.maximum(variances[1:] - variances[0], 0), genes.index, self.names)

    def coverage(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Samples x modules: the share of the module's genes that the sample has."""
        belongs = self._layout[2] != 0
        shares = ~np.isnan(self._aligned(genes)) @ (belongs / belongs.sum(axis=0))
        return pd.DataFrame(shares, genes.index, self.names)

    def _aligned(self, genes: pd.DataFrame) -> np.ndarray:
        return genes.reindex(columns=self._layout[0]).to_numpy()

    @cached_property
    def _layout(self) -> tuple[pd.Index, pd.Index, np.ndarray, np.ndarray]:
        """The genes, the modules, and weights and kME as genes x modules."""
        rows, genes = pd.factorize(self.members["gene"])
        columns, modules = pd.factorize(self.members["module"])
        dense = np.zeros((2, len(genes), len(modules)))
        dense[:, rows, columns] = self.members[["weight", "kme"]].to_numpy().T
        return pd.Index(genes), pd.Index(modules), dense[0], dense[1]


def module_name(label: int) -> str:
    return f"ME{label}"


def module_weights(genes: pd.DataFrame, labels: pd.Series | None, classes: np.ndarray) -> pd.DataFrame:
    """Genes x modules. Without `labels` the columns are ready-made eigengenes, which stand for themselves."""
    if labels is None:
        return pd.DataFrame(np.eye(genes.shape[1]), genes.columns, genes.columns)
    # Where no module was found, the unassigned genes stand as one, so that every fold has a result.
    return component_weights(genes, labels[labels > 0] if labels.any() else labels, classes)


def component_weights(genes: pd.DataFrame, labels: pd.Series, classes: np.ndarray) -> pd.DataFrame:
    """Genes x modules: the weights of each module's first principal component, signed to follow its mean.

    A sample of a class of n_class among n counts round(5 n / n_class) times, as if its row were repeated.
    """
    repeats = np.round(BALANCE * len(classes) / np.bincount(classes)[classes])
    shares = repeats / repeats.sum()
    modules = np.unique(labels)
    weights = np.zeros((len(labels), len(modules)))
    values = genes[labels.index].to_numpy()
    for column, module in enumerate(modules):
        inside = np.flatnonzero(labels == module)
        measured = ~np.isnan(values[:, inside])
        centred = np.nan_to_num(
            values[:, inside] - shares @ np.nan_to_num(values[:, inside]) / (shares @ measured)
        )
        deviations = np.sqrt(shares @ centred**2 / (shares @ measured)).clip(1e-12)
        scaled = centred / deviations * np.sqrt(shares)[:, None]
        loadings = first_component(scaled)
        weights[inside, column] = loadings / deviations * (-1 if loadings.sum() < 0 else 1)
    return pd.DataFrame(weights, labels.index, [module_name(module) for module in modules])
