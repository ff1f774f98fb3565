"""The robust classifier: a vote of consensus Bayesian networks on continuous eigengenes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.voting import held_out_partitions
from eigenvote.networks.gaussian import GaussianVoter, fit_parameters, majority_arcs
from eigenvote.networks.gaussian_search import bootstrap_arcs
from eigenvote.networks.softmax import log_softmax
from eigenvote.parallel import map_pieces
from eigenvote.records import saved_as

CONFIDENCES = np.linspace(0.05, 1, 20)


@saved_as("gaussian-vote")
@dataclass(frozen=True)
class GaussianVote:
    voters: tuple[GaussianVoter, ...]
    arcs: pd.DataFrame
    """Source, target and strength: the consensus of all voters' networks. For display only."""
    signature: tuple[str, ...] = ()

    def predict(self, profiles: Profiles) -> Prediction:
        """The voters' mean posterior, so that each counts by how sure it is."""
        return Prediction.most_probable(self._posteriors(profiles)[0].mean(axis=0))

    def predict_each(self, profiles: Profiles) -> tuple[Prediction, ...]:
        return tuple(map(Prediction.most_probable, self._posteriors(profiles)[0]))

    def contributions(self, profiles: Profiles) -> pd.DataFrame:
        """Samples x eigengenes: what each adds to the log odds of the call against the runner-up."""
        posteriors, slopes = self._posteriors(profiles)
        prediction = Prediction.most_probable(posteriors.mean(axis=0))
        rows = np.arange(len(slopes))
        rivals = prediction.probabilities.copy()
        rivals[rows, prediction.calls] = -1
        towards_call = slopes[rows, :, prediction.calls] - slopes[rows, :, rivals.argmax(axis=1)]
        return profiles.eigengenes.fillna(0) * towards_call

    def _posteriors(self, profiles: Profiles) -> tuple[np.ndarray, np.ndarray]:
        """Voters x samples x classes, and the voters' mean slopes."""
        values = profiles.eigengenes.to_numpy()
        noise = np.zeros(values.shape) if profiles.noise is None else profiles.noise.to_numpy()
        logits, slopes = zip(*(voter.logits(values, noise) for voter in self.voters), strict=True)
        return np.exp(log_softmax(np.array(logits))), np.mean(slopes, axis=0)


def fit_gaussian_vote(
    examples: Examples,
    cross_fitted: np.ndarray,
    *,
    count: int,
    voters: int,
    prior: str,
    seed: int,
    threads: int | None,
) -> GaussianVote:
    """Fit each voter on `count` bootstrap networks of all folds but its own, then temper their confidence."""
    nodes = examples.profiles.eigengenes.columns
    values, classes = examples.profiles.filled(), examples.classes
    guided = cross_fitted.shape[1]
    partitions = held_out_partitions(examples, voters, seed)
    seeds = np.random.SeedSequence(seed).generate_state(len(partitions))

    def fit_voter(number: int) -> tuple[GaussianVoter, np.ndarray]:
        rows = ~partitions[number]
        shares, scores = bootstrap_arcs(
            values[rows], classes[rows], guided=guided, count=count, seed=seeds[number]
        )
        parameters = fit_parameters(values[rows], classes[rows], examples.class_count, shares)
        return GaussianVoter(majority_arcs(shares, nodes), ~rows, scores, **parameters), shares

    fitted, shares = zip(
        *map_pieces(fit_voter, range(len(partitions)), threads=threads, title="Voters"), strict=True
    )
    unseen = np.column_stack([values[:, :-guided], cross_fitted])
    tempered = _tempered(fitted, unseen, classes, keep_frequencies=prior == "training")
    return GaussianVote(tempered, majority_arcs(np.mean(shares, axis=0), nodes))


def _tempered(
    voters: tuple[GaussianVoter, ...], unseen: np.ndarray, classes: np.ndarray, *, keep_frequencies: bool
) -> tuple[GaussianVoter, ...]:
    """Shrink the logits towards the class frequencies as far as suits the cross-fitted eigengenes.

    Marker eigengenes separate their own training samples even when the labels are noise.
    """
    prior = np.log(np.bincount(classes))
    prior -= prior.mean()
    logits = np.mean([unseen @ voter.coefficients + voter.intercepts for voter in voters], axis=0)
    fits = log_softmax(prior + CONFIDENCES[:, None, None] * (logits - prior))[
        :, np.arange(len(classes)), classes
    ]
    confidence = CONFIDENCES[fits.sum(axis=1).argmax()]
    return tuple(
        replace(
            voter,
            coefficients=confidence * voter.coefficients,
            intercepts=keep_frequencies * prior + confidence * (voter.intercepts - prior),
        )
        for voter in voters
    )
