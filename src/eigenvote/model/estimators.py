"""The workflow's classifiers as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from eigenvote.classifiers.interface import NO_CALL
from eigenvote.model.estimator_base import StudyEstimator
from eigenvote.settings.schema import NETWORK
from eigenvote.settings.study import DEFAULTS, Word


class _Classifier(ClassifierMixin, StudyEstimator):
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Call each sample.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            From the training platform, unless the estimator learned absolute levels or came from `adapt`.

        Returns
        -------
        ndarray of shape (samples,)
            Members of ``classes_``. A sample that the model cannot judge gets ``""`` where they are text,
            and otherwise -1 or the next lower number that is no class. A warning gives the cause.
        """
        calls, classes = self._score(X).predictions[self.model_.main].calls, self.classes_
        if (calls == NO_CALL).any():
            classes = np.append(classes, "" if isinstance(classes[0], str) else min(int(classes[0]), 0) - 1)
        return classes[calls]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Give each class's probability.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            As for `predict`.

        Returns
        -------
        ndarray of shape (samples, classes)
            In the order of ``classes_``. They are all equal for a sample that gets no call.
        """
        prediction = self._score(X).predictions[self.model_.main]
        withheld = (prediction.calls == NO_CALL)[:, None]
        return np.where(withheld, 1 / len(self.classes_), prediction.probabilities)


class EigengeneClassifier(_Classifier):
    """The workflow's ``bayesian_network``: genes, co-expression modules, and a Bayesian network over them.

    Parameters
    ----------
    protocol : {"robust", "paper"}
        ``paper`` follows Agrahari et al. (2018).
    keep : float
        The share of the genes to keep, by their moderated test.
    max_genes : int
        The most genes to keep. Memory grows with its square.
    power : float or "auto"
        WGCNA's soft power.
    min_size : int
        The fewest genes in a WGCNA module.
    network : {"unsigned", "signed"}
        Whether genes that correlate negatively are neighbours too.
    correlation : {"pearson", "bicor"}
        ``bicor`` resists outlying samples.
    merge_height : float
        Modules whose eigengenes correlate above 1 minus this are merged.
    deep_split : int
        From 0 to 4; higher cuts the gene tree more finely.
    exact : bool
        Whether to cluster every kept gene, and not 2,500 of them. The ``paper`` protocol always does.
    module_samples : str, optional
        The class to find modules in, or ``"all"``. By default the protocol's choice.
    count : int
        Under ``paper``: the bootstrap networks of each voter.
    voters : int
        Under ``paper``: the number of voters.
    prior : {"equal", "training"} or dict, optional
        How common each class is taken to be. By default the protocol's choice.
    scale : str
        What the values are: ``log``, ``scores``, ``linear``, ``counts``, ``tpm``, or ``auto`` to detect it.
    absolute : bool, optional
        Whether genes can be compared within a sample, as log ratios cannot. Detected by default.
    seed : int
        Sets the folds and resamples.
    threads : int, optional
        By default every core. Results do not depend on it.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        Of two, the last is the positive one.
    modules_ : Modules or None
        What WGCNA found, as from `find_modules`; None with too few genes for a module.
    model_ : SavedModel
        The whole model, whose ``predict`` gives the command's table.

    Examples
    --------
    On simulated samples:

    >>> import eigenvote
    >>> classifier = eigenvote.EigengeneClassifier().fit(*eigenvote.simulated_cohort())
    >>> classifier.score(*eigenvote.simulated_cohort(seed=2)) > 0.75
    True
    """

    def __init__(
        self,
        *,
        protocol: str = DEFAULTS.protocol,
        keep: float = DEFAULTS.genes.keep,
        max_genes: int = DEFAULTS.genes.max,
        power: float | str | None = DEFAULTS.modules.power,
        min_size: int = DEFAULTS.modules.min_size,
        network: str = DEFAULTS.modules.network,
        correlation: str = DEFAULTS.modules.correlation,
        merge_height: float = DEFAULTS.modules.merge_height,
        deep_split: int = DEFAULTS.modules.deep_split,
        exact: bool = DEFAULTS.modules.exact,
        module_samples: Word | None = None,
        count: int = DEFAULTS.networks.count,
        voters: int = DEFAULTS.networks.voters,
        prior: str | dict[Any, float] | None = None,
        scale: str = "auto",
        absolute: bool | None = None,
        seed: int = DEFAULTS.seed,
        threads: int | None = None,
    ) -> None:
        self.protocol = protocol
        self.keep = keep
        self.max_genes = max_genes
        self.power = power
        self.min_size = min_size
        self.network = network
        self.correlation = correlation
        self.merge_height = merge_height
        self.deep_split = deep_split
        self.exact = exact
        self.module_samples = module_samples
        self.count = count
        self.voters = voters
        self.prior = prior
        self.scale = scale
        self.absolute = absolute
        self.seed = seed
        self.threads = threads

    def fit(self, X: ArrayLike, y: ArrayLike, cohorts: ArrayLike | None = None) -> Self:
        """Learn the genes, modules and network.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            Values as stored, with NaN where missing.
        y : array-like of shape (samples,)
            Each sample's class.
        cohorts : array-like of shape (samples,), optional
            Each sample's cohort, where X joins several. Each keeps its own scale, and is NaN for the genes
            that it lacks.

        Returns
        -------
        self
        """
        settings = {
            "protocol": self.protocol,
            "seed": self.seed,
            "networks": {"count": self.count, "voters": self.voters, "prior": self.prior},
            "classifiers": [NETWORK],
        }
        self.modules_ = self._fit(X, y, cohorts, settings | self._module_settings()).modules
        return self

    def eigengenes(self, X: ArrayLike) -> pd.DataFrame:
        """Project samples onto the modules.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            As for `predict`.

        Returns
        -------
        DataFrame of shape (samples, eigengenes)
            With a mean near 0 and a deviation near 1 in training.
        """
        return self._eigengenes(X)


class TranscriptionalNetworkClassifier(_Classifier):
    """The workflow's ``tnc``: a network over single genes with the class as its root (Chang and Ramoni 2009).

    Parameters
    ----------
    model : {"augmented", "literal"}
        Whether a gene may depend on both the class and one gene, or, as in the paper, on one of them only.
    max_genes : int
        The most genes in the signature.
    keep : float
        The share of the genes to keep, by their moderated test.
    scale : str
        What the values are: ``log``, ``scores``, ``linear``, ``counts``, ``tpm``, or ``auto`` to detect it.
    absolute : bool, optional
        Whether genes can be compared within a sample, as log ratios cannot. Detected by default.
    seed : int
        Sets the inner folds.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        Of two, the last is the positive one.
    signature_ : tuple of str
        The genes that it reads, strongest first.
    model_ : SavedModel
        The whole model, whose ``predict`` gives the command's table.

    Examples
    --------
    On simulated samples:

    >>> import eigenvote
    >>> classifier = eigenvote.TranscriptionalNetworkClassifier(max_genes=10)
    >>> len(classifier.fit(*eigenvote.simulated_cohort()).signature_) <= 10
    True
    """

    def __init__(
        self,
        *,
        model: str = DEFAULTS.tnc.model,
        max_genes: int = DEFAULTS.tnc.max_genes,
        keep: float = DEFAULTS.genes.keep,
        scale: str = "auto",
        absolute: bool | None = None,
        seed: int = DEFAULTS.seed,
    ) -> None:
        self.model = model
        self.max_genes = max_genes
        self.keep = keep
        self.scale = scale
        self.absolute = absolute
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, cohorts: ArrayLike | None = None) -> Self:
        """Learn the signature and its network.

        Parameters
        ----------
        X : array-like or AnnData of shape (samples, genes)
            Values as stored, with NaN where missing.
        y : array-like of shape (samples,)
            Each sample's class.
        cohorts : array-like of shape (samples,), optional
            Each sample's cohort, where X joins several. Each keeps its own scale, and is NaN for the genes
            that it lacks.

        Returns
        -------
        self
        """
        settings = {
            "seed": self.seed,
            "genes": {"keep": self.keep},
            # It reads no module, and none is sought where none could be large enough.
            "modules": {"min_size": DEFAULTS.genes.max + 1},
            "tnc": {"model": self.model, "max_genes": self.max_genes},
            "classifiers": ["tnc"],
        }
        self._fit(X, y, cohorts, settings)
        self.signature_ = self.model_.classifiers["tnc"].signature
        return self
