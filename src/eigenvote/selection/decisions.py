"""From posterior probabilities to selected genes, and whether the chains agree on them."""

from dataclasses import dataclass

import numpy as np

# At an FDR of 0.05, a selected gene is at least three times as likely to be relevant as null.
LOCAL_FDR_FACTOR = 5

MAX_RHAT = 1.1
MIN_AGREEMENT = 0.9
PROBABILITY_TOLERANCE = 0.1


@dataclass(frozen=True)
class Diagnostics:
    rhat: float
    """Split R-hat of the number of relevant genes; near 1 when the chains sample the same distribution."""
    effective_sweeps: float
    """How many independent draws of that number the kept sweeps are worth."""
    agreement: float
    """Of the genes that any chain selects, the share that every chain selects."""
    largest_gap: float
    """The most that two chains differ on a gene's probability."""

    @property
    def converged(self) -> bool:
        # In a short list, a few genes on the threshold lower the agreement of chains that hardly differ.
        agree = self.agreement >= MIN_AGREEMENT or self.largest_gap <= PROBABILITY_TOLERANCE
        return agree and self.rhat <= MAX_RHAT


def select_at_fdr(probabilities: np.ndarray, fdr: float) -> np.ndarray:
    """The most probable genes, as many as keep their mean chance of being null within `fdr`.

    No gene's own chance may pass `LOCAL_FDR_FACTOR` x `fdr`: many certain genes would otherwise buy room for
    ones that are mere guesses. Genes of equal probability are taken or left together.
    """
    chances, counts = np.unique(1 - probabilities, return_counts=True)
    rates = (chances * counts).cumsum() / counts.cumsum()
    allowed = chances[(rates <= fdr) & (chances <= LOCAL_FDR_FACTOR * fdr)]
    return 1 - probabilities <= allowed.max(initial=-1)


def diagnose(sizes: np.ndarray, probabilities: np.ndarray, fdr: float) -> Diagnostics:
    """From each chain's trace (chains x sweeps) and probabilities of relevance (chains x genes)."""
    halves = sizes.reshape(2 * len(sizes), -1)
    length = halves.shape[1]
    # The small constant gives traces that never move an R-hat of 1, or a vast one if they differ.
    within = halves.var(axis=1, ddof=1).mean() + 1e-9
    pooled = within * (length - 1) / length + halves.mean(axis=1).var(ddof=1)

    spectra = np.abs(np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length)) ** 2
    covariances = np.fft.irfft(spectra)[:, :length].mean(axis=0) / length
    correlations = 1 - (covariances[0] - covariances) / pooled
    # Geyer's rule: add pairs of lags until a pair's sum turns negative.
    pairs = correlations[: length - length % 2].reshape(-1, 2).sum(axis=1)
    time = max(2 * pairs[np.minimum.accumulate(pairs) > 0].sum() - 1, 1)

    chosen = np.array([select_at_fdr(row, fdr) for row in probabilities])
    agreement = chosen.all(axis=0).sum() / chosen.any(axis=0).sum() if chosen.any() else 1
    gap = np.ptp(probabilities, axis=0).max()
    return Diagnostics(*map(float, (np.sqrt(pooled / within), sizes.size / time, agreement, gap)))
