"""A call beside the model's track record: how often such calls were right, and where the classes lay."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eigenvote.evaluation.metrics import wilson
from eigenvote.model.guide import BANDS, EstimateRecord, Guide, TrackRecord, band, position
from eigenvote.report.figures.palette import colour, short

TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "50%": 0.5, "90%": 0.9, "99%": 0.99, "99.9%": 0.999}


@dataclass(frozen=True)
class Histograms:
    """Places run from 0 to 1."""

    title: str
    rows: list[tuple[str, str, list[float]]]
    """By true class: its label, its colour, and each bin's height from 0 to 1."""
    ticks: dict[str, float]
    sample: float


def track_record(
    guide: Guide, record: TrackRecord, names: Sequence[str], call: int, chances: np.ndarray
) -> list[str]:
    step, two = int(band(chances[None], np.array([call]))[0]), len(names) == 2
    edges = [f"{odds / (1 + odds):.0%}" if two else f"{odds:g}:1" for odds in BANDS]
    spans = [
        f"under {edges[0]}",
        *(f"from {low} to {high}" for low, high in pairwise(edges)),
        f"of {edges[-1]} or more",
    ]
    made, right = record.calls[:, call, step].sum(), record.calls[call, call, step]
    such = f"calls of {names[call]} with " + (
        f"a probability {spans[step]}" if two else f"odds {spans[step]} against the next class"
    )
    if not made:
        return [f"In {guide.validation} there were no {such}, so it is not known how often they are right."]
    _, low, high = wilson(right / made, made)
    return [
        f"In {guide.validation}, {right} of {made} {such} were right: {right / made:.0%} (95% interval "
        f"{low:.0%} to {high:.0%}).",
        f"There, {record.calls[call].sum() / record.calls.sum():.0%} of the samples were {names[call]}. "
        "Expect more mistakes where it is rarer, and on a platform that was not tested.",
    ]


def estimate_record(guide: Guide, record: EstimateRecord) -> str:
    own = record.figures
    if "concordance" in own:
        return (
            f"In {guide.validation}, the patient with the higher risk had the event first in "
            f"{own['concordance']:.0%} of pairs (95% interval {own['concordance_low']:.0%} to "
            f"{own['concordance_high']:.0%}; chance is 50%)."
        )
    return (
        f"In {guide.validation}, estimates missed the truth by {own['rmse']:.3g} (root mean square), and "
        f"correlated with it at {own['correlation']:.2f}."
    )


def class_histograms(record: TrackRecord, names: Sequence[str], shown: int, probability: float) -> Histograms:
    ticks = {label: float(position(np.array(chance))) for label, chance in TICKS.items()}
    place = float(position(np.array(probability)))
    return Histograms(
        f"Probability of {short(names[shown])}", _rows(names, record.places[:, shown]), ticks, place
    )


def estimate_histograms(
    record: EstimateRecord, names: Sequence[str], title: str, estimate: float
) -> Histograms:
    ticks = {f"{np.interp(place, (0, 1), record.span):.3g}": place for place in (1 / 6, 1 / 3, 2 / 3, 5 / 6)}
    return Histograms(
        title, _rows(names, record.places), ticks, float(np.interp(estimate, record.span, (0, 1)))
    )


def _rows(names: Sequence[str], counts: np.ndarray) -> list[tuple[str, str, list[float]]]:
    return [
        (f"{short(name, 20)} ({row.sum()})", colour(code), (row / max(row.max(), 1)).round(3).tolist())
        for code, (name, row) in enumerate(zip(names, counts, strict=True))
    ]
