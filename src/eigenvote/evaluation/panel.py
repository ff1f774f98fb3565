"""How well a panel does at each size."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from eigenvote.errors import InputError
from eigenvote.evaluation.study_scores import with_held_out
from eigenvote.evaluation.tables import metrics_table
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.model.splits import Split


@dataclass(frozen=True)
class Panels:
    """Those of one split, by size. Size 0 stands for all kept genes."""

    models: dict[int, Model]
    scores: dict[int, dict[str, Scores]]


def score_panels(
    panels: Iterable[tuple[int, Model]], scorers: dict[str, Callable[[Model], Scores]]
) -> Panels:
    """Without the cohorts that have none of a panel's genes, or too few samples for its reference batch."""
    found = Panels(dict(panels), {})
    for size, model in found.models.items():
        found.scores[size] = {}
        for cohort, score in scorers.items():
            with suppress(InputError):
                found.scores[size][cohort] = score(model)
    return found


def sizes_table(splits: Sequence[Split], panels: Sequence[Panels]) -> pd.DataFrame:
    """The metrics of each panel size that is below the full model's, and of that model."""
    whole, kept = panels[0], len(panels[0].models[0].features.projection.genes)
    tables = []
    for size, tests in whole.scores.items():
        parts = [
            (split, own.scores[size].get(split.scored_as))
            for split, own in zip(splits[1:], panels[1:], strict=True)
        ]
        # Some of the folds would flatter the panel.
        partial = {split.scored_as for split, scores in parts if scores is None}
        held_out = [(split, scores) for split, scores in parts if scores and split.scored_as not in partial]
        if size < kept and len(table := metrics_table(with_held_out(held_out) | tests)):
            table.insert(0, "genes", size or kept)
            tables.append(table)
    return pd.concat(tables or [pd.DataFrame(columns=["genes"])]).drop(columns="classifier", errors="ignore")
