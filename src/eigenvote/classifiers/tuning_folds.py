"""Cross-validation within the training samples, by which the gene-level classifiers choose a setting."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigenvote.classifiers.interface import Examples
from eigenvote.cohorts.folds import assign_folds

FOLDS = 5
LEAST_VARIANCE = 1e-6  # of a standardised gene; keeps a constant gene or a perfect split finite


@dataclass(frozen=True)
class ClassMoments:
    """Sums over each class's measured values, from which a fold's can be taken away."""

    sizes: np.ndarray
    """Samples in each class."""
    counts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray
    """Classes x genes."""

    @classmethod
    def of(cls, genes: np.ndarray, classes: np.ndarray, class_count: int) -> Self:
        members = np.eye(class_count)[classes].T
        missing = np.isnan(genes)
        sizes = members.sum(axis=1)
        counts = np.repeat(sizes[:, None], genes.shape[1], axis=1)
        if missing.any():
            genes = np.where(missing, 0, genes)
            counts -= members @ missing
        return cls(sizes, counts, members @ genes, members @ genes**2)

    def __sub__(self, part: Self) -> Self:
        return type(self)(*(whole - vars(part)[name] for name, whole in vars(self).items()))

    @property
    def log_priors(self) -> np.ndarray:
        # An inner fold may hold all of a small class.
        return np.log(np.maximum(self.sizes, 1e-9) / self.sizes.sum())

    @property
    def centre(self) -> np.ndarray:
        return self.sums.sum(axis=0) / np.maximum(self.counts.sum(axis=0), 1)

    @property
    def means(self) -> np.ndarray:
        """Classes x genes; the gene's overall mean in a class that never measured it."""
        return np.where(self.counts > 0, self.sums / np.maximum(self.counts, 1), self.centre)

    @property
    def scatter(self) -> np.ndarray:
        """Classes x genes: the sum of squares about the class's mean."""
        return np.maximum(self.squares - self.sums * self.means, LEAST_VARIANCE)


@dataclass(frozen=True)
class Fold:
    held_out: np.ndarray
    """By sample: whether it is scored here."""
    moments: ClassMoments
    """Of the other samples."""


def held_out_masks(examples: Examples, seed: int) -> list[np.ndarray]:
    """By fold and sample: whether it is held out. There are fewer folds where there are fewer patients."""
    folds = assign_folds(examples.classes, examples.patients, count=FOLDS, seed=seed)
    return [folds == fold for fold in np.unique(folds) if (folds != fold).any()]


def tuning_folds(examples: Examples, seed: int) -> tuple[ClassMoments, list[Fold]]:
    """The moments of all the samples, and the folds."""
    genes, classes = examples.profiles.genes.to_numpy(), examples.classes
    whole = ClassMoments.of(genes, classes, examples.class_count)
    return whole, [
        Fold(mask, whole - ClassMoments.of(genes[mask], classes[mask], examples.class_count))
        for mask in held_out_masks(examples, seed)
    ]


def count_errors(scores: np.ndarray, classes: np.ndarray) -> int:
    return int((scores.argmax(axis=1) != classes).sum())
