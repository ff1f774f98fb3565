"""The workflow's classifiers as scikit-learn estimators."""

import json
import warnings
from copy import copy
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eigenvote.classifiers.explanation import UNUSUAL, find_unusual
from eigenvote.classifiers.fitting import NETWORK, fit_classifier, fit_modules, fit_network
from eigenvote.classifiers.interface import Prediction, Profiles
from eigenvote.classifiers.model import Model
from eigenvote.classifiers.model_file import save_model
from eigenvote.classifiers.profiles import fit_examples, profiles_of
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.scale import (
    FEWEST_TO_RANK,
    commonest,
    detect_absolute,
    detect_scale,
    is_absolute,
    to_log_scale,
)
from eigenvote.errors import InputError, listing
from eigenvote.genes.choice import Training
from eigenvote.genes.splits import prepare_training
from eigenvote.io.tables import numbered
from eigenvote.modules.screening import FEWEST_FOR_MODULES
from eigenvote.platforms.adaptation import Adaptation, adapt, follows_levels
from eigenvote.platforms.features import Features
from eigenvote.settings.schema import complete, defaults, find_problems

Study = dict[str, Any]

# Shares of the values: the most that unlogged intensities have below 0, and the fewest that ratios have.
MOST_NEGATIVE = 0.4
FEWEST_NEGATIVE = 0.25


def _check_labels(X: ArrayLike, y: ArrayLike) -> None:
    if not isinstance(y, pd.Series):
        return
    if y.hasnans:
        raise InputError(
            f"y is NaN for {listing(y.index[y.isna()])}. Leave these samples out: X[y.notna()], y.dropna()."
        )
    # Not refused: a permutation test shuffles y together with its ids.
    ids = X.index if isinstance(X, pd.DataFrame) else pd.Index([])
    if ids.inferred_type == "string" and not y.index.equals(ids) and y.index.isin(ids).any():
        warnings.warn(
            "X and y list their samples in different orders, and scikit-learn pairs them by position. "
            "Unless the labels were shuffled on purpose, give y.loc[X.index].",
            stacklevel=3,
        )


def _are_ratios(features: Features, values: pd.DataFrame) -> bool:
    """Stricter than for a file, as a scaler in a pipeline leaves new samples slightly negative."""
    negative = (values < 0).sum(axis=None) / values.count().sum()
    return negative > FEWEST_NEGATIVE and not (is_absolute(values) or follows_levels(features, values))


class _StudyEstimator(ClassifierMixin, BaseEstimator):
    """Runs the stages of a study on a matrix of samples x genes, with NaN for missing values.

    New samples are taken to come from the training platform, unless `adapt` has seen another.
    """

    scale: str
    absolute: bool | None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        settings = {"name": "estimator", "train": {"expression": "X"}, **self._settings()}
        # A grid search hands over NumPy's numbers, which the schema does not take for numbers.
        settings = json.loads(json.dumps(settings, default=np.generic.item))
        if problems := find_problems(settings):
            raise InputError(" ".join(problems))
        study = complete(settings)
        _check_labels(X, y)
        matrix, labels = self._validated(X, y=y, ensure_min_samples=4)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y holds one class only, and a classifier needs at least two.")

        names = tuple(map(str, self.classes_))
        self.scale_ = self._scale_of(matrix)
        values = to_log_scale(self._frame(matrix), self.scale_, training=True)[0]
        cohort = Cohort(
            name="train",
            values=values,
            genes=values.columns.to_series(),
            samples=values.iloc[:, :0],
            labels=pd.Series(np.array(names)[codes]),
            absolute=detect_absolute(values, training=True) if self.absolute is None else self.absolute,
        )
        self.model_ = self._fit_model(prepare_training(cohort, names, genes=study["genes"], remove={}), study)
        self.adaptation_: Adaptation | None = None
        return self

    def adapt(self, reference: ArrayLike) -> Self:
        """A copy for a new platform, learned from an unlabelled batch of it. Genes that it lacks are NaN."""
        adapted = copy(self)
        check_is_fitted(self)
        adapted.scale_ = self._scale_of(self._validated(reference, reset=False))
        values = adapted._gene_values(reference, by_rank=False)
        features = self.model_.features
        adapted.adaptation_ = adapt(features, values, fewest=defaults()["limits"]["min_reference"])
        if adapted.adaptation_.may_be_one_class:
            warnings.warn(adapted.adaptation_.warning, stacklevel=2)
        return adapted

    def predict(self, X: ArrayLike) -> np.ndarray:
        calls = self._predict(X).calls
        return self.classes_[calls]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self._predict(X).probabilities

    def save(self, path: str | Path) -> None:
        """Write a model file for `eigenvote predict`."""
        check_is_fitted(self)
        if self.adaptation_ is not None:
            raise InputError(
                "A model file serves every platform, so it holds no reference batch. Save the estimator that "
                "`adapt` was called on, and give the batch to `eigenvote predict` as --reference."
            )
        save_model(self.model_, path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _settings(self) -> Study:
        raise NotImplementedError

    def _fit_model(self, training: Training, study: Study) -> Model:
        raise NotImplementedError

    def _validated(self, X: ArrayLike, **checks: Any) -> Any:
        if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
            X = X.set_axis(numbered(X.columns), axis=1)
        try:
            return validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", **checks)
        except ValueError as error:
            raise InputError(str(error)) from None

    def _frame(self, matrix: np.ndarray) -> pd.DataFrame:
        unnamed = [f"x{number}" for number in range(matrix.shape[1])]
        return pd.DataFrame(matrix, columns=pd.Index(getattr(self, "feature_names_in_", unnamed)))

    def _scale_of(self, matrix: np.ndarray) -> str:
        """One for the whole matrix, which a pipeline may have cut down or turned into scores about 0."""
        if self.scale != "auto":
            return self.scale
        if matrix.shape[1] < FEWEST_TO_RANK or np.mean(matrix < 0) > MOST_NEGATIVE:
            return "log"
        return commonest([detect_scale(sample) for sample in matrix])

    def _gene_values(self, X: ArrayLike, *, by_rank: bool) -> pd.DataFrame:
        features, matrix = self.model_.features, self._validated(X, reset=False)
        # Ranks take any platform as it comes. Otherwise it is the one that `fit` or `adapt` saw.
        scale = self._scale_of(matrix) if by_rank else self.scale_
        values = to_log_scale(self._frame(matrix), scale, training=False)[0][features.probes.index]
        measured = values[features.standard.means.index].notna().any()
        if measured.mean() < defaults()["limits"]["min_gene_overlap"]:
            raise InputError(
                f"X has values for {measured.sum()} of the model's {len(measured)} genes, such as "
                f"{listing(measured.index, limit=3)}. Check that its columns had the same kind of id."
            )
        return values.set_axis(X.index) if isinstance(X, pd.DataFrame) else values

    def _profiles(self, X: ArrayLike) -> Profiles:
        check_is_fitted(self)
        features, adapted = self.model_.features, self.adaptation_ is not None
        by_rank = features.standard.ranks is not None and not adapted
        values = self._gene_values(X, by_rank=by_rank)
        if by_rank and not self.absolute and _are_ratios(features, values):
            raise InputError(
                "The estimator learned absolute levels, but these values are log ratios or centred per gene. "
                "Call `adapt` with a batch of them first."
            )
        profiles = profiles_of(features, values, self.adaptation_)
        if (unusual := find_unusual(features, values, profiles, adapted=adapted)).any():
            warnings.warn(UNUSUAL.format(listing(unusual.index[unusual].astype("str"))), stacklevel=4)
        return profiles

    def _predict(self, X: ArrayLike) -> Prediction:
        profiles = self._profiles(X)
        return self.model_.classifiers[self.model_.main].predict(profiles)


class EigengeneClassifier(_StudyEstimator):
    """The workflow's `bayesian_network`: genes, modules, eigengenes, and a vote of Bayesian networks.

    The parameters are a study's settings. `absolute` says whether genes can be compared within a sample,
    and is detected if None. After `fit`, `modules_` holds the modules and `model_` the whole model.
    """

    def __init__(
        self,
        *,
        protocol: str = "robust",
        keep: float = 0.333,
        power: float | str = "auto",
        min_size: int = 20,
        count: int = 500,
        voters: int = 5,
        prior: str = "training",
        scale: str = "auto",
        absolute: bool | None = None,
        seed: int = 1,
        threads: int | None = None,
    ) -> None:
        self.protocol = protocol
        self.keep = keep
        self.power = power
        self.min_size = min_size
        self.count = count
        self.voters = voters
        self.prior = prior
        self.scale = scale
        self.absolute = absolute
        self.seed = seed
        self.threads = threads

    def eigengenes(self, X: ArrayLike) -> pd.DataFrame:
        """Samples x eigengenes, with mean 0 and deviation 1 in training."""
        return self._profiles(X).eigengenes

    def _settings(self) -> Study:
        return {
            "protocol": self.protocol,
            "seed": self.seed,
            "genes": {"keep": self.keep},
            "modules": {"power": self.power, "min_size": self.min_size},
            "networks": {"count": self.count, "voters": self.voters, "prior": self.prior},
        }

    def _fit_model(self, training: Training, study: Study) -> Model:
        protocol = study["protocol"]
        self.modules_ = None
        labels = pd.Series(0, training.kept)
        if len(training.kept) >= max(self.min_size, FEWEST_FOR_MODULES):
            self.modules_ = fit_modules(training, study["modules"], protocol=protocol, threads=self.threads)
        features, examples = fit_examples(
            training, self.modules_.labels if self.modules_ else labels, protocol=protocol
        )
        network = fit_network(examples, **study["networks"], seed=study["seed"], threads=self.threads)
        return Model(features, {NETWORK: network})


class TranscriptionalNetworkClassifier(_StudyEstimator):
    """The workflow's `tnc`: a network over single genes with the class as its root.

    The parameters are a study's settings. After `fit`, `signature_` lists the genes that it reads.
    """

    def __init__(
        self,
        *,
        model: str = "augmented",
        max_genes: int = 50,
        keep: float = 0.333,
        scale: str = "auto",
        absolute: bool | None = None,
        seed: int = 1,
    ) -> None:
        self.model = model
        self.max_genes = max_genes
        self.keep = keep
        self.scale = scale
        self.absolute = absolute
        self.seed = seed

    def _settings(self) -> Study:
        return {
            "seed": self.seed,
            "genes": {"keep": self.keep},
            "tnc": {"model": self.model, "max_genes": self.max_genes},
        }

    def _fit_model(self, training: Training, study: Study) -> Model:
        features, examples = fit_examples(training, None, protocol="robust")
        classifier = fit_classifier("tnc", examples, seed=study["seed"], tnc=study["tnc"])
        self.signature_ = classifier.signature
        return Model(features, {"tnc": classifier})
