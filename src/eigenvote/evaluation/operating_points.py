"""What each choice of `calls` gains and costs, on training samples that were not learned from."""

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.classifiers.operating_point import fit_operating_point
from eigenvote.evaluation.metrics import measure
from eigenvote.model.fitting import FeatureFit, held_out_calls
from eigenvote.model.model import Model
from eigenvote.settings.study import CallSettings

SHARES = (0.8, 0.9, 0.95, 0.99)
PROBABILITIES = (0.6, 0.7, 0.8, 0.9, 0.95)
COLUMNS = ["rule", "asked", "probability", "called", "sensitivity", "specificity", "accuracy"]
COLUMNS += ["balanced_accuracy", "chosen"]


def operating_points_table(model: Model, fitted: FeatureFit) -> pd.DataFrame:
    """A row for the default, for some usual choices, and for the study's own."""
    if (found := held_out_calls(model, fitted)) is None:
        return pd.DataFrame(columns=COLUMNS)
    (held_out, classes), chosen = found, model.operating_point
    two_classes = held_out.probabilities.shape[1] == 2
    choices = [{rule: share} for rule in ("sensitivity", "specificity") * two_classes for share in SHARES]
    choices += [{"min_probability": probability} for probability in PROBABILITIES]
    points = {fit_operating_point(CallSettings(**choice), held_out, classes) for choice in choices}
    points |= {chosen} if chosen else set()
    rows = [
        {"rule": "most_probable", "probability": 0.5 if two_classes else np.nan, "chosen": chosen is None}
        | _figures(held_out, classes),
        *(
            vars(point) | {"chosen": point == chosen} | _figures(point.apply(held_out), classes)
            for point in sorted(points, key=lambda point: (point.rule, point.asked))
        ),
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _figures(prediction: Prediction, classes: np.ndarray) -> dict[str, float]:
    """The share that is called, and how well those are."""
    called, found = prediction.calls != NO_CALL, measure(classes, prediction)
    figures = {"called": called.mean()} | {key: found[key] for key in ("accuracy", "balanced_accuracy")}
    if prediction.probabilities.shape[1] == 2:
        recalls = pd.Series(prediction.calls == classes)[called].groupby(classes[called]).mean()
        figures |= {"specificity": recalls.get(0, np.nan), "sensitivity": recalls.get(1, np.nan)}
    return figures
