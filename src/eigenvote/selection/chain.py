"""One Markov chain: a burn-in that also estimates pi and rho, then the sweeps that are kept."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from eigenvote.selection.evidence import Scores
from eigenvote.selection.graph import Graph
from eigenvote.selection.mixtures import BaseMeasure, dirichlet_step, first_atoms
from eigenvote.selection.prior import Prior, improve_prior, mean_prior
lazy from eigenvote.selection.gibbs import Sampler

ROUND_SWEEPS = 10
SWEEPS_PER_DENSITY_DRAW = 2
COUPLED_START_RHO = 4.0

# The null is N(0, 1) and atoms for p-values piled up near 1. Nearer atoms could trade places with the signal.
NULL_SCORES = BaseMeasure(centre=-3.0, spread=1.0, highest=-2.0, anchored=True)


@dataclass(frozen=True)
class Model:
    graph: Graph
    scores: Scores
    evidence: np.ndarray
    """Kinds x genes, under the densities estimated without the network."""
    prior: Prior
    free: np.ndarray
    """Which of the prior's log odds and rhos are estimated."""
    signal_base: BaseMeasure
    sample_densities: bool
    """The full model: the null and the signal each have a Dirichlet process, drawn along with the states."""


class Sample(NamedTuple):
    probabilities: np.ndarray
    evidence: np.ndarray
    """Like `probabilities`, a mean over the sweeps, kinds x genes."""
    sizes: np.ndarray
    """The number of relevant genes after each sweep."""


class Chain:
    """Even chains start with all genes null and no coupling, odd ones with all relevant and coupled."""

    def __init__(self, model: Model, number: int, *, seed: int) -> None:
        self.model, self.evidence = model, model.evidence
        self.random = np.random.default_rng([seed, number + 1])
        kinds, crowded = len(model.evidence), number % 2
        self.sampler = Sampler(model.graph, crowded * (1 + model.evidence.argmax(axis=0)), kinds, self.random)
        self.first_rho = np.where(model.free[kinds:], crowded * COUPLED_START_RHO, model.prior.rho)
        self.null, self.signal = first_atoms(NULL_SCORES), first_atoms(model.signal_base)

    def burn_in(self, rounds: int) -> Prior:
        """Stochastic EM: after each round the prior takes a step. Returns its mean over the later half."""
        priors = [replace(self.model.prior, rho=self.first_rho)]
        for number in range(rounds):
            # Densities drawn from the extreme starting states would lock those states in.
            self._run(priors[-1], ROUND_SWEEPS, self.model.sample_densities and number >= rounds // 10)
            seen = self.sampler.support, self.evidence
            priors.append(improve_prior(priors[-1], self.model.graph, *seen, self.model.free))
        return mean_prior(priors[rounds // 2 :])

    def sample(self, prior: Prior, rounds: int) -> Sample:
        return self._run(prior, rounds * ROUND_SWEEPS, self.model.sample_densities)

    def _run(self, prior: Prior, sweeps: int, sample_densities: bool) -> Sample:
        field, totals, sizes = prior.field(self.model.graph), np.zeros((2, *self.evidence.shape)), []
        stretch = SWEEPS_PER_DENSITY_DRAW if sample_densities else sweeps
        for _ in range(sweeps // stretch):
            if sample_densities:
                self._draw_densities()
            probabilities, trace = self.sampler.run(field + self.evidence, *prior.couplings, stretch)
            totals += probabilities, self.evidence
            sizes.append(trace)
        return Sample(totals[0] / len(sizes), totals[1] / len(sizes), np.concatenate(sizes))

    def _draw_densities(self) -> None:
        scores, values = self.model.scores, self.model.scores.values
        relevant = scores.counts(self.sampler.states > 0).astype(int)
        self.null = dirichlet_step(self.null, values, scores.counts() - relevant, NULL_SCORES, self.random)
        self.signal = dirichlet_step(self.signal, values, relevant, self.model.signal_base, self.random)
        self.evidence = scores.evidence(self.null.density(values), self.signal.density(values))
