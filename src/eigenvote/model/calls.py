"""The table of calls, which the workflow, `eigenvote predict` and Python all give."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.model.scoring import Scores
from eigenvote.platforms.causes import Cause
from eigenvote.settings.schema import NETWORK


def prediction_rows(scores: Scores, name: str, class_names: Sequence[str]) -> pd.DataFrame:
    """One classifier's answer for each sample, then what bears on it. Without any, the eigengenes."""
    details = scores.details.reset_index(drop=True)
    rows = pd.DataFrame({"sample": scores.details.index})
    if not scores.predictions:
        return rows.join([scores.eigengenes.reset_index(drop=True), details["coverage"]])
    if isinstance(prediction := scores.predictions[name], Estimates):
        rows = rows.join([prediction.table, details["withheld"]])
    else:
        rows = rows.join(_calls(scores, prediction, class_names))
    warnings = np.select(
        [scores.blind[name], details["one_class_batch"], details["training_copy"]],
        ["none of its genes", "reference may be one class", "copy of a training sample"],
        "",
    )
    rows = rows.join(details.filter(["coverage", "unusual", *["drivers"] * (name == NETWORK)]))
    rows.loc[rows["withheld"] != "", rows.columns.intersection(["drivers"])] = ""
    return rows.assign(warning=warnings)


def _calls(scores: Scores, prediction: Prediction, class_names: Sequence[str]) -> pd.DataFrame:
    calls, causes = prediction.calls, scores.details["withheld"].reset_index(drop=True)
    probabilities = np.where((causes == "").to_numpy()[:, None], prediction.probabilities, np.nan)
    likeliest = np.where(calls == NO_CALL, prediction.probabilities.argmax(axis=1), calls)
    shown = likeliest if len(class_names) > 2 else np.ones_like(calls)
    rows = pd.DataFrame({"predicted": np.array(class_names)[calls]})
    rows["predicted"] = rows["predicted"].mask(calls == NO_CALL)
    rows["probability"] = probabilities[np.arange(len(shown)), shown]
    rows[[f"probability_{each}" for each in class_names]] = probabilities
    rows["score"] = np.where(scores.ranked, prediction.score, np.nan)
    rows["prior"] = prediction.prior
    rows["withheld"] = causes.mask((calls == NO_CALL) & (causes == ""), Cause.UNSURE.value)
    return rows
