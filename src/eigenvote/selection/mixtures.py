"""Gaussian mixtures for the genes' scores, fitted by EM or drawn from a Dirichlet process posterior.

Scores arrive as a histogram (`values`, `counts`), so the work here does not grow with the number of genes.
An *anchored* mixture keeps N(0, 1), the scores' law under valid p-values, as its first component.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

# Narrower components fit ties and chance clumps. A shifted score has deviation 1, and a wider component
# would cover a skewed signal only by reaching into the null, which overstates the share of relevant genes.
DEVIATIONS = (0.5, 1.0)
MAX_COMPONENTS = 7
MAX_EM_STEPS = 300
ATOMS = 8
TINY = 1e-300


@dataclass(frozen=True)
class Mixture:
    weights: np.ndarray
    means: np.ndarray
    deviations: np.ndarray

    def parts(self, values: np.ndarray) -> np.ndarray:
        """Each component's weighted density, components x values."""
        distances = (values - self.means[:, None]) / self.deviations[:, None]
        heights = self.weights / (self.deviations * np.sqrt(2 * np.pi))
        return heights[:, None] * np.exp(-0.5 * distances**2) + TINY

    def density(self, values: np.ndarray) -> np.ndarray:
        return self.parts(values).sum(axis=0)

    def subset(self, chosen: np.ndarray) -> Mixture:
        """The chosen components, with weights that again add up to 1."""
        weights = self.weights[chosen]
        return Mixture(weights / weights.sum(), self.means[chosen], self.deviations[chosen])


@dataclass(frozen=True)
class BaseMeasure:
    """The law of a Dirichlet process's atoms: a truncated normal mean and an inverse gamma variance."""

    centre: float
    spread: float
    lowest: float = -np.inf
    highest: float = np.inf
    variance_shape: float = 4.0
    anchored: bool = False


STANDARD_NORMAL = Mixture(np.ones(1), np.zeros(1), np.ones(1))


def _em_step(mixture: Mixture, values: np.ndarray, counts: np.ndarray) -> Mixture:
    parts = mixture.parts(values)
    shares = parts * (counts / parts.sum(axis=0))
    sizes = shares.sum(axis=1) + TINY
    means = shares @ values / sizes
    # One imaginary score at distance 1 keeps a component of a few genes from collapsing.
    squares = shares @ values**2 - sizes * means**2
    deviations = np.sqrt((squares + 1) / (sizes + 1)).clip(*DEVIATIONS)
    means[0], deviations[0] = 0, 1
    return Mixture(sizes / sizes.sum(), means, deviations)


def fit_by_em(values: np.ndarray, counts: np.ndarray) -> Mixture:
    """An anchored mixture that gains one component at a time for as long as BIC improves."""

    def log_likelihood(mixture: Mixture) -> float:
        return counts @ np.log(mixture.density(values))

    best = STANDARD_NORMAL
    while len(best.means) < MAX_COMPONENTS:
        larger = _with_best_addition(best, values, counts)
        for _ in range(MAX_EM_STEPS // 10):
            before = log_likelihood(larger)
            for _ in range(10):
                larger = _em_step(larger, values, counts)
            if log_likelihood(larger) - before < 1e-3:
                break
        if log_likelihood(larger) - log_likelihood(best) < 1.5 * np.log(max(counts.sum(), 10)):
            break
        best = larger
    return best


def _with_best_addition(mixture: Mixture, values: np.ndarray, counts: np.ndarray) -> Mixture:
    """Add the unit-variance component, from a coarse grid of means and weights, that explains most."""
    means = np.linspace(values[0], values[-1], 25)
    weights = np.array([0.001, 0.01, 0.05, 0.2, 0.5])[:, None, None]
    candidates = Mixture(np.ones_like(means), means, np.ones_like(means)).parts(values)
    fits = np.log((1 - weights) * mixture.density(values) + weights * candidates) @ counts
    row, column = np.unravel_index(fits.argmax(), fits.shape)
    weight = weights[row].item()
    return Mixture(
        np.append(mixture.weights * (1 - weight), weight),
        np.append(mixture.means, means[column]),
        np.append(mixture.deviations, 1.0),
    )


def first_atoms(base: BaseMeasure) -> Mixture:
    """Where a Dirichlet process chain starts: most weight on one atom, and the others spread about."""
    means = (base.centre + base.spread * np.linspace(-1, 2, ATOMS)).clip(base.lowest, base.highest)
    means[0] = 0 if base.anchored else base.centre
    return Mixture(np.append(0.9, np.full(ATOMS - 1, 0.1 / (ATOMS - 1))), means, np.ones(ATOMS))


def dirichlet_step(
    mixture: Mixture, values: np.ndarray, counts: np.ndarray, base: BaseMeasure, random: np.random.Generator
) -> Mixture:
    """One blocked Gibbs step for a Dirichlet process of precision 1, its stick broken `ATOMS` times.

    The scores are dealt to atoms; then the weights, means and variances are drawn from their conditionals.
    """
    parts = mixture.parts(values)
    dealt = random.multinomial(counts, (parts / parts.sum(axis=0)).T).T
    sizes, sums = dealt.sum(axis=1), dealt @ values

    breaks = random.beta(1 + sizes, 1 + sizes.sum() - sizes.cumsum())
    breaks[-1] = 1
    weights = breaks.copy()
    weights[1:] *= (1 - breaks[:-1]).cumprod()

    precisions = base.spread**-2 + sizes / mixture.deviations**2
    centres = (base.centre * base.spread**-2 + sums / mixture.deviations**2) / precisions
    means = _truncated_normal(centres, precisions**-0.5, base, random)

    squares = dealt @ values**2 - 2 * means * sums + sizes * means**2
    proposed = np.sqrt((base.variance_shape + squares / 2) / random.gamma(base.variance_shape + sizes / 2))
    # Refusing a draw outside the bounds is a Metropolis step for the bounded law.
    deviations = np.where(proposed == proposed.clip(*DEVIATIONS), proposed, mixture.deviations)
    if base.anchored:
        means[0], deviations[0] = 0, 1
    return Mixture(weights, means, deviations)


def _truncated_normal(
    centres: np.ndarray, spreads: np.ndarray, base: BaseMeasure, random: np.random.Generator
) -> np.ndarray:
    below, above = ndtr((base.lowest - centres) / spreads), ndtr((base.highest - centres) / spreads)
    quantiles = (below + (above - below) * random.random(len(centres))).clip(1e-15, 1 - 1e-15)
    return (centres + spreads * ndtri(quantiles)).clip(base.lowest, base.highest)


def average(draws: list[Mixture]) -> Mixture:
    """The mixture whose density is the mean of the draws' densities."""
    return Mixture(
        np.concatenate([draw.weights for draw in draws]) / len(draws),
        np.concatenate([draw.means for draw in draws]),
        np.concatenate([draw.deviations for draw in draws]),
    )
