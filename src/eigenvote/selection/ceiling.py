"""Limit how sure the network alone may be that a gene is relevant.

An Ising prior is all but certain of a gene whose neighbours are all relevant. Real protein complexes have
members that do not respond, and these would be selected whatever their p-values.
"""

import numpy as np

CEILINGS = np.linspace(1, 0.02, 50)
# In log likelihood. A ceiling that gains less is chance.
MIN_LIKELIHOOD_GAIN = 2.0


def apply_ceiling(probabilities: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, float]:
    """The probabilities (kinds x genes) under the ceiling that best predicts the scores, and that ceiling.

    Dividing a gene's own evidence out of its posterior leaves what the other genes say of it. So each score
    can be predicted as if it had been left out, with no further sampling.
    """
    ratios = np.exp(evidence)
    forecasts = probabilities / ratios
    forecasts /= (1 - probabilities.sum(axis=0)).clip(min=1e-16) + forecasts.sum(axis=0)
    relevance, gains = forecasts.sum(axis=0) + 1e-300, (forecasts * ratios).sum(axis=0)

    def shrinkage(ceiling: float) -> np.ndarray:
        return np.minimum(ceiling, relevance) / relevance

    def likelihoods(ceiling: float) -> np.ndarray:
        return 1 - np.minimum(ceiling, relevance) + shrinkage(ceiling) * gains

    fits = np.array([np.log(likelihoods(ceiling)).sum() for ceiling in CEILINGS])
    if fits.max() - fits[0] < MIN_LIKELIHOOD_GAIN:
        return probabilities, 1.0
    best = float(CEILINGS[fits.argmax()])
    return shrinkage(best) * forecasts * ratios / likelihoods(best), best
