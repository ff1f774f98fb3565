"""The table of calls, which the workflow, `eigenvote predict` and Python all give."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import NO_CALL
from eigenvote.model.scoring import Scores
from eigenvote.platforms.causes import Cause
from eigenvote.settings.schema import NETWORK


def prediction_rows(scores: Scores, name: str, class_names: Sequence[str]) -> pd.DataFrame:
    """One classifier's sample, predicted and probability, then what bears on them."""
    prediction, details = scores.predictions[name], scores.details.reset_index(drop=True)
    calls, causes = prediction.calls, details["withheld"]
    probabilities = np.where((causes == "").to_numpy()[:, None], prediction.probabilities, np.nan)
    likeliest = np.where(calls == NO_CALL, prediction.probabilities.argmax(axis=1), calls)
    shown = likeliest if len(class_names) > 2 else np.ones_like(calls)
    rows = pd.DataFrame({"sample": scores.details.index, "predicted": np.array(class_names)[calls]})
    rows["predicted"] = rows["predicted"].mask(calls == NO_CALL)
    rows["probability"] = probabilities[np.arange(len(shown)), shown]
    rows[[f"probability_{each}" for each in class_names]] = probabilities
    rows["score"] = np.where(scores.ranked, prediction.score, np.nan)
    rows["prior"] = prediction.prior
    rows["withheld"] = causes.mask((calls == NO_CALL) & (causes == ""), Cause.UNSURE.value)
    warnings = np.select(
        [scores.blind[name], details["one_class_batch"], details["training_copy"]],
        ["none of its genes", "reference may be one class", "copy of a training sample"],
        "",
    )
    rows = rows.join(details.filter(["coverage", "unusual", *["drivers"] * (name == NETWORK)]))
    rows.loc[calls == NO_CALL, rows.columns.intersection(["drivers"])] = ""
    return rows.assign(warning=warnings)
