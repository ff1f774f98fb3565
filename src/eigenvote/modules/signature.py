"""The genes that tell the outcome, their weights, and the module nodes that sum them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from eigenvote.genes.effects import WINSOR, GeneEffects
from eigenvote.modules.coherent import coherence, coherent_modules
from eigenvote.modules.eigengenes import module_name
from eigenvote.records import saved_as

MOST_GENES = 1000  # far more than carry the weight, so that a platform without the best has stand-ins
EFFECTIVE_SHARE = 1 / 3  # the weights are as even as equal ones on this share of the genes
SHARPEST = 8  # the most that evidence is raised to; genes that are all good, as in a panel, share the weight
NOISE = 2  # divided by samples x effect squared: few samples or a weak signal cannot show what is redundant
LARGEST_SHARE = 0.01  # of the weight that a sample has; past it a gene is damped as others go missing


@saved_as("signature")
@dataclass(frozen=True)
class Signature:
    """Module nodes, each a weighted sum of its genes' z-scores.

    Attributes
    ----------
    members : DataFrame
        A row for each gene of each node: node, module, gene, weight. A module has one node; with more
        than two classes it has up to one less than their number, named ME3, ME3.2 and so on.
    shares : Series
        By gene: its share of the evidence. They add up to 1.
    modules : DataFrame
        By module: its number of `genes`, their mean absolute correlation within classes as `coherence`
        (NaN for a single gene), the same for random genes of the signature as `background`, and its `origin`.
    effects : ndarray of shape (genes,), optional
        Under ridge regression, where a gene may only cancel another's noise: each one's own slope.
    """

    members: pd.DataFrame
    shares: pd.Series
    modules: pd.DataFrame
    effects: np.ndarray | None = None

    @property
    def genes(self) -> pd.Index:
        return self.shares.index

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Genes x nodes."""
        columns, nodes = pd.factorize(self.members["node"])
        dense = np.zeros((len(self.genes), len(nodes)))
        dense[self.genes.get_indexer(self.members["gene"]), columns] = self.members["weight"]
        return pd.DataFrame(dense, self.genes, nodes)

    @cached_property
    def node_modules(self) -> pd.Series:
        """By node: its module."""
        return self.members.drop_duplicates("node").set_index("node")["module"]

    def influence(self, present: np.ndarray, reliability: np.ndarray | float = 1) -> np.ndarray:
        """What each gene's weight is multiplied by, given which genes (... x genes) are present.

        It is 1 where all are, and equally reliable. Otherwise the good ones stand in for the rest, and none
        may grow to dominate.
        """
        shares = self.shares.to_numpy()
        covered = (present @ shares)[..., None].clip(1e-12)
        damped = (
            present * reliability * (1 + shares / LARGEST_SHARE) / (1 + shares / (LARGEST_SHARE * covered))
        )
        return damped / (damped @ shares)[..., None].clip(1e-12)

    def nodes(self, genes: pd.DataFrame, reliability: np.ndarray | float = 1) -> pd.DataFrame:
        """Each sample's value of each node.

        Parameters
        ----------
        genes : DataFrame of shape (samples, any genes)
            Z-scores; NaN where missing.
        reliability : ndarray of shape (signature genes,) or (samples, signature genes), optional
            Shifts weight among the genes, for a platform on which some work badly.

        Returns
        -------
        DataFrame of shape (samples, nodes)
            0 for a node of which a sample has no gene.
        """
        values = genes.reindex(columns=self.genes).to_numpy()
        terms = np.nan_to_num(values).clip(-WINSOR, WINSOR) * self.influence(~np.isnan(values), reliability)
        return pd.DataFrame(terms @ self.weights.to_numpy(), genes.index, self.weights.columns)

    def coverage(self, genes: pd.DataFrame) -> pd.DataFrame:
        """Samples x modules: the share of the node's genes that the sample has."""
        belongs = self.weights[self.modules.index].to_numpy() != 0
        present = genes.reindex(columns=self.genes).notna().to_numpy()
        return pd.DataFrame(present @ (belongs / belongs.sum(axis=0)), genes.index, self.modules.index)

    def importance(self, slopes: np.ndarray) -> pd.Series:
        """By gene: how far one deviation moves the score, given the network's slopes as nodes x classes.

        Under ridge regression it is the gene's part of the explained variance, its weight times its effect.
        """
        moves = self.weights.to_numpy() @ slopes
        if self.effects is None:
            return pd.Series(np.ptp(moves, axis=1), self.genes)
        return pd.Series((moves[:, 1] - moves[:, 0]) * self.effects, self.genes)


@dataclass(frozen=True)
class SignatureFit:
    """A signature with what its training samples showed.

    Attributes
    ----------
    signature : Signature
    columns : ndarray of shape (signature genes,)
        Their positions in the GeneEffects.
    labels : Series or None
        The modules that were given, with the small ones added.
    effects : ndarray of shape (contrasts, nodes)
    covariance : ndarray of shape (nodes, nodes)
        Of the residuals, with the noise that each gene is allowed. Its diagonal is 1.
    """

    signature: Signature
    columns: np.ndarray
    labels: pd.Series | None
    effects: np.ndarray
    covariance: np.ndarray


def fit_signature(
    genes: pd.Index, found: GeneEffects, labels: pd.Series | None, *, most: int = MOST_GENES
) -> SignatureFit:
    """Choose the best genes, weigh them, and sum them by module.

    The weights are those of a linear discriminant in which each gene has noise of its own added, the less
    the stronger its evidence. With few samples they follow the evidence, like a signed gene score; with
    many they also discount what genes say twice.

    Parameters
    ----------
    genes : Index
        The names of the columns of `found`.
    found : GeneEffects
    labels : Series or None
        By candidate gene: its module, or 0. Without it, each column is a node, as ready-made eigengenes are.
    most : int
        The most genes to choose; never more than 1,000.

    Returns
    -------
    SignatureFit

    Examples
    --------
    >>> from eigenvote.genes.effects import class_effects
    >>> classes = np.arange(40) % 2
    >>> z_scores = np.random.default_rng(0).normal(size=(40, 3)) + np.outer(classes - 0.5, [0, 2, 0])
    >>> found = class_effects(z_scores, classes, np.zeros(40, int), np.ones((1, 3)))
    >>> fit_signature(pd.Index(["ME1", "ME2", "ME3"]), found, None).signature.shares.idxmax()
    'ME2'
    """
    candidates = np.arange(len(genes)) if labels is None else genes.get_indexer(labels.index)
    columns = candidates[np.argsort(-found.strength[candidates], kind="stable")[: min(most, MOST_GENES)]]
    chosen, effects, residuals = genes[columns], found.effects[:, columns], found.residuals(columns)
    counts = np.maximum((~np.isnan(residuals)).sum(axis=0), 1)
    residuals = np.nan_to_num(residuals) / np.sqrt(counts)
    covariance = residuals.T @ residuals
    deviations = np.sqrt(covariance.diagonal()).clip(1e-6)
    similarity = np.abs(covariance) / deviations / deviations[:, None]
    np.fill_diagonal(similarity, 0)

    if labels is None:
        modules = {str(gene): np.array([row]) for row, gene in enumerate(chosen)}
        origins = ["given"] * len(modules)
    else:
        numbers = coherent_modules(similarity, labels[chosen].to_numpy(), first_free=labels.max() + 1)
        modules = {module_name(number): np.flatnonzero(numbers == number) for number in np.unique(numbers)}
        origins = ["WGCNA" if number <= labels.max() else "small" for number in np.unique(numbers)]
        labels = labels.copy()
        labels[chosen] = numbers

    shares = np.array([_shares(evidence) for evidence in found.evidence[:, columns]])
    sizes = np.abs(effects) + 1e-3
    typical = (shares * sizes).sum(axis=1, keepdims=True)
    noise = NOISE / (shares * typical**3 / sizes).mean(axis=0)
    covariance[np.diag_indices(len(columns))] += (
        noise if found.penalties is None else found.penalties[columns]
    ) / counts
    rows, weights = _node_weights(np.linalg.solve(covariance, effects.T), modules, covariance)
    nodes, names = zip(*rows, strict=True)
    node_of, gene_of = np.nonzero(weights.T)
    members = {
        "node": np.array(nodes)[node_of],
        "module": np.array(names)[node_of],
        "gene": chosen[gene_of],
        "weight": weights[gene_of, node_of],
    }
    signature = Signature(
        pd.DataFrame(members),
        pd.Series(shares.mean(axis=0), chosen),
        pd.DataFrame(
            {
                "genes": [len(each) for each in modules.values()],
                "coherence": [coherence(similarity, each) or np.nan for each in modules.values()],
                "background": coherence(similarity, np.arange(len(columns))),
                "origin": origins,
            },
            list(modules),
        ),
        None if found.penalties is None else effects[0],
    )
    return SignatureFit(signature, columns, labels, effects @ weights, weights.T @ covariance @ weights)


def _shares(evidence: np.ndarray) -> np.ndarray:
    """A power of the evidence, found by bisection, at which the intended number of genes count."""
    relative = (evidence / max(evidence.max(), 1e-12)).clip(0.05)
    wanted, low, high = EFFECTIVE_SHARE * len(evidence), 0.0, float(SHARPEST)
    for _ in range(12):
        power = (low + high) / 2
        shares = relative**power / (relative**power).sum()
        low, high = (power, high) if shares @ shares < 1 / wanted else (low, power)
    return shares


def _node_weights(
    discriminants: np.ndarray, modules: dict[str, np.ndarray], covariance: np.ndarray
) -> tuple[list[tuple[str, str]], np.ndarray]:
    """Each node's name and module, and genes x nodes: the directions that span a module's discriminants.

    A module's nodes have variance 1, are uncorrelated, and rise with the expression of most of its genes.
    """
    rows, columns = [], []
    for module, members in modules.items():
        own = discriminants[members] if discriminants[members].any() else np.ones((len(members), 1))
        variances, directions = np.linalg.eigh(own.T @ covariance[np.ix_(members, members)] @ own)
        for rank, number in enumerate(np.flatnonzero(variances > 1e-6 * variances[-1])[::-1], 1):
            weights = np.zeros(len(covariance))
            weights[members] = own @ directions[:, number] / np.sqrt(variances[number])
            columns.append(weights if weights.sum() >= 0 else -weights)
            rows.append((module if rank == 1 else f"{module}.{rank}", module))
    return rows, np.column_stack(columns)
