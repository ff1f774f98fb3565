"""What the reports of survival and of a number have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.report.blocks import Block, Figure, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.figures import performance as draw
from eigenvote.report.outcomes.interface import Methods, OutcomeReport, Section
from eigenvote.report.run import Run
from eigenvote.report.sections.classifiers import how_judged, panel, unseen_first
from eigenvote.report.sections.methods import comparator_sentences
from eigenvote.report.sections.networks import network_sentences, networks_section
from eigenvote.report.statements import (
    SIGNIFICANT,
    Answer,
    Concern,
    Gap,
    Stat,
    Summary,
    Verdict,
    beyond_chance,
    figure_of,
    lead_stat,
)
from eigenvote.settings.schema import BASELINE, CROSS_VALIDATION, NETWORK, TRAIN


@dataclass(frozen=True)
class Measure:
    """A column of metrics.tsv that comparisons.tsv tests."""

    name: str
    symbol: str
    chance: float = np.nan
    better: int = 1
    """The sign of an improvement."""


@dataclass(frozen=True)
class Reporting:
    question: str
    """With {} for the classifier."""
    note: str
    measures: tuple[Measure, ...]
    """The first decides the verdict."""
    columns: tuple[str, ...]
    """Those of metrics.tsv to show. The first two that have an interval are drawn."""
    estimates: str
    """How to read predictions.tsv."""
    lead: Callable[[Run], str]
    stats: Callable[[dict[str, float]], list[Stat]]
    concerns: Callable[[Run], Iterable[Concern]]
    methods: Callable[[Run], Methods]

    def report(
        self, title: str, section: Section, associations: Callable[[Run], pd.DataFrame], **words: str
    ) -> OutcomeReport:
        sections = {
            "Networks": networks_section,
            "Classifiers": self._metrics,
            "Predictions": self._predictions,
        }
        return OutcomeReport(
            summary=self._summary,
            concerns=self._concerns,
            methods=self._methods,
            sections={title: section, **sections},
            associations=associations,
            measure=self.measures[0].name,
            **words,
        )

    def _summary(self, run: Run) -> Summary:
        baseline = " The baseline, gene_score, is a plain sum of the 50 best genes."
        baseline *= BASELINE in run.model.classifiers
        return Summary(
            self.lead(run),
            self.question.format("the Bayesian network" if run.model.main == NETWORK else run.model.main),
            [self._verdict(run, cohort) for cohort in run.unseen],
            f"Ranges are 95% confidence intervals. {self.note}{baseline}",
        )

    def _verdict(self, run: Run, cohort: str) -> Verdict:
        own, measure = run.metrics[cohort, run.model.main], self.measures[0]
        if np.isnan(low := own[f"{measure.name}_low"]):
            answer, reason = Answer.CANNOT_TELL, "Too few could be judged."
        elif low <= measure.chance:
            answer, reason = Answer.NOT_SHOWN, "It is not clearly better than guessing."
        else:
            answer, reason = Answer.YES, "It clearly beats chance."
        stats = self.stats(own)
        if run.model.main != BASELINE and (baseline := run.metrics.get((cohort, BASELINE))):
            figure = figure_of("", baseline, measure.name, measure.symbol + " {:.3f}").value
            stats += [Stat("Baseline", figure, baseline=True), lead_stat(self.gaps(run, cohort, BASELINE))]
        withheld = f", {own['withheld']:,.0f} without a prediction" * bool(own["withheld"])
        return Verdict(cohort, answer, f"{counted(int(own['n']), 'sample')}{withheld}. {reason}", stats)

    def gaps(self, run: Run, cohort: str, other: str) -> list[Gap]:
        row = run.comparisons.get((cohort, run.model.main, other))
        return [
            Gap(f"{each.symbol} {gap:+.3f}", each.better * gap, row[f"{each.name}_pvalue"])
            for each in self.measures
            if row is not None and not np.isnan(gap := row[f"{each.name}_difference"])
        ]

    def _concerns(self, run: Run) -> Iterator[Concern]:
        if failed := [each.cohort for each in run.summary.verdicts if each.answer is Answer.NOT_SHOWN]:
            yield Concern(
                f"On {listing(failed)}, the ranking is not clearly better than guessing.",
                "There is no signal that carries over, or too little data to show it.",
                "Do not rely on the predictions there. Check the outcome's fields, or add samples.",
            )
        if losses := [
            f"{cohort} ({gap})"
            for cohort in run.unseen
            for gap in beyond_chance(self.gaps(run, cohort, BASELINE))
            if gap.gain < 0
        ]:
            yield Concern(
                f"The plain gene score does clearly better on {listing(losses, limit=4)}.",
                f"There, {run.model.main} loses something that a simple sum keeps.",
                "Compare the two under Classifiers before you choose one.",
            )
        yield from self.concerns(run)

    def _methods(self, run: Run) -> Methods:
        own = self.methods(run)
        paired = ["Classifiers were compared by paired z tests, from each sample's influence on a figure."]
        return replace(
            own,
            fitting=[*network_sentences(run), *own.fitting, *comparator_sentences(run)],
            evaluation=[*own.evaluation, *paired * bool(len(run.tables["comparisons"]))],
        )

    def _metrics(self, run: Run) -> Iterator[Block]:
        metrics, main = run.tables["metrics"], run.model.main
        bounded = [name + end for name in self.columns for end in ("", "_low", "_high")]
        table = unseen_first(run, metrics).filter(["cohort", "classifier", "n", *bounded])
        drawn = [name for name in self.columns if f"{name}_low" in table][:2]
        yield Paragraph(how_judged(run))
        yield Figure(
            "performance",
            "Every classifier on every cohort",
            f"Lines are 95% confidence intervals, and diamonds mark {main}. Overlapping intervals may still "
            "differ: see the paired tests.",
            partial(
                draw.intervals, table[table["cohort"].isin(run.unseen)] if run.unseen else table, main, drawn
            ),
            metrics,
            open_table=True,
            shown=table,
        )
        if len(pairs := run.tables["comparisons"].loc[lambda rows: rows["classifier"] == main]):
            yield Table(
                f"{main} against each other classifier",
                pairs,
                f"Each difference is the figure of {main} less the other's, on the same samples. The "
                "p-values are not adjusted.",
                file="comparisons.tsv",
                shown=pairs[["cohort", *pairs.columns.drop(["cohort", "classifier"])]],
            )
        yield from panel(run, drawn)

    def _predictions(self, run: Run) -> Iterator[Block]:
        yield Paragraph(
            f"Those of {run.model.main}; predictions.tsv has every classifier's. {self.estimates}"
        )
        table = run.tables["predictions"].reset_index(drop=True)
        by_cohort = dict(iter(table[table["classifier"] == run.model.main].groupby("cohort")))
        order = (*run.tests, *run.left_out, CROSS_VALIDATION, TRAIN)
        for number, cohort in enumerate(name for name in order if name in by_cohort):
            yield from (Paragraph(f"{cohort}: {each}", warns=True) for each in run.scores[cohort].warnings())
            shown = by_cohort[cohort].drop(columns=["classifier", "cohort"])
            shown["unusual"] = np.where(shown["unusual"], "unusual", "")
            shown = shown if run.has_signal else shown.drop(columns="drivers", errors="ignore")
            yield Table(
                f"Predictions for {cohort}" + " (optimistic)" * (cohort == TRAIN),
                by_cohort[cohort],
                folded=number > 0,
                file="predictions.tsv",
                shown=shown.loc[:, (shown.notna() & shown.ne("")).any()],
            )


def with_directions(tests: pd.DataFrame, rising: str, falling: str) -> pd.DataFrame:
    """Words for the sign of each `statistic`. A module can help the others without following the outcome."""
    words = np.where(tests["statistic"] > 0, rising, falling)
    return tests.assign(
        direction=np.where(tests["pvalue"] < SIGNIFICANT, words, "not clearly related on its own")
    )


def judged_rows(run: Run) -> pd.DataFrame:
    """The main classifier's judged rows of predictions.tsv: of the unseen cohorts, or else of training."""
    table = run.tables["predictions"]
    own = table[table["classifier"] == run.model.main]
    return pd.concat(
        own[own["cohort"] == name][(run.scores[name].truth >= 0) & run.scores[name].ranked]
        for name in run.unseen or [TRAIN]
    )
