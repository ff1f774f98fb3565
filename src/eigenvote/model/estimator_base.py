"""What the scikit-learn estimators share: they fit, adapt and score through the workflow's own functions."""

import json
import warnings
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.frames import as_frame, frame_cohort
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.cohorts.scale import FEWEST_TO_RANK
from eigenvote.errors import InputError, listing
from eigenvote.io.tables import numbered
from eigenvote.model.adaptation import Adapt, adapt, advising
from eigenvote.model.fitting import FeatureFit, fit
from eigenvote.model.outcomes.classes import Classes
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.outcomes.modules_only import ModulesOnly
from eigenvote.model.outcomes.registry import study_outcome
from eigenvote.model.projection import Adaptation
from eigenvote.model.saved_model import SavedModel
from eigenvote.model.scoring import ONE_CLASS, Scores, score
from eigenvote.model.training_set import gather_training
from eigenvote.settings.schema import TRAIN
from eigenvote.settings.study import DEFAULTS, ModuleSettings, Study

MOST_NEGATIVE = 0.4  # of unlogged intensities
STRAY_NEGATIVE = 0.05  # of new samples' values, after a scaler that kept the training values positive


class StudyEstimator(BaseEstimator):
    """Runs a study on a matrix of samples x genes, with NaN for missing values."""

    scale: str
    absolute: bool | None = None
    threads: int | None = None

    def adapt(self, reference: ArrayLike) -> Self:
        """Learn a new platform from an unlabelled batch of it.

        Parameters
        ----------
        reference : array-like or AnnData of shape (samples, genes)
            With the columns of `fit`. Genes that the platform lacks are NaN.

        Returns
        -------
        estimator
            A copy that scores samples of that platform.
        """
        check_is_fitted(self)
        batch = self._cohort(reference, "reference")
        adapted = copy(self)
        adapted.scale_ = batch.scale
        adapted.adaptation_ = adapt(self.model_, batch, Adapt.REFERENCE, limits=DEFAULTS.limits)
        if adapted.adaptation_.batch.may_be_one_class:
            warnings.warn(ONE_CLASS, stacklevel=2)
        return adapted

    def save(self, path: str | Path) -> None:
        """Write a model file, for `load_model` and ``eigenvote predict``."""
        check_is_fitted(self)
        if self.adaptation_ is not None:
            raise InputError(
                "A model file serves every platform, so it holds no reference batch. Save the estimator that "
                "`adapt` was called on, and give the batch to `eigenvote predict` as --reference."
            )
        genes = self.model_.features.probes.index
        dictionary = build_dictionary(genes, [], gene_ids="auto", downloads={})
        replace(self.model_, dictionary=dictionary).save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _module_settings(self) -> dict[str, Any]:
        """A study's `genes` and `modules`, from the parameters of these names."""
        given = self.get_params()
        given["samples"] = given.get("module_samples")
        return {
            "genes": {"keep": given["keep"], "max": given["max_genes"]},
            "modules": {
                field.name: given[field.name] for field in fields(ModuleSettings) if field.name in given
            },
        }

    def _fit(
        self, X: ArrayLike, y: ArrayLike, cohorts: ArrayLike | None, settings: dict[str, Any]
    ) -> FeatureFit:
        _check_labels(X := as_frame(X), y)
        matrix, labels = self._validated(X, y=y, ensure_min_samples=4)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y holds one class only, and a classifier needs at least two.")
        outcome = Classes(tuple(map(str, self.classes_)))
        return self._fit_outcome(self._frame(X, matrix), outcome, codes, cohorts, settings)

    def _fit_unlabelled(self, X: ArrayLike, settings: dict[str, Any]) -> FeatureFit:
        frame = self._frame(X := as_frame(X), self._validated(X, ensure_min_samples=4))
        return self._fit_outcome(frame, ModulesOnly(), np.zeros(len(frame), int), None, settings)

    def _fit_outcome(
        self,
        frame: pd.DataFrame,
        outcome: Outcome,
        codes: np.ndarray,
        cohorts: ArrayLike | None,
        settings: dict[str, Any],
    ) -> FeatureFit:
        members = _cohort_members(cohorts, len(frame))
        train = [{"name": f"cohort{number}", "expression": "in memory"} for number in range(len(members))]
        # A grid search hands over NumPy's numbers, which the schema does not take for numbers.
        study = Study.in_memory(train=train, **json.loads(json.dumps(settings, default=np.generic.item)))
        study = replace(study, comparators=[name for name in study.comparators if name in study.classifiers])
        labels = np.array(outcome.class_names)[codes]
        parts = [
            self._training_cohort(name, frame[rows], labels[rows], alone=len(members) == 1)
            for name, rows in members.items()
        ]
        if len(parts) > 1:
            study_outcome(parts, study)  # refuses classes that only differ as cohorts do
        training = gather_training(parts, replace(study, gene_ids="none"))
        model, fitted = fit(training.cohorts, study, outcome=outcome, threads=self.threads)
        self.model_ = SavedModel(**vars(model))
        self.scale_ = parts[0].scale
        self.adaptation_: Adaptation | None = None
        self._scores_alone = (
            model.features.projection.obstacle(fitted.examples.profiles.genes, absolute=True) is None
        )
        return fitted

    def _training_cohort(self, name: str, frame: pd.DataFrame, labels: np.ndarray, *, alone: bool) -> Cohort:
        frame = frame if alone else frame.dropna(axis=1, how="all")
        scale = self._scale_of(frame.to_numpy())
        cohort = frame_cohort(frame, name=name, scale=scale, absolute=self.absolute, training=True)
        # Every X has the same columns, so they cannot show which of several cohorts it was measured like.
        digest = cohort.feature_digest * alone
        return replace(cohort, labels=pd.Series(labels, cohort.values.index), feature_digest=digest)

    def _score(self, X: ArrayLike) -> Scores:
        check_is_fitted(self)
        # Levels take any platform as it comes. Otherwise it is the one that `fit` or `adapt` saw.
        alone = self._scores_alone and self.adaptation_ is None
        cohort = self._cohort(X, "X", None if alone else self.scale_)
        negative = (cohort.values < 0).sum(axis=None) / max(cohort.values.count().sum(), 1)
        cohort = replace(cohort, absolute=bool(cohort.absolute or negative <= STRAY_NEGATIVE))
        with advising(reference="Call `adapt` with a batch of these samples first.", fields=""):
            adaptation = self.adaptation_ or adapt(
                self.model_, cohort, Adapt.ALONE if alone else Adapt.NONE, limits=DEFAULTS.limits
            )
        scores = score(self.model_, cohort, adaptation)
        for warning in scores.sample_warnings():
            warnings.warn(warning, stacklevel=3)
        return scores

    def _eigengenes(self, X: ArrayLike) -> pd.DataFrame:
        eigengenes, frame = self._score(X).eigengenes, as_frame(X)
        return eigengenes.set_axis(frame.index if isinstance(frame, pd.DataFrame) else range(len(eigengenes)))

    def _cohort(self, X: ArrayLike, name: str, scale: str | None = None) -> Cohort:
        matrix = self._validated(X := as_frame(X), reset=False)
        absolute = self.absolute if name == "X" and self.absolute else None
        return frame_cohort(
            self._frame(X, matrix), name=name, scale=scale or self._scale_of(matrix), absolute=absolute
        )

    def _validated(self, X: ArrayLike, **checks: Any) -> Any:
        if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
            X = X.set_axis(numbered(X.columns), axis=1)
        try:
            return validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", **checks)
        except ValueError as error:
            raise InputError(str(error)) from None

    def _frame(self, X: ArrayLike, matrix: np.ndarray) -> pd.DataFrame:
        if not hasattr(self, "feature_names_in_"):
            return pd.DataFrame(matrix).add_prefix("x")
        if isinstance(X, pd.DataFrame):
            return pd.DataFrame(matrix, X.index, X.columns, copy=False)
        return pd.DataFrame(matrix, columns=self.feature_names_in_, copy=False)

    def _scale_of(self, matrix: np.ndarray) -> str:
        """A pipeline may have cut the matrix down, or turned it into scores about 0."""
        unrecognisable = matrix.shape[1] < FEWEST_TO_RANK or np.mean(matrix < 0) > MOST_NEGATIVE
        return "log" if self.scale == "auto" and unrecognisable else self.scale


def _cohort_members(cohorts: ArrayLike | None, samples: int) -> dict[str, np.ndarray]:
    if cohorts is None:
        return {TRAIN: np.ones(samples, bool)}
    if np.shape(cohorts) != (samples,) or (names := pd.Series(np.asarray(cohorts, object))).hasnans:
        raise InputError(f"`cohorts` must name the cohort of each of the {samples} samples.")
    return {str(name): (names == name).to_numpy() for name in names.unique()}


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
            stacklevel=4,
        )
