"""The report of a study that calls classes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.evaluation.traits import welch_pvalues
from eigenvote.report.cells import counted, percent
from eigenvote.report.outcomes.interface import Methods, OutcomeReport
from eigenvote.report.run import Run
from eigenvote.report.sections.classifiers import classifiers_section
from eigenvote.report.sections.first_screen import trained_on
from eigenvote.report.sections.methods import comparator_sentences
from eigenvote.report.sections.networks import network_sentences, networks_section
from eigenvote.report.sections.predictions import predictions_section
from eigenvote.report.sections.voters import parentless
from eigenvote.report.statements import (
    Answer,
    Concern,
    Gap,
    Stat,
    Summary,
    Verdict,
    beyond_chance,
    figure_of,
    lead_in_words,
    lead_stat,
    prior_sentence,
)
from eigenvote.settings.schema import BASELINE, NETWORK, TRAIN

WIDE_INTERVAL = 0.2  # of accuracy
LOW_RECALL = 0.6
RIDGE = "markers"
NONE = "\N{EN DASH}"


def summary(run: Run) -> Summary:
    main = run.model.main
    positive = f" The positive class is {run.class_names[1]}." if len(run.class_names) == 2 else ""
    notes = [
        "Ranges are 95% confidence intervals. AUC is 0.5 for guessing and 1 for a perfect ranking. Balanced "
        "accuracy counts each class alike."
    ]
    if BASELINE in run.model.classifiers:
        notes.append("The baseline, gene_score, is a plain sum of the 50 best genes.")
    if prior := run.scores[TRAIN].predictions[main].prior:
        notes.append(prior_sentence(prior))
    return Summary(
        trained_on(run) + positive,
        f"Does {'the Bayesian network' if main == NETWORK else main} work on samples it has not seen?",
        [_verdict(run, cohort) for cohort in run.unseen],
        " ".join(notes),
        _answers(run),
    )


def _answers(run: Run) -> dict[str, str]:
    answers, main = {}, run.model.main
    if main == NETWORK and RIDGE in run.model.classifiers and run.unseen:
        leads = {cohort: gaps(run, cohort, main, RIDGE) for cohort in run.unseen}
        answers["Does it beat ridge regression on the genes (markers)?"] = lead_in_words(leads)
    if point := run.model.operating_point:
        answers["When is a sample called?"] = point.describe(run.class_names)
    repeats = run.tables["repeats"]
    if len(areas := repeats["auc"][repeats["classifier"] == main]) > 1:
        answers["Do other folds give the same?"] = (
            f"Over {len(areas)} repeats, their AUC runs from {areas.min():.3f} to {areas.max():.3f}."
        )
    return answers


def judge(figures: dict[str, float], classes: int) -> tuple[Answer, str]:
    """From the lower confidence bounds in a row of metrics, of a cohort that has so many classes."""
    if classes < 2:
        return Answer.CANNOT_TELL, "All are of one class."
    if np.isnan(figures["auc"]):
        return Answer.CANNOT_TELL, "Too few could be judged."
    if figures["auc_low"] <= 0.5:
        return Answer.NOT_SHOWN, "It is not clearly better than guessing."
    if not figures["balanced_accuracy_low"] > 1 / classes:
        return Answer.IN_PART, "It ranks them better than chance, but does not clearly call them so."
    return Answer.YES, "It clearly beats chance."


def _verdict(run: Run, cohort: str) -> Verdict:
    own, codes = run.metrics[cohort, run.model.main], run.codes(cohort)
    answer, reason = judge(own, len(set(codes[codes >= 0])))
    stats = [
        figure_of("AUC", own, "auc", "{:.3f}"),
        figure_of("Balanced accuracy", own, "balanced_accuracy", "{:.1%}"),
        figure_of("Accuracy", own, "accuracy", "{:.1%}"),
        Stat("Commonest class", _share(own["majority_rate"]), "accuracy", baseline=True),
    ]
    if run.model.main != BASELINE and (baseline := run.metrics.get((cohort, BASELINE))):
        area = figure_of("", baseline, "auc", "AUC {:.3f}").value
        stats.append(Stat("Baseline", area, f"accuracy {_share(baseline['accuracy'])}", baseline=True))
        stats.append(lead_stat(gaps(run, cohort, run.model.main, BASELINE)))
    withheld = f", {own['withheld']:,.0f} without a call" * bool(own["withheld"])
    return Verdict(cohort, answer, f"{counted(int(own['n']), 'sample')}{withheld}. {reason}", stats)


def _share(share: float) -> str:
    return NONE if np.isnan(share) else percent(share)


def gaps(run: Run, cohort: str, classifier: str, other: str) -> list[Gap]:
    """DeLong's test of the AUCs, and McNemar's of the calls where both assume the same class frequencies.

    Otherwise plain accuracy would mostly show which of the two priors suits the cohort.
    """
    if (row := run.comparisons.get((cohort, classifier, other))) is None:
        return []
    area, calls = row["auc_difference"], row["accuracy_difference"]
    priors = {run.scores[cohort].predictions[name].prior for name in (classifier, other)}
    comparable = [Gap(f"accuracy {calls:+.1%}", calls, row["mcnemar_pvalue"])] if len(priors) == 1 else []
    return [Gap(f"AUC {area:+.3f}", area, row["delong_pvalue"]), *comparable]


def concerns(run: Run) -> Iterator[Concern]:
    answers = {each.cohort: each.answer for each in run.summary.verdicts}
    if failed := [cohort for cohort, answer in answers.items() if answer is Answer.NOT_SHOWN]:
        yield Concern(
            f"On {listing(failed)}, the ranking is not clearly better than guessing.",
            "There is no signal that carries over, or too few samples to show it.",
            "Do not rely on the calls there. Check the labels, or add samples.",
        )
    yield from _missed_classes(run, [cohort for cohort in answers if cohort not in failed])
    if losses := [
        f"{cohort} ({'; '.join(map(str, behind))})"
        for cohort in run.unseen
        if (
            behind := [
                gap for gap in beyond_chance(gaps(run, cohort, run.model.main, BASELINE)) if gap.gain < 0
            ]
        )
    ]:
        yield Concern(
            f"The plain gene score does clearly better on {listing(losses, limit=4)}.",
            f"There, {run.model.main} loses something that a simple sum keeps.",
            "Compare the others under Classifiers before you choose one.",
        )
    yield from parentless(run)
    if alike := [cohort for cohort in run.unseen if len(set(run.codes(cohort)) - {-1}) < 2]:
        yield Concern(
            f"All samples of {listing(alike)} are of one class.",
            "That cannot show that the classes are told apart.",
            "Read only its accuracy, as that class's recall.",
        )
    if ranges := [
        f"from {own['accuracy_low']:.0%} to {own['accuracy_high']:.0%} on {cohort}"
        for cohort in run.unseen
        if (own := run.metrics[cohort, run.model.main])["accuracy_high"] - own["accuracy_low"] > WIDE_INTERVAL
    ]:
        yield Concern(
            f"Accuracy could be anywhere {listing(ranges, limit=3)}.",
            "So few samples cannot pin it down.",
            "Quote the range, or test on more.",
        )


def _missed_classes(run: Run, cohorts: list[str]) -> Iterator[Concern]:
    table = run.tables["class_metrics"]
    if table.empty:
        return
    own = table[table["cohort"].isin(cohorts) & (table["classifier"] == run.model.main)]
    if len(missed := own[own["recall"] < LOW_RECALL].sort_values("recall", kind="stable")):
        shares = (
            f"{recall:.0%} of {name} on {cohort}"
            for cohort, name, recall in missed[["cohort", "class", "recall"]].to_numpy()
        )
        yield Concern(
            f"It finds only {listing(shares, limit=4)}.",
            "Another call does not rule such a class out.",
            "The confusion matrices show where its samples go.",
            undermines=list(missed["cohort"]),
        )


def associations(run: Run) -> pd.DataFrame:
    values, classes = run.scores[TRAIN].eigengenes, run.scores[TRAIN].truth
    highest = np.array(run.class_names)[values.groupby(classes).mean().idxmax()]
    word = "higher" if len(run.class_names) == 2 else "highest"
    directions = [f"{word} in {name}" for name in highest]
    return pd.DataFrame({"direction": directions, "pvalue": welch_pvalues(values, classes)}, values.columns)


def methods(run: Run) -> Methods:
    evaluation = ["Confidence intervals are at 95% (Wilson 1927), for AUC with DeLong's variance."]
    if len(run.tables["comparisons"]):
        evaluation.append(
            "Classifiers' calls were compared by an exact paired test (McNemar 1947), and their AUCs as by "
            "DeLong et al. (1988)."
        )
    if point := run.model.operating_point:
        evaluation.insert(0, point.describe(run.class_names))
    test = f"A moderated {'t' if len(run.class_names) == 2 else 'F'} test (Smyth 2004)"
    return Methods(test, [*network_sentences(run), *comparator_sentences(run)], evaluation)


CLASSES: OutcomeReport = OutcomeReport(
    summary=summary,
    concerns=concerns,
    methods=methods,
    sections={
        "Networks": networks_section,
        "Classifiers": classifiers_section,
        "Predictions": predictions_section,
    },
    associations=associations,
    association_test="Welch's test",
    measure="auc",
)
