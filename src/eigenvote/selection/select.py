"""Select genes and subnetworks from p-values and an interaction network (BANFF, Lan et al. 2016)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from eigenvote.selection.decisions import Diagnostics, select_at_fdr
from eigenvote.selection.evidence import bin_scores
from eigenvote.selection.graph import build_graph
from eigenvote.selection.matching import match_inputs
from eigenvote.selection.posterior import Posterior, infer
from eigenvote.selection.prior import state_probabilities
from eigenvote.selection.settings import Settings

MAX_RELEVANT_SHARE = 0.9


@dataclass(frozen=True)
class Selection:
    genes: pd.DataFrame
    """By gene: probability, selected, subnetwork; with signs also state, probability_up, probability_down."""
    edges: pd.DataFrame
    """The edges among selected genes: source, target."""
    settings: Settings
    pi: float
    """The prior probability that a gene is relevant when its neighbours are as often relevant as any gene."""
    rho: float
    """How strongly neighbours share a state; 0 when the network was not used."""
    rho_opposite: float
    """With signs, how strongly an up gene makes its neighbours down rather than null, and the reverse."""
    ceiling: float
    """The highest prior probability of relevance that neighbours can give a gene."""
    clustering: float
    """A z score for small p-values lying next to each other in the network."""
    diagnostics: Diagnostics | None
    """None when the probabilities needed no Markov chain over the genes."""
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        checks = self.diagnostics
        chains = (
            f", R-hat {checks.rhat:.2f}, {checks.effective_sweeps:,.0f} effective sweeps" if checks else ""
        )
        return (
            f"Selected {self.genes['selected'].sum():,} of {len(self.genes):,} genes at an FDR "
            f"of {self.settings.fdr:g} (subnetworks {self.genes['subnetwork'].max()}, pi {self.pi:.3g}, "
            f"rho {self.rho:.3g}{chains})."
        )


def select_on_network(
    pvalues: pd.Series,
    edges: pd.DataFrame,
    method: str = "em",
    fdr: float = 0.05,
    signs: pd.Series | None = None,
    seed: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Select genes by their p-values and by those of their neighbours in a network, as BANFF does.

    The scores -Phi^-1(p) are a mixture of null and relevant genes, under an Ising prior on the network.

    Parameters
    ----------
    pvalues : Series
        By gene and unadjusted, for every tested gene. NaN is no evidence.
    edges : DataFrame
        Its first two columns hold genes that interact.
    method : {"em", "dpm", "full", "em_independent", "dpm_independent"}
        How the two densities are estimated: by EM, by a Dirichlet process, or along with the genes' states.
        The last two ignore the network.
    fdr : float
        The Bayesian false discovery rate.
    signs : Series, optional
        Any signed effect by gene. It splits the relevant genes into up and down.
    seed : int
    **options
        The keywords of `fit_selection`, which also returns the fitted prior, diagnostics and notes.

    Returns
    -------
    DataFrame
        By gene: the posterior `probability` of relevance, whether it is `selected`, and its `subnetwork`.
        That numbers the connected groups of selected genes from the largest, and is 0 for other genes. With
        signs, `state` is "down", "unchanged" or "up".

    References
    ----------
    Lan et al. (2016), Bayesian network feature finder (BANFF), Bioinformatics.

    Examples
    --------
    On a simulated network, in which the relevant genes are known:

    >>> from eigenvote.selection.simulation import simulate
    >>> known = simulate(seed=1)
    >>> selected = select_on_network(known.pvalues, known.edges, sweeps=500)["selected"]
    >>> bool(selected[known.relevant].mean() > 0.7 and selected[~known.relevant].mean() < 0.05)
    True
    """
    return fit_selection(pvalues, edges, method, fdr, signs, seed, **options).genes


def fit_selection(
    pvalues: pd.Series,
    edges: pd.DataFrame,
    method: str = "em",
    fdr: float = 0.05,
    signs: pd.Series | None = None,
    seed: int = 1,
    *,
    statistics: bool = False,
    infer_unlisted: bool = False,
    pi: float | None = None,
    rho: float | None = None,
    sweeps: int = 5000,
    chains: int = 2,
    threads: int | None = None,
) -> Selection:
    """Do as `select_on_network`, and keep all that was fitted.

    Parameters
    ----------
    pvalues, edges, method, fdr, signs, seed
        As in `select_on_network`.
    statistics : bool
        Whether `pvalues` holds z statistics instead.
    infer_unlisted : bool
        Whether to keep the network's genes that `pvalues` does not list.
    pi, rho : float, optional
        The prior share of relevant genes, and the coupling of neighbours. Estimated unless given.
    sweeps, chains : int
        Of the Gibbs sampler. Each chain discards the first 40% of its sweeps.
    threads : int, optional
        All cores by default. It has no effect on the result.

    Returns
    -------
    Selection

    Examples
    --------
    >>> from eigenvote.selection.simulation import simulate
    >>> known = simulate(seed=1)
    >>> fit_selection(known.pvalues, known.edges, sweeps=500).rho > 0
    True
    """
    settings = Settings(method, fdr, seed, sweeps, chains, pi, rho)
    matched = match_inputs(
        pvalues,
        edges,
        signs,
        statistics=statistics,
        infer_unlisted=infer_unlisted,
        uses_network=settings.uses_network,
    )
    graph = build_graph(matched.first, matched.second, len(matched.genes))
    scores = bin_scores(matched.pvalues, matched.signs, seed=seed)
    posterior = infer(scores, graph, settings, threads=threads)

    probability = posterior.probabilities.sum(axis=0).clip(max=1)
    selected = select_at_fdr(probability, fdr)
    inside = selected[matched.first] & selected[matched.second]
    first, second = matched.first[inside], matched.second[inside]
    columns = {"selected": selected, "subnetwork": _subnetworks(first, second, len(selected))}
    genes = pd.DataFrame({"probability": probability, **columns}, index=matched.genes)
    if matched.signs is not None:
        upward, downward = posterior.probabilities
        genes["state"] = np.where(selected, np.where(upward >= downward, "up", "down"), "unchanged")
        genes["probability_up"], genes["probability_down"] = upward, downward

    same, opposite = posterior.prior.couplings
    return Selection(
        genes=genes,
        edges=pd.DataFrame({"source": matched.genes[first], "target": matched.genes[second]}),
        settings=settings,
        pi=float(state_probabilities(posterior.prior.log_odds).sum()),
        rho=float(same),
        rho_opposite=float(opposite),
        ceiling=posterior.ceiling,
        clustering=posterior.clustering,
        diagnostics=posterior.diagnostics,
        notes=(*matched.notes, *_fitting_notes(posterior, settings)),
    )


def _subnetworks(first: np.ndarray, second: np.ndarray, size: int) -> np.ndarray:
    adjacency = coo_array((np.ones(len(first)), (first, second)), shape=(size, size))
    _, components = connected_components(adjacency, directed=False)
    sizes = np.bincount(components)
    ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.where(sizes > 1, ranks, 0)[components]


def _fitting_notes(posterior: Posterior, settings: Settings) -> list[str]:
    notes, diagnostics = [], posterior.diagnostics
    if settings.uses_network and settings.rho is None and not posterior.prior.rho.any():
        notes.append(
            f"Small p-values do not cluster in this network (z = {posterior.clustering:.1f}), "
            "so each gene was judged by its p-value alone."
        )
    if posterior.probabilities.sum(axis=0).mean() > MAX_RELEVANT_SHARE:
        notes.append("Nearly all genes look relevant. Give every tested gene, not only the significant ones.")
    if diagnostics and not diagnostics.converged:
        notes.append(
            f"The chains have not converged (R-hat {diagnostics.rhat:.2f}; they agree on "
            f"{diagnostics.agreement:.0%} of the selected genes). Try more than {settings.sweeps:,} sweeps."
        )
    return notes
