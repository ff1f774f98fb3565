"""What every classifier learns from, reads and returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

COMPRESSED_BEYOND = 14  # log odds
NO_CALL = -1


@dataclass(frozen=True)
class Profiles:
    """Samples on the training scale, where each column has mean 0 and deviation 1 over the training samples.

    NaN marks a value that is missing, or a gene or module that the platform lacks.
    """

    genes: pd.DataFrame
    """Samples x kept genes, most significant first."""
    eigengenes: pd.DataFrame
    """Samples x modules."""
    noise: pd.DataFrame | None = None
    """Samples x modules: the variance that missing genes add to each eigengene."""
    nodes: pd.DataFrame | None = None
    """Samples x the nodes of a module network. Their 0 lies halfway between the classes."""
    fields: pd.DataFrame | None = None
    """The sample sheet, as text."""

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(None if part is None else part.iloc[rows] for part in vars(self).values()))

    def filled(self, genes: tuple[str, ...] = ()) -> np.ndarray:
        """These genes, or without any the eigengenes, with the training mean in place of what is missing."""
        return np.nan_to_num((self.genes[list(genes)] if genes else self.eigengenes).to_numpy())


@dataclass(frozen=True)
class HeldOut:
    """What refits of the network, genes and weights included, make of the samples that they did not see."""

    scores: np.ndarray
    """Samples x classes: log likelihoods before calibration, each row adding up to 0."""
    folds: np.ndarray
    """By sample: the refit that did not see it; -1 for the only patient of a class."""
    cohorts: np.ndarray
    """By sample: its training cohort."""
    whole_cohorts: bool
    """Whether each refit left out whole cohorts."""
    refits: np.ndarray
    """Refits x samples x classes: each one's scores, of the samples that it learned from too."""
    weights: tuple[pd.Series, ...]
    """By refit and gene: how far one deviation moves the score."""

    def auc(self, classes: np.ndarray) -> float:
        """The mean over cohorts and classes of each class against the rest; 0.5 if none can be judged."""
        areas = []
        for cohort in np.unique(self.cohorts):
            rows = (self.cohorts == cohort) & (self.folds >= 0)
            ranks = (
                pd.DataFrame(Prediction.from_log_scores(self.scores[rows]).probabilities).rank().to_numpy()
            )
            for code, size in enumerate(np.bincount(classes[rows])):
                if 0 < size < len(ranks):
                    below = ranks[classes[rows] == code, code].mean() - (size + 1) / 2
                    areas.append(below / (len(ranks) - size))
        return float(np.mean(areas or 0.5))


@dataclass(frozen=True)
class Examples:
    """Labelled training samples."""

    profiles: Profiles
    classes: np.ndarray
    """Each sample's class, as a code from 0. With two classes, 1 is the positive one."""
    patients: np.ndarray | None = None
    deviations: np.ndarray | None = field(default=None, kw_only=True)
    """Of each kept gene, before it was standardised."""
    held_out: HeldOut | None = field(default=None, kw_only=True)
    """Under the robust protocol."""
    observed: pd.DataFrame = field(default_factory=pd.DataFrame, kw_only=True)
    """By sample, as in the Cohort."""

    @property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    def take(self, rows: np.ndarray) -> Self:
        patients = None if self.patients is None else self.patients[rows]
        return type(self)(self.profiles.take(rows), self.classes[rows], patients)


@dataclass(frozen=True)
class Prediction:
    probabilities: np.ndarray
    """Samples x classes; each row sums to 1."""
    calls: np.ndarray
    """Each sample's class code, or NO_CALL. A vote may differ from the most probable class."""
    scores: np.ndarray | None = None
    """Samples x classes: a module network's log likelihoods before calibration."""
    prior: str = "training"
    """The class frequencies that the probabilities assume: equal, training, or the stated ones."""

    @property
    def score(self) -> np.ndarray:
        """The log odds before calibration: of the positive class of two, or of the best against the next."""
        if self.scores is None:
            return np.full(len(self.calls), np.nan)
        ordered = self.scores if self.scores.shape[1] == 2 else np.sort(self.scores)
        return ordered[:, -1] - ordered[:, -2]

    def withholding(self, rows: np.ndarray) -> Self:
        """With no call on these samples."""
        return replace(self, calls=np.where(rows, NO_CALL, self.calls))

    def take(self, rows: np.ndarray) -> Self:
        scores = None if self.scores is None else self.scores[rows]
        return type(self)(self.probabilities[rows], self.calls[rows], scores, self.prior)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        scores = [part.scores for part in parts if part.scores is not None]
        return cls(
            np.vstack([part.probabilities for part in parts]),
            np.concatenate([part.calls for part in parts]),
            np.vstack(scores) if scores else None,
            parts[0].prior,
        )

    @classmethod
    def most_probable(cls, probabilities: np.ndarray) -> Self:
        return cls(probabilities, probabilities.argmax(axis=1))

    @classmethod
    def from_log_scores(cls, scores: np.ndarray) -> Self:
        """From log probabilities that lack their normalising constant.

        Odds beyond a million to one grow only slowly, or sure samples would all round to 1 and tie in an AUC.
        """
        gaps = scores.max(axis=1, keepdims=True) - scores
        odds = np.exp(
            -np.minimum(gaps, COMPRESSED_BEYOND) - np.log1p(np.maximum(gaps - COMPRESSED_BEYOND, 0))
        )
        return cls.most_probable(odds / odds.sum(axis=1, keepdims=True))


class Classifier(Protocol):
    """A frozen record that scores each sample on its own, with NumPy alone."""

    @property
    def signature(self) -> tuple[str, ...]:
        """The genes that a gene-level classifier reads; empty for a classifier on eigengenes."""

    def predict(self, profiles: Profiles) -> Any:
        """A Prediction for classes, and Estimates for any other outcome."""


class Network(Classifier, Protocol):
    """A Bayesian network, or a vote of several. Each voter has `arcs`, `parents`, `held_out` and `scores`."""

    @property
    def voters(self) -> tuple[Any, ...]: ...

    @property
    def arcs(self) -> pd.DataFrame: ...

    def predict_each(self, profiles: Profiles) -> tuple[Prediction, ...]: ...

    def contributions(self, profiles: Profiles) -> pd.DataFrame: ...
