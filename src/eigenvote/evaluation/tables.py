"""The tables of a run. docs/outputs.md describes their columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Prediction
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.evaluation.clinical_gain import clinical_gain_table
from eigenvote.evaluation.judges import JUDGES, Judge
from eigenvote.evaluation.metrics import class_intervals, confusion, flatten, measure
from eigenvote.evaluation.network_tables import network_tables, refit_rows
from eigenvote.evaluation.operating_points import operating_points_table
from eigenvote.genes.choice import Training
from eigenvote.model.calls import prediction_rows
from eigenvote.model.fitting import FeatureFit
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores, joined
from eigenvote.modules.eigengenes import module_name
from eigenvote.settings.schema import CROSS_VALIDATION, TRAIN, is_left_out

POOLED = "all tests"  # has a space, so no test cohort can take the name


def judged(cohorts: dict[str, Scores]) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each cohort that has labels, with the truth and the predictions of its labelled, ranked samples."""
    for cohort, scores in cohorts.items():
        known = (scores.truth >= 0) & scores.ranked
        if known.any():
            yield (
                cohort,
                JUDGES[scores.outcome].truth(scores)[known],
                {name: each.take(known) for name, each in scores.predictions.items()},
            )


def metrics_table(cohorts: dict[str, Scores]) -> pd.DataFrame:
    return pd.DataFrame(
        {"classifier": name, "cohort": cohort, **cohort_metrics(scores, name)}
        for cohort, scores in cohorts.items()
        if (scores.truth >= 0).any()
        for name in scores.predictions
    )


def cohort_metrics(scores: Scores, classifier: str) -> dict[str, float]:
    """`n` counts the labelled samples, and `withheld` those of them that got no call."""
    labelled, prediction = scores.truth >= 0, scores.predictions[classifier]
    known = labelled & scores.ranked
    judge, counts = (
        JUDGES[scores.outcome],
        {"n": int(labelled.sum()), "withheld": int((labelled & ~known).sum())},
    )
    row = judge.measure(judge.truth(scores)[known], prediction.take(known))
    return counts | row | counts | {"withheld": counts["withheld"] + row.get("withheld", 0)}


def repeats_table(repeats: Sequence[Scores], judge: Judge) -> pd.DataFrame:
    rows = (
        {"classifier": name, "repeat": number, **cohort_metrics(scores, name)}
        for number, scores in enumerate(repeats, start=1)
        for name in scores.predictions
    )
    return pd.DataFrame(rows, columns=["classifier", "repeat", "n", *judge.metrics])


def _with_spread(metrics: pd.DataFrame, repeats: pd.DataFrame) -> pd.DataFrame:
    """With each metric's mean and deviation over the repeats, if there are several."""
    if repeats["repeat"].nunique() < 2:
        return metrics
    spread = (
        repeats.groupby("classifier")[list(repeats.columns[3:])]
        .agg(["mean", "std"])
        .rename(columns={"std": "sd"})
    )
    spread = spread.set_axis(spread.columns.map("_".join), axis=1).assign(cohort=CROSS_VALIDATION)
    return metrics.merge(spread.reset_index(), how="left", on=["classifier", "cohort"])


def class_metrics_table(cohorts: dict[str, Scores], class_names: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "classifier": name,
            "cohort": cohort,
            "class": class_names[code],
            "n": (truth == code).sum(),
            **flatten(row),
        }
        for cohort, truth, predictions in judged(cohorts)
        for name, prediction in predictions.items()
        for code, row in enumerate(class_intervals(truth, prediction))
    )


def confusion_table(cohorts: dict[str, Scores], class_names: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "classifier": name,
            "cohort": cohort,
            "truth": class_names[row],
            "predicted": class_names[column],
            "n": n,
        }
        for cohort, truth, predictions in judged(cohorts)
        for name, prediction in predictions.items()
        for (row, column), n in np.ndenumerate(confusion(truth, prediction))
    )


def is_test(cohort: str) -> bool:
    """Whether this cohort of the tables is one of the study's `tests`."""
    return cohort not in (TRAIN, CROSS_VALIDATION) and not is_left_out(cohort)


def with_pooled_tests(cohorts: dict[str, Scores]) -> dict[str, Scores]:
    """The cohorts that were not learned from and, where there are several test cohorts, their union."""
    unseen = {name: scores for name, scores in cohorts.items() if name != TRAIN}
    tests = [scores.calls_only() for name, scores in unseen.items() if is_test(name)]
    return unseen | ({POOLED: joined(tests)} if len(tests) > 1 else {})


def comparisons_table(cohorts: dict[str, Scores]) -> pd.DataFrame:
    judge = JUDGES[next(iter(cohorts.values())).outcome]
    rows = [
        {"cohort": cohort, **row}
        for cohort, truth, predictions in judged(with_pooled_tests(cohorts))
        for row in judge.compare(truth, predictions)
    ]
    return pd.DataFrame(rows, columns=["classifier", "other", "cohort", *judge.comparisons])


def predictions_table(cohorts: dict[str, Scores], class_names: Sequence[str]) -> pd.DataFrame:
    truths = {name: JUDGES[each.outcome].shown(each, np.array(class_names)) for name, each in cohorts.items()}
    table = pd.concat(
        prediction_rows(scores, name, class_names).assign(classifier=name, cohort=cohort, **truths[cohort])
        for cohort, scores in cohorts.items()
        for name in scores.predictions
    )
    first = ["classifier", "cohort", "sample", *next(iter(truths.values()))]
    return table[[*first, *table.columns.drop(first)]]


def voters_table(model: Model, fitted: FeatureFit, training: Scores) -> pd.DataFrame:
    """The paper's Table 1. Genes, modules and levels saw every label, so even `validation` is optimistic."""
    rows = [
        {"voter": number, "partition": partition, **_voter_figures(training.truth, prediction, samples)}
        | {"parents": ",".join(voter.parents), "estimate": "optimistic"}
        for number, (voter, prediction) in enumerate(
            zip(model.network.voters if model.network else (), training.voters, strict=True), start=1
        )
        for partition, samples in (("training", ~voter.held_out), ("validation", voter.held_out))
        if samples.any()
    ]
    if isinstance(model.network, ModuleNetwork):
        rows = refit_rows(model.network, fitted)
    return pd.DataFrame(
        rows, columns=["voter", "partition", "accuracy", "precision", "recall", "parents", "estimate"]
    )


def voters_on_tests_table(cohorts: dict[str, Scores]) -> pd.DataFrame:
    """The paper's Table 2: each voter alone on each test cohort."""
    rows = [
        {"voter": number, "cohort": cohort, **_voter_figures(scores.truth, prediction, scores.truth >= 0)}
        for cohort, scores in cohorts.items()
        if cohort != TRAIN and (scores.truth >= 0).any()
        for number, prediction in enumerate(scores.voters, start=1)
    ]
    return pd.DataFrame(rows, columns=["voter", "cohort", "accuracy", "precision", "recall"])


def modules_table(model: Model, training: Training, labels: pd.Series | None) -> pd.DataFrame:
    if labels is None:
        return pd.DataFrame(columns=["gene", "probe", "module", "kme"])
    table = training.genes.loc[labels.index].rename_axis("gene").assign(module=labels)
    kme = model.features.eigengenes.members.set_index(["module", "gene"])["kme"]
    table["kme"] = kme.reindex(pd.MultiIndex.from_arrays([labels.map(module_name), table.index])).to_numpy()
    return table.reset_index()[["gene", "probe", "module", "kme", "statistic", "pvalue"]]


def signature_table(model: Model) -> pd.DataFrame:
    rows = [(name, gene) for name, classifier in model.classifiers.items() for gene in classifier.signature]
    return pd.DataFrame(rows, columns=["classifier", "gene"])


def eigengenes_table(cohorts: dict[str, Scores]) -> pd.DataFrame:
    frames = {name: scores.eigengenes for name, scores in cohorts.items() if len(scores.coverage)}
    return pd.concat(frames, names=["cohort", "sample"]).reset_index()


def coverage_table(cohorts: dict[str, Scores]) -> pd.DataFrame:
    shares = {name: scores.coverage for name, scores in cohorts.items() if len(scores.coverage)}
    return pd.concat(shares, names=["cohort", "module"]).rename("coverage").reset_index()


def run_tables(
    model: Model,
    training: Training,
    fitted: FeatureFit,
    cohorts: dict[str, Scores],
    repeats: Sequence[Scores] = (),
) -> dict[str, pd.DataFrame]:
    """Every table by its file's name.

    `cohorts` holds `train`, any `cross_validation`, and the tests; `repeats` each repeat of the outer folds.
    """
    tables = {
        "modules": modules_table(model, training, fitted.labels),
        "eigengenes": eigengenes_table(cohorts),
        "eigengene_weights": model.features.eigengenes.members,
        "coverage": coverage_table(cohorts),
    } | network_tables(model, fitted, cohorts)
    if not model.classifiers:
        return tables | {"metrics": pd.DataFrame(columns=["classifier", "cohort"])}
    outcome = model.features.outcome
    by_repeat = repeats_table(repeats, JUDGES[outcome.name])
    tables |= {
        "metrics": _with_spread(metrics_table(cohorts), by_repeat),
        "repeats": by_repeat,
        "comparisons": comparisons_table(cohorts),
        "predictions": predictions_table(cohorts, outcome.class_names),
        "signature": signature_table(model),
    }
    if fields := [field.name for field in model.clinical_fields]:
        tables["clinical_gain"] = clinical_gain_table(
            fields, cohorts, tables["metrics"], tables["comparisons"]
        )
    return tables | _class_tables(model, fitted, cohorts) if outcome.has_classes else tables


def _class_tables(model: Model, fitted: FeatureFit, cohorts: dict[str, Scores]) -> dict[str, pd.DataFrame]:
    class_names = model.features.class_names
    return {
        "class_metrics": class_metrics_table(cohorts, class_names),
        "confusion": confusion_table(cohorts, class_names),
        "voters": voters_table(model, fitted, cohorts[TRAIN]),
        "operating_points": operating_points_table(model, fitted),
        "voters_on_tests": voters_on_tests_table(cohorts),
    }


def only_classifiers(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Without the rows of other classifiers: the baseline is always fitted, for the report."""
    return table[table.filter(["classifier", "other"]).isin(names).all(axis=1)]


def _voter_figures(truth: np.ndarray, prediction: Prediction, samples: np.ndarray) -> dict[str, float]:
    return measure(truth[samples], prediction.take(samples))
