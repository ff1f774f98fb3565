"""The table of calls, which the workflow, `eigenvote predict` and Python all give."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.model.scoring import Scores
from eigenvote.settings.schema import NETWORK


def prediction_rows(scores: Scores, name: str, class_names: Sequence[str]) -> pd.DataFrame:
    """One classifier's sample, predicted and probability, then what bears on them."""
    prediction, details = scores.predictions[name], scores.details.reset_index(drop=True)
    shown = prediction.calls if len(class_names) > 2 else np.ones_like(prediction.calls)
    rows = pd.DataFrame(
        {"sample": scores.details.index, "predicted": np.array(class_names)[prediction.calls]}
    )
    rows["probability"] = prediction.probabilities[np.arange(len(shown)), shown]
    rows[[f"probability_{each}" for each in class_names]] = prediction.probabilities
    warnings = np.select(
        [scores.blind[name], details["one_class_batch"], details["training_copy"]],
        ["none of its genes", "reference may be one class", "copy of a training sample"],
        "",
    )
    return rows.join(details.filter(["coverage", "unusual", *["drivers"] * (name == NETWORK)])).assign(
        warning=warnings
    )
