"""What should worry the reader, the gravest first: what was seen, what it means, and what to do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from eigenvote.errors import listing
from eigenvote.model.scoring import ONE_CLASS
from eigenvote.modules.power import MIN_SCALE_FREE_FIT
from eigenvote.report.cells import counted
from eigenvote.report.redaction import without_secrets
from eigenvote.report.run import Run
from eigenvote.report.statements import NO_EVIDENCE, Concern
from eigenvote.settings.schema import CROSS_VALIDATION, TRAIN

SHOWN_DRIVERS = 4
PRESELECTED = 2000  # features; a whole transcriptome has many more
LOW_COVERAGE = 0.3
SLIGHT_DRIVER = 0.05
MANY_WITHHELD = 0.2
SIMULATED = Concern(
    "These data are simulated.", "The results show that the workflow runs, and say nothing about a disease."
)


def concerns(run: Run) -> list[Concern]:
    found = [
        *[SIMULATED] * run.simulated,
        *_confounders(run),
        *_copies(run),
        *absent_tests(run),
        *too_few_selected(run),
        *run.outcome.concerns(run),
        *_merged(_scoring(run)),
        *_transfer(run),
        *_design(run),
        *map(Concern.of, run.findings.warnings),
        *_outliers(run),
        *_poor_fit(run),
    ]
    # The verdicts point to these by number, so they must not be folded away.
    found.sort(key=lambda each: not (each.undermines or each is SIMULATED))
    return [
        replace(each, seen=without_secrets(each.seen), meaning=without_secrets(each.meaning))
        for each in {str(each): each for each in found}.values()
    ]


def absent_tests(run: Run) -> Iterator[Concern]:
    if names := run.study.absent_tests:
        yield Concern(
            f"The data of {listing(names)} were not supplied.",
            "Agrahari's Table 2 (voters on a test cohort), the test rows of Table 3 (SVMs) and Figure 4 "
            "(ROC curves) cannot be filled without them.",
            "Put the files where `tests` names them, and run again.",
        )


def too_few_selected(run: Run) -> Iterator[Concern]:
    places = ["the whole training cohort"] * run.fitted.selection_too_small
    if run.folds_unselected:
        places.append(f"{run.folds_unselected} of {run.study.validation.folds} outer folds")
    if places:
        yield Concern(
            f"In {' and in '.join(places)}, too few genes were selected over the interaction network to form "
            "a module.",
            "The best-ranked genes took their place.",
            "Raise `selection.fdr` to select more.",
        )


def _confounders(run: Run) -> Iterator[Concern]:
    several = len(run.training) > 1
    if fields := [
        f"“{each.field}”{f' of {cohort}' * several} ({each.agreement:.0%} balanced accuracy)"
        for cohort, found in run.findings.confounders.items()
        for each in found
    ]:
        yield Concern(
            f"The sample sheet alone almost gives the label, by its field {listing(fields, limit=4)}.",
            "The classifier may have learned that and not the disease, and cross-validation cannot tell.",
            "Trust only a test cohort in which the two do not go together.",
            undermines=[CROSS_VALIDATION],
        )


def _copies(run: Run) -> Iterator[Concern]:
    if groups := run.findings.copies:
        yield Concern(
            f"Some training samples are near-copies: {listing(map(' = '.join, groups), limit=3)}.",
            "Each group stayed in one fold, but the intervals count every sample and so are too narrow.",
            "If they are repeats of one specimen, keep one of each with `exclude`.",
        )
    for name, pairs in run.findings.originals.items():
        if len(pairs):
            named = listing((f"{copy} = {original}" for copy, original in pairs.items()), limit=3)
            yield Concern(
                f"{name} holds near-copies of training samples: {named}.",
                "They would flatter the result, so they count in none of its figures.",
                "Check whether the cohorts share other patients.",
            )


def _scoring(run: Run) -> Iterator[tuple[str, str, bool]]:
    """Each cohort with a warning of its own, and whether its verdict is then in doubt."""
    for cohort in (*run.left_out, *run.tests, *[CROSS_VALIDATION] * (CROSS_VALIDATION in run.scores)):
        details = run.scores[cohort].details
        # The batch was placed without its labels, but where they show every class the doubt is settled.
        mixed = set(run.codes(cohort)) >= set(range(len(run.class_names)))
        grave = details["withheld"].ne("").mean() > MANY_WITHHELD
        if details["one_class_batch"].any() and not mixed:
            yield cohort, ONE_CLASS, True
        for warning in run.scores[cohort].sample_warnings():
            yield cohort, warning, grave


def _merged(warnings: Iterable[tuple[str, str, bool]]) -> Iterator[Concern]:
    """One line for the cohorts that share a warning."""
    cohorts: dict[str, dict[str, bool]] = {}
    for cohort, warning, grave in warnings:
        cohorts.setdefault(warning, {})[cohort] = grave
    for warning, names in cohorts.items():
        yield Concern.of(f"{listing(names)}: {warning}", [name for name, grave in names.items() if grave])


def _transfer(run: Run) -> Iterator[Concern]:
    leading = run.drivers[run.drivers >= SLIGHT_DRIVER].index[:SHOWN_DRIVERS]
    if thin := [
        f"{share:.0%} of {module} in {cohort}"
        for cohort in run.tests
        for module, share in run.scores[cohort].coverage.reindex(leading).items()
        if share < LOW_COVERAGE
    ]:
        yield Concern(
            f"Few genes of a driving module were measured: {listing(thin, limit=4)}.",
            "Results there rest on a rough estimate of it.",
            "Check the cohort's gene ids and `annotation`.",
        )
    table = run.by_name("preservation")
    if len(lost := table[table["module"].isin(leading) & (table["z_summary"] < NO_EVIDENCE)]):
        yield Concern(
            "A driving module's genes show no sign of moving together in a test cohort: "
            f"{listing(lost['module'] + ' in ' + lost['cohort'], limit=4)}.",
            "It may stand for other biology there, or be too small to test.",
            "Look at its page before you explain that cohort by it.",
        )


def _design(run: Run) -> Iterator[Concern]:
    if not run.summary.question:
        return
    if not run.tests and not run.left_out:
        yield Concern(
            "No independent cohort was tested.",
            "Nothing here shows how the model does in another laboratory.",
            "Add one under `tests`.",
        )
    if unlabelled := [name for name in run.tests if name not in run.unseen]:
        yield Concern(
            f"There are no labels for {listing(unlabelled)}.", "Their results cannot be checked against any."
        )
    features = max(run.cohorts[name].values.shape[1] for name in run.training)
    if CROSS_VALIDATION not in run.scores and not run.left_out:
        yield Concern(
            "Cross-validation was skipped.",
            "Every figure for the training cohort is optimistic.",
            "Set `validation.folds` to 5.",
        )
    elif features <= PRESELECTED:
        yield Concern(
            f"The input has only {counted(features, 'feature' if run.has_genes else 'eigengene')}.",
            "If they were chosen with these labels, the held-out training samples' figures are optimistic.",
            "If so, start from all genes, or quote only a test cohort.",
        )


def _poor_fit(run: Run) -> Iterator[Concern]:
    fits = run.modules.power_fits if run.modules else None
    if run.modules and fits is not None and (best := fits["r_squared"].max()) < MIN_SCALE_FREE_FIT:
        yield Concern(
            f"No soft power fitted a scale-free network (R² {best:.2f}), so {run.modules.power:g} was used.",
            "One strong influence, the outcome or a batch, often does that, and makes a few broad modules.",
            "Look for a batch in the figure of the samples.",
        )


def _outliers(run: Run) -> Iterator[Concern]:
    outliers = run.quality[run.quality["outlier"] & (run.quality["cohort"] == TRAIN)]["sample"]
    if len(outliers):
        yield Concern(
            f"{counted(len(outliers), 'training sample')} lay far out: {listing(outliers, limit=4)}.",
            "Such samples stay in the analysis, and can shape a module.",
            "Check their quality, and drop failed ones with `exclude`.",
        )
