"""What the chain asks of an outcome."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Classifier, Examples, Network
from eigenvote.cohorts.cohort import Cohort
from eigenvote.genes.choice import Training
from eigenvote.genes.effects import GeneTest
from eigenvote.model.projection import Explanation
from eigenvote.settings.study import Study

if TYPE_CHECKING:
    from eigenvote.model.protocols import Protocol


class Outcome(ABC):
    """A frozen record of what is predicted. It is settled once, and every split's model shares it."""

    name: ClassVar[str]
    """As a study's `outcome`."""
    score: ClassVar[str] = "score"
    """What a sample's contributions add up to."""
    has_classes: ClassVar[bool] = False
    groups: ClassVar[tuple[str, ...]] = ()
    """Where `Cohort.labels` are no classes but only stratify the folds: their names."""

    @classmethod
    @abstractmethod
    def of(cls, cohorts: Sequence[Cohort], study: Study) -> Self:
        """From the whole training set. It settles only names, and nothing that a score depends on."""

    @classmethod
    @abstractmethod
    def problems(cls, cohorts: Sequence[Cohort], study: Study) -> Iterator[str]:
        """Why it cannot be learned from these cohorts, each of which has some labelled sample."""

    @property
    def class_names(self) -> tuple[str, ...]:
        """The values of `Cohort.labels`, in the order of their codes."""
        return self.groups

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def protocol(self, study: Study) -> Protocol: ...

    def numbers(self, cohort: Cohort) -> pd.DataFrame:
        """Samples x columns: the outcome as a linear model sees it."""
        return pd.get_dummies(cohort.labels, dtype=float)

    @abstractmethod
    def test_probes(self, cohort: Cohort) -> pd.DataFrame:
        """By feature: `statistic`, NaN where there is no test, and `pvalue`."""

    @abstractmethod
    def rank_genes(self, training: Training, *, keep: float, most: int) -> Training:
        """Settle the genes' order and which are kept, once each cohort's probes have been tested."""

    def explained(self, explanation: Explanation, network: Network) -> Explanation:
        """In the outcome's own unit."""
        return explanation


class Target(Outcome):
    """An outcome that classifiers predict."""

    @abstractmethod
    def gene_test(self, training: Training) -> GeneTest:
        """The effects that a signature is chosen and weighted by."""

    @abstractmethod
    def calibrate(self, examples: Examples, study: Study) -> Any:
        """The Effect node of a module network, from its held-out scores: `predict` and `has_signal`."""

    @abstractmethod
    def regress(self, columns: np.ndarray, examples: Examples, network: Any) -> Any:
        """A regression on samples x columns, whose `predict` answers as the module network does."""

    @abstractmethod
    def fit_comparator(self, name: str, examples: Examples, study: Study) -> Classifier: ...
