"""Each gene's posterior probabilities, by any of the five methods."""

from dataclasses import dataclass, replace

import numpy as np

from eigenvote.parallel import map_pieces
from eigenvote.selection.ceiling import apply_ceiling
from eigenvote.selection.chain import ROUND_SWEEPS, Chain, Model, Sample
from eigenvote.selection.decisions import Diagnostics, diagnose
from eigenvote.selection.densities import densities_by_dirichlet_process, densities_by_em
from eigenvote.selection.evidence import Scores
from eigenvote.selection.graph import Graph
from eigenvote.selection.prior import Prior, clustering_score, mean_prior, safe_rho, state_probabilities
from eigenvote.selection.settings import Settings

# The one-sided 1% point. Below it an estimate of rho would be noise, and could only do harm.
MIN_CLUSTERING_Z = 2.33
BURN_IN_SHARE = 0.4

# A chain has run away when it holds this many more relevant genes than the p-values alone suggest.
RUNAWAY_FACTOR = 2
RUNAWAY_GENES = 20

SHARE_STEPS = 20
# Imaginary genes that pull a small group's share towards that of all genes.
PSEUDO_COUNT = 20


@dataclass(frozen=True)
class Posterior:
    probabilities: np.ndarray
    """Kinds x genes."""
    prior: Prior
    ceiling: float
    clustering: float
    diagnostics: Diagnostics | None


def infer(scores: Scores, graph: Graph, settings: Settings, *, threads: int | None) -> Posterior:
    if settings.method.startswith("dpm"):
        densities = densities_by_dirichlet_process(scores, np.random.default_rng(settings.seed))
    else:
        densities = densities_by_em(scores)
    evidence = scores.evidence(densities.null, densities.signal)
    prior = _independent_prior(evidence, settings.pi or densities.share)
    independent = state_probabilities(prior.log_odds[:, None] + evidence)
    clustering = clustering_score(graph, independent)

    estimate_rho = settings.rho is None and clustering >= MIN_CLUSTERING_Z
    if not (settings.uses_network and (estimate_rho or settings.rho or settings.method == "full")):
        return Posterior(independent, prior, 1.0, clustering, None)

    kinds, linked = len(evidence), graph.strengths > 0
    if settings.pi is None and not linked.all():
        prior = _by_membership(prior, evidence, linked)
    prior = replace(prior, rho=np.array([settings.rho or 0.0, 0.0][:kinds]))
    free = np.repeat([settings.pi is None and linked.any(), estimate_rho], kinds)
    model = Model(graph, scores, evidence, prior, free, densities.signal_base, settings.method == "full")
    prior, kept = _run_chains(model, settings, threads)
    if estimate_rho and kept.sizes.max() > RUNAWAY_FACTOR * independent.sum() + RUNAWAY_GENES:
        # A rho fitted to a few subnetworks can be strong enough to tip the network's whole core over.
        bounded = replace(model.prior, highest_rho=safe_rho(model.prior, evidence))
        prior, kept = _run_chains(replace(model, prior=bounded), settings, threads)
    diagnostics = diagnose(kept.sizes, kept.probabilities.sum(axis=1), settings.fdr)
    probabilities, ceiling = kept.probabilities.mean(axis=0), 1.0
    if estimate_rho:
        probabilities, ceiling = apply_ceiling(probabilities, kept.evidence.mean(axis=0))
    return Posterior(probabilities, prior, ceiling, clustering, diagnostics)


def _run_chains(model: Model, settings: Settings, threads: int | None) -> tuple[Prior, Sample]:
    """The chains pool their estimates of the prior after the burn-in, so that all sample one posterior.

    The arrays of the sample gain a first axis, of chains.
    """
    chains = [Chain(model, number, seed=settings.seed) for number in range(settings.chains)]
    rounds = settings.sweeps // ROUND_SWEEPS
    discarded = int(BURN_IN_SHARE * rounds)
    prior = mean_prior(
        map_pieces(
            lambda chain: chain.burn_in(discarded), chains, threads=threads, title="Choosing pi and rho"
        )
    )
    kept = map_pieces(
        lambda chain: chain.sample(prior, rounds - discarded), chains, threads=threads, title="Sampling"
    )
    return prior, Sample(*map(np.array, zip(*kept, strict=True)))


def _independent_prior(evidence: np.ndarray, share: float) -> Prior:
    """No coupling. With signs, EM divides the share of relevant genes between up and down."""
    kinds = len(evidence)
    shares = np.full(kinds, share / kinds)
    for _ in range(SHARE_STEPS * (kinds - 1)):
        counts = state_probabilities(_log_odds(shares)[:, None] + evidence).sum(axis=1) + 1
        shares = share * counts / counts.sum()
    return Prior(_log_odds(shares), np.zeros(kinds), shares, _log_odds(shares))


def _by_membership(prior: Prior, evidence: np.ndarray, linked: np.ndarray) -> Prior:
    """Genes in the network and isolated ones may differ widely in their share of relevant genes."""

    def shares_among(members: np.ndarray) -> np.ndarray:
        shares, own = prior.shares, evidence[:, members]
        for _ in range(SHARE_STEPS):
            counts = state_probabilities(_log_odds(shares)[:, None] + own).sum(axis=1)
            shares = (counts + PSEUDO_COUNT * prior.shares) / (members.sum() + PSEUDO_COUNT)
        return shares

    shares = shares_among(linked)
    return Prior(_log_odds(shares), prior.rho, shares, _log_odds(shares_among(~linked)))


def _log_odds(shares: np.ndarray) -> np.ndarray:
    return np.log(shares / (1 - shares.sum()))
