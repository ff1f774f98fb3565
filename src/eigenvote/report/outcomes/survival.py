"""The report of a study of time to an event."""

from collections.abc import Iterator
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.evaluation.survival_tables import survival_calibration, survival_curves
from eigenvote.model.outcomes.survival import Survival
from eigenvote.modules.enrichment import adjust_pvalues
from eigenvote.report.blocks import Block, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import counted, pvalue
from eigenvote.report.outcomes.estimates import Measure, Reporting, judged_rows, with_directions
from eigenvote.report.outcomes.interface import Methods
from eigenvote.report.run import Run
from eigenvote.report.sections.classifiers import marking_training
from eigenvote.report.sections.first_screen import trained_on
from eigenvote.report.statements import SIGNIFICANT, Concern, Stat, figure_of
from eigenvote.settings.schema import TRAIN
from eigenvote.survival.follow_up import FollowUp
from eigenvote.survival.screening import hazard_ratios, score_test
lazy from eigenvote.report.figures import estimates as draw

FEW_EVENTS = 30  # with fewer, concordance is not known to within 0.1
MOST_MODULES = 40  # in the figure
CONCORDANCE = Measure("concordance", "C", chance=0.5)


def _events(row: dict[str, float]) -> str:
    return counted(int(row["events"]), "event")


def _lead(run: Run) -> str:
    return trained_on(run, _events(run.metrics[TRAIN, run.model.main]))


def _stats(row: dict[str, float]) -> list[Stat]:
    chance = row["logrank_pvalue"]
    return [
        figure_of("Concordance", row, "concordance", "{:.3f}"),
        figure_of("Hazard ratio per SD", row, "hazard_ratio", "{:.2f}"),
        Stat("Risk groups", f"p {pvalue(chance)}" if chance == chance else "\N{EN DASH}", _events(row)),
    ]


def _concerns(run: Run) -> Iterator[Concern]:
    rows = {cohort: run.metrics[cohort, run.model.main] for cohort in run.unseen}
    if drifting := _drifting(run):
        yield Concern(
            f"The hazard ratio of the risk changes over time on {listing(drifting)}.",
            "It is then an average over the follow-up, and predicted survival is off at early or late times.",
            "Read the Kaplan-Meier curves, and compare predicted with observed survival.",
        )
    if few := [
        f"{cohort} ({row['events']:.0f})" for cohort, row in rows.items() if row["events"] < FEW_EVENTS
    ]:
        yield Concern(
            f"There are few events in {listing(few)}.",
            "It is the events, not the samples, that pin the figures down.",
            "Quote the ranges.",
        )
    longest = {name: run.scores[name].observed["time"].max() for name in (TRAIN, *run.unseen)}
    ratios = {
        name: max(time, longest[TRAIN]) / max(min(time, longest[TRAIN]), 1e-9)
        for name, time in longest.items()
    }
    if other := [
        f"{name} ({longest[name]:g})"
        for name in run.tests
        if ratios.get(name, 1) > run.study.limits["max_time_ratio"]
    ]:
        yield Concern(
            f"The longest follow-up is {longest[TRAIN]:g} in training, but not so in {listing(other)}.",
            "If its times have another unit, its observed survival cannot be set beside the predicted.",
            "Concordance, hazard ratios and curves do not depend on the unit.",
        )
    if centred := [name for name in run.tests if (own := run.scores[name].adaptation) and own.batch]:
        yield Concern(
            f"Risks in {listing(centred)} are relative to the cohort's own average patient.",
            "Predicted survival takes that patient to fare as the average training patient did.",
            "The order of the risks does not depend on this.",
        )


def _drifting(run: Run) -> list[str]:
    limit = SIGNIFICANT / max(len(run.unseen), 1)
    return [name for name in run.unseen if run.metrics[name, run.model.main]["proportional_pvalue"] < limit]


def _section(run: Run) -> Iterator[Block]:
    rows = judged_rows(run)
    if len(rows):
        tests = {
            name: run.metrics[name, run.model.main]["logrank_pvalue"] for name in rows["cohort"].unique()
        }
        notes = {name: f"log-rank p {pvalue(p)}" if p == p else "no test" for name, p in tests.items()}
        curves = survival_curves(rows)
        yield Figure(
            "kaplan_meier",
            f"Kaplan-Meier curves of the risk groups of {run.model.main}",
            "The groups part at the median risk in training, a cut that was fixed before these patients were "
            "seen. A curve drops at each event, and a tick marks a patient whose follow-up ended without one."
            + " The training samples' curves are optimistic."
            * (TRAIN in tests),
            partial(draw.survival_curves, curves, notes),
            curves,
        )
        yield Table(
            "Predicted and observed survival",
            survival_calibration(rows, cast(Survival, run.model.features.outcome).times),
            "The mean predicted share free of the event, beside the Kaplan-Meier estimate. Time is in the "
            "training cohort's unit. Nothing is observed past a group's last follow-up.",
        )
    yield from _module_hazards(run)


def _module_hazards(run: Run) -> Iterator[Block]:
    parts = {
        name: hazard_ratios(scores.eigengenes[known], FollowUp.of(scores.observed[known]))
        for name in (TRAIN, *run.tests)
        if (known := (scores := run.scores[name]).truth >= 0).any()
    }
    table = pd.concat(parts, names=["cohort", "module"]).dropna(subset="hazard_ratio").reset_index()
    if table.empty:
        return
    table.insert(6, "adjusted_pvalue", table.groupby("cohort")["pvalue"].transform(_adjusted))
    order = parts[TRAIN].nsmallest(MOST_MODULES, "pvalue").sort_values("hazard_ratio", ascending=False).index
    yield Heading("Each module's hazard ratio")
    yield Figure(
        "module_hazards",
        "Hazard ratio for each standard deviation of an eigengene",
        "Each is from a Cox model of that eigengene alone, with its 95% interval; above 1, a higher level "
        "goes with earlier events. Red intervals exclude 1, before any allowance for the number of modules. "
        "Training chose the genes, so its ratios are optimistic: look for the same side in a test cohort."
        + f" The {MOST_MODULES} clearest in training are drawn."
        * (len(parts[TRAIN]) > MOST_MODULES),
        partial(draw.hazard_ratios, marking_training(table), order),
        table,
    )
    yield Heading("Are the hazards proportional?")
    drifts = table[table.groupby("cohort")["proportional_pvalue"].transform(_adjusted) < SIGNIFICANT]
    risks = [
        f"{name} (p {pvalue(chance)})"
        for name in run.unseen or [TRAIN]
        if not np.isnan(chance := run.metrics[name, run.model.main]["proportional_pvalue"])
    ]
    yield Paragraph(
        "A Cox model takes a hazard ratio to be the same early and late in the follow-up. A small p-value in "
        "the test of Schoenfeld's residuals against the rank of time says that it is not. "
        + f"For the risk: {listing(risks, limit=20)}. " * bool(risks)
        + (
            f"These modules' ratios drift: {listing(drifts['module'] + ' in ' + drifts['cohort'])}."
            if len(drifts)
            else "No module's ratio clearly drifts, allowing for their number."
        ),
        warns=bool(_drifting(run)),
    )


def _adjusted(pvalues: pd.Series) -> np.ndarray:
    return adjust_pvalues(pvalues.to_numpy(float))


def _associations(run: Run) -> pd.DataFrame:
    scores = run.scores[TRAIN]
    found = score_test(scores.eigengenes, FollowUp.of(scores.observed))
    return with_directions(found, "higher with earlier events", "higher with later events")


def _methods(run: Run) -> Methods:
    return Methods(
        "The score test of a Cox model (Cox 1972)",
        [
            "A Cox model with Efron's method for ties turned the score into a risk, and the risk groups were "
            "cut at its median in training.",
        ],
        [
            "Risks were judged by their concordance (Harrell et al. 1982) and hazard ratio, and risk "
            "groups by the log-rank test.",
            "Proportional hazards were tested as by Grambsch and Therneau (1994).",
        ],
    )


SURVIVAL = Reporting(
    question="Does {} tell who has the event sooner, among patients it has not seen?",
    note="Concordance (C) is the share of pairs of patients put in the right order: 0.5 for guessing, 1 for "
    "a perfect order. The risk groups' p is the log-rank test's.",
    measures=(CONCORDANCE,),
    columns=("events", "concordance", "hazard_ratio", "logrank_pvalue", "proportional_pvalue"),
    estimates="`risk` is the log of the hazard ratio against the average training patient, and each "
    "`survival_` column the chance of being free of the event at that time.",
    lead=_lead,
    stats=_stats,
    concerns=_concerns,
    methods=_methods,
).report(
    "Survival",
    _section,
    _associations,
    association_test="Cox's score test",
    grouping="event status",
    weighting="ridge regression on the martingale residuals of the follow-up",
)
