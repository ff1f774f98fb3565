"""Each sample's call."""

from collections.abc import Iterator

import numpy as np

from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.model.calls import prediction_rows
from eigenvote.model.scoring import Scores
from eigenvote.report.blocks import Block, Paragraph, Table
from eigenvote.report.run import Run


def predictions_section(run: Run) -> Iterator[Block]:
    subject = run.class_names[1] if len(run.class_names) == 2 else "the called class"
    drivers = " Drivers are the modules that moved the log odds most, for the call (+) or against it (-)."
    drivers += (
        " They move from a start, which favours the classes that were common in training."
        if run.markers
        else " The call is the voters' majority, which can go against their mean probability."
    )
    yield Paragraph(
        f"The calls of {run.model.main}; predictions.tsv has every classifier's. The probability is that of "
        f"{subject}. An unusual sample is unlike anything in training. Filter on “wrong” to list the "
        "mistakes." + drivers * (run.model.network is not None)
    )
    cohorts = [name for name in (*run.tests, CROSS_VALIDATION, TRAIN) if name in run.scores]
    for cohort in cohorts:
        scores = run.scores[cohort]
        for warning in scores.warnings():
            yield Paragraph(f"{cohort}: {warning}", warns=True)
        table = prediction_rows(scores, run.model.main, run.class_names)
        if table["warning"].eq("").all():
            table = table.drop(columns="warning")
        by_class = {f"probability_{name}": f"P({name})" for name in run.class_names}
        table = table.rename(columns=by_class) if len(by_class) > 2 else table.drop(columns=list(by_class))
        table["unusual"] = np.where(table["unusual"], "unusual", "")
        if (known := scores.truth >= 0).any():
            right = scores.predictions[run.model.main].calls == scores.truth
            table.insert(1, "truth", run.labels(cohort))
            table.insert(3, "outcome", np.where(known, np.where(right, "right", "wrong"), ""))
        if len(scores.predictions) > 1:
            table.insert(
                table.columns.get_loc("coverage"), "others_agreeing", _agreeing(scores, run.model.main)
            )
        title = f"Calls on {cohort}" + " (optimistic)" * (cohort == TRAIN)
        others = (
            f"“Others agreeing” counts the other classifiers (of {len(scores.predictions) - 1}) that agree."
        )
        yield Table(title, table, others * (len(scores.predictions) > 1), folded=cohort != cohorts[0])


def _agreeing(scores: Scores, main: str) -> np.ndarray:
    calls = np.array([prediction.calls for prediction in scores.predictions.values()])
    return (calls == scores.predictions[main].calls).sum(axis=0) - 1
