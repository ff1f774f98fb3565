"""What the clinic already knows, as a regression on its fields: alone, and beside the network's score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from eigenvote.classifiers.calibration import Calibration
from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.cohorts.clinical_fields import ClinicalField, design
from eigenvote.networks.linear_gaussian import LinearGaussian
from eigenvote.networks.softmax import fit_softmax
from eigenvote.records import saved_as
from eigenvote.settings.schema import CLINICAL_ONLY, WITH_CLINICAL

FREE = 10  # a column so wide is hardly penalised


@saved_as("class-effect")
@dataclass(frozen=True)
class ClassEffect:
    """A logistic regression, whose probabilities assume the named class frequencies."""

    coefficients: np.ndarray
    """Columns x classes."""
    intercepts: np.ndarray
    prior_name: str

    def predict(self, columns: np.ndarray) -> Prediction:
        scores = columns @ self.coefficients + self.intercepts
        return replace(Prediction.from_log_scores(scores), prior=self.prior_name)


def fit_class_effect(
    columns: np.ndarray, classes: np.ndarray, cohorts: np.ndarray, calibration: Calibration
) -> ClassEffect:
    """Each cohort has its own intercepts, or a field that differs between them would tell their class mix."""
    prior, members = calibration.prior, np.eye(cohorts.max() + 1)[cohorts]
    of_cohorts = FREE * (np.eye(members.shape[1]) - members.mean(axis=0))
    coefficients, intercepts = fit_softmax(np.hstack([columns, members @ of_cohorts]), classes, len(prior))
    coefficients, shifts = np.split(coefficients, [columns.shape[1]])
    counts = members.T @ np.eye(len(prior))[classes]
    balanced = intercepts + of_cohorts @ shifts - np.log(counts.clip(0.5))
    # A cohort says as much of where the classes meet as its smallest class does.
    intercepts = np.average(balanced, axis=0, weights=counts.min(axis=1) + 1e-6)
    return ClassEffect(coefficients, intercepts + np.log(prior), calibration.prior_name)


@saved_as("clinical")
@dataclass(frozen=True)
class Clinical:
    fields: tuple[ClinicalField, ...]
    effect: Any
    """The outcome's regression on the fields' columns, and then on the network's scores."""
    gaussian: LinearGaussian | None = None
    slope: float = 1
    """What the scores are multiplied by."""
    signature: tuple[str, ...] = ()

    def predict(self, profiles: Profiles) -> Any:
        assert profiles.fields is not None
        columns = design(self.fields, profiles.fields)
        if self.gaussian is not None and profiles.nodes is not None:
            columns = _beside(columns, self.slope * self.gaussian.scores(profiles.nodes.to_numpy()))
        return self.effect.predict(columns)


def fit_clinical(
    names: Sequence[str],
    network: ModuleNetwork,
    examples: Examples,
    fit_effect: Callable[[np.ndarray], Any],
) -> dict[str, Clinical]:
    """The scores are those of refits that did not see the sample, or the network would always win."""
    samples = examples.profiles.fields
    assert samples is not None
    assert examples.held_out is not None
    fields = tuple(ClinicalField.fit(samples, name) for name in names)
    columns = design(fields, samples)
    # As calibrated log odds, a score without signal is next to 0, and the penalty leaves it out.
    slope = network.calibration.slope if isinstance(network.calibration, Calibration) else 1
    both = fit_effect(_beside(columns, slope * examples.held_out.scores))
    return {
        CLINICAL_ONLY: Clinical(fields, fit_effect(columns)),
        WITH_CLINICAL: Clinical(fields, both, network.gaussian, slope),
    }


def _beside(columns: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return np.hstack([columns, scores[:, 1:] - scores[:, :1]])
