"""The table of calls, which the workflow, `eigenvote predict` and Python all give."""

from collections.abc import Sequence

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
    if name in CLINICAL:
        rows["missing_fields"] = details["missing_fields"].map(", ".join)
    return rows.assign(warning=warnings)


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
