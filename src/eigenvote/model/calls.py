"""The table of calls, which the workflow, `eigenvote predict` and Python all give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import NO_CALL, Prediction
from eigenvote.cohorts.clinical_fields import field_text
from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError, listing
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.platforms.causes import Cause
from eigenvote.settings.schema import CLINICAL, NETWORK, WITH_CLINICAL


def prediction_rows(scores: Scores, name: str, class_names: Sequence[str]) -> pd.DataFrame:
    """One classifier's answer for each sample, then what bears on it. Without any, the eigengenes."""
    details = scores.details
    if not scores.predictions:
        return scores.eigengenes.assign(coverage=details["coverage"].to_numpy()).reset_index(names="sample")
    # As arrays, because a study asks for scores of these tables, and pandas is slow to join columns.
    rows: dict[str, Any] = {"sample": details.index}
    if isinstance(prediction := scores.predictions[name], Estimates):
        rows |= {key: column.array for key, column in prediction.table.items()}
        rows["withheld"] = details["withheld"].to_numpy()
    else:
        rows |= _calls(scores, prediction, class_names)
    rows |= {key: details[key].to_numpy() for key in ("coverage", "unusual")}
    if name == NETWORK and "drivers" in details:
        rows["drivers"] = np.where(rows["withheld"] == "", details["drivers"], "")
    if name in CLINICAL:
        rows["missing_fields"] = details["missing_fields"].map(", ".join).array
    rows["warning"] = np.select(
        [scores.blind[name], *details[["one_class_batch", "training_copy", "unseen_batch"]].T.values],
        [
            "none of its genes",
            "reference may be one class",
            "copy of a training sample",
            "batch not in training",
        ],
        "",
    )
    return pd.DataFrame(rows)


def new_sample_rows(model: Model, cohort: Cohort, scores: Scores) -> tuple[pd.DataFrame, list[str]]:
    """The main classifier's rows and any warnings. Given their fields, `with_clinical` answers beside it."""
    fields, class_names = model.clinical_fields, model.features.class_names
    rows, warnings = prediction_rows(scores, model.main, class_names), scores.warnings()
    if not any(field_text(cohort.samples, field.name).count() for field in fields):
        if model.main in CLINICAL:
            raise InputError(
                f"{model.main} reads {listing(field.name for field in fields)}, and these samples have none "
                "of those fields. Give their sample sheet as --samples FILE or, in Python, as `samples`."
            )
        return rows, warnings
    for field in fields:
        if len(unknown := field.unknown(cohort.samples).dropna()):
            warnings.append(field.unknown_sentence(unknown))
    if model.main == NETWORK:
        both = prediction_rows(scores, WITH_CLINICAL, class_names)
        rows = rows.join([both.iloc[:, 1:3].add_suffix(f"_{WITH_CLINICAL}"), both["missing_fields"]])
    return rows, warnings


def _calls(scores: Scores, prediction: Prediction, class_names: Sequence[str]) -> dict[str, Any]:
    calls, causes = prediction.calls, scores.details["withheld"].to_numpy()
    probabilities = np.where((causes == "")[:, None], prediction.probabilities, np.nan)
    likeliest = np.where(calls == NO_CALL, prediction.probabilities.argmax(axis=1), calls)
    shown = likeliest if len(class_names) > 2 else np.ones_like(calls)
    return {
        "predicted": pd.array(class_names, dtype="str").take(calls, allow_fill=True),
        "probability": probabilities[np.arange(len(shown)), shown],
        **{f"probability_{each}": column for each, column in zip(class_names, probabilities.T, strict=True)},
        "score": np.where(scores.ranked, prediction.score, np.nan),
        "prior": prediction.prior,
        "withheld": np.where((calls == NO_CALL) & (causes == ""), Cause.UNSURE.value, causes),
    }
