"""Where the network's probabilities turn into calls, as a study's `calls` asks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from eigenvote.classifiers.interface import Prediction
from eigenvote.records import saved_as
from eigenvote.settings.study import CallSettings


@saved_as("operating-point")
@dataclass(frozen=True)
class OperatingPoint:
    """A rule for calls. It leaves the probabilities as they are.

    Attributes
    ----------
    rule : {"sensitivity", "specificity", "min_probability"}
    asked : float
        The study's value for that rule.
    probability : float
        From which the positive class is called or, under ``min_probability``, any class.
    """

    rule: str
    asked: float
    probability: float

    def apply(self, prediction: Prediction) -> Prediction:
        probabilities = prediction.probabilities
        if self.rule == "min_probability":
            return prediction.withholding(probabilities.max(axis=1) < self.probability)
        return replace(prediction, calls=(probabilities[:, 1] >= self.probability).astype(int))

    def describe(self, class_names: tuple[str, ...]) -> str:
        if self.rule == "min_probability":
            return f"A sample is called only where a class has a probability of {self.probability:g} or more."
        return (
            f"{class_names[1]} is called from a probability of {self.probability:.3g}, which was set on "
            f"held-out training samples for a {self.rule} of {100 * self.asked:g}%."
        )


def fit_operating_point(calls: CallSettings, held_out: Prediction, classes: np.ndarray) -> OperatingPoint:
    """From predictions of training samples that were not learned from."""
    ((rule, asked),) = ((rule, asked) for rule, asked in vars(calls).items() if asked is not None)
    if rule == "min_probability":
        return OperatingPoint(rule, asked, asked)
    positive = held_out.probabilities[:, 1]
    if rule == "sensitivity":
        return OperatingPoint(rule, asked, _lower_bound(positive[classes == 1], asked))
    return OperatingPoint(rule, asked, float(np.nextafter(-_lower_bound(-positive[classes == 0], asked), 2)))


def calls_problems(calls: CallSettings, class_sizes: dict[str, int]) -> Iterator[str]:
    """What keeps training from vouching for the asked share. The positive class comes last."""
    for rule, place in (("sensitivity", -1), ("specificity", 0)):
        if (share := getattr(calls, rule)) is None:
            continue
        name, size = list(class_sizes.items())[place]
        if len(class_sizes) > 2:
            yield f"calls.{rule}: this needs two classes. With more, use `min_probability`."
        elif size < (fewest := math.ceil(round(share / (1 - share), 9))):
            yield (
                f"calls.{rule}: it takes {fewest} training samples of {name} to vouch for {share:g}, and "
                f"there are {size}. Ask for at most {100 * size // (size + 1) / 100:g}, or add samples."
            )


def _lower_bound(values: np.ndarray, share: float) -> float:
    """A new value falls into each of the n + 1 gaps equally often, so at least `share` reach this one."""
    missed = int(round((1 - share) * (len(values) + 1), 9))
    return float(np.sort(values)[max(missed - 1, 0)])
