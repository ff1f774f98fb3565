"""The top of a sample's page: its result, and how far such results held in validation."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from eigenvote.errors import listing
from eigenvote.model.guide import EstimateRecord, TrackRecord
from eigenvote.model.model import Model
from eigenvote.model.outcomes.survival import Survival
from eigenvote.platforms.causes import Cause
from eigenvote.report.patient import standing
from eigenvote.report.statements import prior_sentence
from eigenvote.settings.schema import NETWORK, WITH_CLINICAL

NO_RECORD = (
    "This model file does not record how often it was right. A study with outer folds writes one that does."
)
SURVIVAL = "survival_"


@dataclass(frozen=True)
class Result:
    headline: str
    statements: list[str]
    figures: dict[str, str] = field(default_factory=dict)
    histograms: standing.Histograms | None = None


def result(model: Model, row: dict[str, Any], cause: Cause | None) -> Result:
    """From the sample's row of the table of calls."""
    if cause not in (None, Cause.UNSURE):
        score = (
            {"Score, for its order only": f"{row['score']:+.2f}"}
            if np.isfinite(row.get("score", np.nan))
            else {}
        )
        return Result(f"No call: {cause}", [Cause(cause).advice], score)
    found = _call(model, row, cause) if model.features.outcome.has_classes else _estimate(model, row)
    return replace(found, statements=[*found.statements, *_with_fields(model, row)])


def _with_fields(model: Model, row: dict[str, Any]) -> list[str]:
    own = {name.removesuffix(f"_{WITH_CLINICAL}"): row[name] for name in row if name.endswith(WITH_CLINICAL)}
    if not own:
        return []
    names = model.features.class_names
    if isinstance(model.features.outcome, Survival):
        answer = f"{own['risk_group']} risk, at {np.exp(own['risk']):.2f} times the average hazard"
    elif model.features.outcome.has_classes:
        subject = names[1] if len(names) == 2 else own["predicted"]
        answer = f"{own['predicted']} (probability of {subject}: {_chance(own['probability'])})"
    else:
        answer = f"{own['predicted']:.4g}"
    fields = listing(each.name for each in model.clinical_fields)
    missing = f" Missing for this sample: {row['missing_fields']}." * bool(row["missing_fields"])
    return [f"All this is by expression alone. With {fields} too, the result is {answer}.{missing}"]


def _call(model: Model, row: dict[str, Any], cause: Cause | None) -> Result:
    names, guide = model.features.class_names, model.guide
    chances = np.array([row[f"probability_{name}"] for name in names])
    code = int(chances.argmax()) if cause else names.index(row["predicted"])
    likeliest = dict.fromkeys([code, *np.argsort(-chances, kind="stable")[:3].tolist()])
    statements, drawn = [NO_RECORD], None
    if guide and isinstance(record := guide.records.get(model.main), TrackRecord):
        shown = 1 if len(names) == 2 else code
        drawn = standing.class_histograms(record, names, shown, chances[shown])
        statements = standing.track_record(guide, record, names, code, chances)
    statements = [cause.advice] if cause else statements
    if model.operating_point and model.main == NETWORK:
        statements.append(model.operating_point.describe(names))
    if row["prior"]:
        statements.append(prior_sentence(row["prior"]))
    figures = {f"Probability of {names[each]}": _chance(chances[each]) for each in likeliest}
    return Result(f"No call: {cause}" if cause else names[code], statements, figures, drawn)


def _estimate(model: Model, row: dict[str, Any]) -> Result:
    if isinstance(model.features.outcome, Survival):
        headline, value, title = f"{row['risk_group']} risk", row["risk"], "Risk (log hazard ratio)"
        figures = {"Hazard, against the average": f"{np.exp(value):.2f}\N{MULTIPLICATION SIGN}"} | {
            f"Survival at {name.removeprefix(SURVIVAL)}": _chance(row[name])
            for name in row
            if name.startswith(SURVIVAL)
        }
        notes = [
            "Survival is that of like patients in training, whose care may differ, in their unit of time."
        ]
    else:
        headline, value, title, notes = f"{row['predicted']:.4g}", row["predicted"], "Estimate", []
        figures = {"95% prediction interval": f"{row['predicted_low']:.3g} to {row['predicted_high']:.3g}"}
    if model.guide and isinstance(record := model.guide.records.get(model.main), EstimateRecord):
        drawn = standing.estimate_histograms(record, model.features.class_names, title, value)
        return Result(headline, [standing.estimate_record(model.guide, record), *notes], figures, drawn)
    return Result(headline, [NO_RECORD, *notes], figures)


def _chance(probability: float) -> str:
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"
