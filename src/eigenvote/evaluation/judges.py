"""How each outcome's predictions are judged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import Prediction
from eigenvote.evaluation import estimate_metrics as estimates
from eigenvote.evaluation.metrics import METRICS, measure
from eigenvote.evaluation.paired import compare_all
from eigenvote.model.scoring import Scores


@dataclass(frozen=True)
class Judge:
    metrics: tuple[str, ...]
    """The columns of repeats.tsv."""
    truth: Callable[[Scores], Any]
    """By sample, in the form that `measure` and `compare` take."""
    measure: Callable[[Any, Any], dict[str, float]]
    """One classifier's row of metrics.tsv."""
    compare: Callable[[Any, dict[str, Any]], list[dict[str, object]]]
    comparisons: tuple[str, ...]
    """The columns of those rows."""
    shown: Callable[[Scores, np.ndarray], dict[str, Any]]
    """The columns of predictions.tsv that hold the truth, given the classes' names."""
    mark: str
    """A column that only this outcome's predictions.tsv has, and that is empty where it is withheld."""
    read_back: Callable[[dict[str, pd.DataFrame]], tuple[Any, dict[str, Any]]]
    """What `compare` takes, from several sets of rows of predictions.tsv for the same samples."""


def _of_estimates(
    measure: Callable[[Any, Any], dict[str, float]],
    *statistics: estimates.Statistic,
    estimate: str,
    mark: str,
    **columns: str,
) -> Judge:
    """`columns` gives the observed column behind each that is shown."""
    names = tuple(each.__name__ for each in statistics)

    def shown(scores: Scores, class_names: np.ndarray) -> dict[str, Any]:
        known = scores.observed.reindex(columns=list(columns.values())).where(
            pd.Series(scores.truth >= 0, scores.observed.index), axis=0
        )
        return dict(zip(columns, known.to_numpy(float).T, strict=True))

    def read_back(tables: dict[str, pd.DataFrame]) -> tuple[pd.DataFrame, dict[str, Estimates]]:
        first = next(iter(tables.values()))
        truth = first[list(columns)].astype(float).rename(columns=columns).assign(cohort=0)
        return truth, {name: Estimates(rows[[estimate]].astype(float)) for name, rows in tables.items()}

    return Judge(
        metrics=names,
        truth=lambda scores: scores.observed,
        measure=measure,
        compare=lambda truth, each: estimates.compare_estimates(truth, each, statistics),
        comparisons=tuple(f"{name}_{column}" for name in names for column in ("difference", "pvalue")),
        shown=shown,
        mark=mark,
        read_back=read_back,
    )


def _read_calls(tables: dict[str, pd.DataFrame]) -> tuple[np.ndarray, dict[str, Prediction]]:
    """No prediction at all, unless every table has the same classes."""
    first = next(iter(tables.values()))
    columns = first.filter(regex="^probability_").columns
    classes = columns.str.removeprefix("probability_")
    return classes.get_indexer(first["truth"]), {
        name: Prediction(rows[columns].to_numpy(), classes.get_indexer(rows["predicted"]))
        for name, rows in tables.items()
        if all(set(each.filter(regex="^probability_")) == set(columns) for each in tables.values())
    }


JUDGES = {
    "classes": Judge(
        metrics=(*METRICS, "brier"),
        truth=lambda scores: scores.truth,
        measure=measure,
        compare=compare_all,
        comparisons=("accuracy_difference", "mcnemar_pvalue", "auc_difference", "delong_pvalue"),
        shown=lambda scores, class_names: {"truth": np.append(class_names, "")[scores.truth]},
        mark="probability",
        read_back=_read_calls,
    ),
    "survival": _of_estimates(
        estimates.measure_risks,
        estimates.concordance,
        estimate="risk",
        mark="risk",
        time="time",
        event="event",
    ),
    "continuous": _of_estimates(
        estimates.measure_numbers,
        estimates.correlation,
        estimates.rmse,
        estimate="predicted",
        mark="predicted_low",
        truth="value",
    ),
}
