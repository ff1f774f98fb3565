"""What should worry the reader, the gravest first."""

from collections.abc import Iterable, Iterator

from eigenvote.errors import listing
from eigenvote.evaluation.tables import CROSS_VALIDATION, TRAIN
from eigenvote.report.cells import counted, pvalue
from eigenvote.report.figures.modules import NO_EVIDENCE
from eigenvote.report.redaction import without_secrets
from eigenvote.report.run import SIGNIFICANT, Run
from eigenvote.report.sections.summary import SHOWN_DRIVERS, judge
from eigenvote.settings.schema import BASELINE

WIDE_INTERVAL = 0.2  # of accuracy
PRESELECTED = 2000  # features; a whole transcriptome has many more
LOW_RECALL = 0.6
RARE = 0.5  # of an even share of the training samples
LOW_COVERAGE = 0.3
SLIGHT_DRIVER = 0.05
SIMULATED = (
    "These data are simulated. The results show that the workflow runs, and say nothing about a disease."
)


def concerns(run: Run) -> list[str]:
    found = [
        SIMULATED * run.simulated,
        absent_tests(run),
        too_few_selected(run),
        *_merged(_unproved(run)),
        _missed_classes(run),
        _losses(run),
        parentless(run),
        *_merged(_transfer(run)),
        *_design(run),
        *_uncertainty(run),
        *run.findings.all_warnings(),
        *_outliers(run),
        *(run.modules.notes if run.modules else ()),
    ]
    if adapted := [name for name in run.tests if (each := run.scores[name].adaptation) and each.batch]:
        found.append(
            f"The calls on {listing(adapted)} used the cohort itself as an unlabelled reference batch, and "
            "assume that it holds every class. A new sample from that platform needs such a batch too."
        )
    return [without_secrets(concern) for concern in dict.fromkeys(found) if concern]


def absent_tests(run: Run) -> str:
    if not (names := list(run.study.absent_tests)):
        return ""
    return (
        f"The data of {listing(names)} were not supplied. Agrahari's Table 2 (voters on a test cohort), "
        "the test rows of Table 3 (SVMs) and Figure 4 (ROC curves) cannot be filled for "
        f"{'that cohort' if len(names) == 1 else 'those cohorts'}."
    )


def parentless(run: Run) -> str:
    voters = run.model.network.voters if run.model.network else ()
    if not (count := sum(not voter.parents for voter in voters)):
        return ""
    return (
        f"Effect has no parent in {count} of {counted(len(voters), 'voter')}. "
        "Such a voter reads no module, and calls every sample the commonest training class."
    )


def too_few_selected(run: Run) -> str:
    places = ["the whole training cohort"] * run.unselected
    if run.folds_unselected:
        places.append(f"{run.folds_unselected} of {run.study.validation.folds} outer folds")
    if not places:
        return ""
    return (
        f"In {' and in '.join(places)}, too few genes were selected over the interaction network to form a "
        "module, so the best-ranked genes took their place."
    )


def _merged(findings: Iterable[tuple[str, str]]) -> list[str]:
    """One line for the cohorts that share a finding."""
    cohorts: dict[str, list[str]] = {}
    for cohort, finding in findings:
        cohorts.setdefault(finding, []).append(cohort)
    return [f"{listing(names)}: {finding}" for finding, names in cohorts.items()]


def _design(run: Run) -> Iterator[str]:
    if not run.tests:
        yield "No independent cohort was tested, so nothing here shows how the classifier does on other data."
    if unlabelled := [name for name in run.tests if name not in run.unseen]:
        yield f"There are no labels for {listing(unlabelled)}, so those calls cannot be checked."
    if CROSS_VALIDATION not in run.scores:
        yield "Cross-validation was skipped. Every figure for the training cohort is optimistic."
    elif run.modules is None or run.cohorts[TRAIN].values.shape[1] <= PRESELECTED:
        yield (
            "If the input's genes or eigengenes were chosen with these labels, cross-validation is "
            "optimistic."
        )


def _unproved(run: Run) -> Iterator[tuple[str, str]]:
    verdicts = {cohort: judge(run.metrics.loc[cohort, run.model.main].to_dict()) for cohort in run.unseen}
    for grade in ("Not shown", "In part"):
        for cohort, (answer, _, reason) in verdicts.items():
            if answer == grade:
                yield cohort, f"{run.model.main} has not proved itself. {reason}"


def _missed_classes(run: Run) -> str:
    table = run.tables["class_metrics"]
    own = table[table["cohort"].isin(run.unseen) & (table["classifier"] == run.model.main)]
    missed = own[own["recall"] < LOW_RECALL].sort_values("recall", kind="stable")
    if missed.empty:
        return ""
    shares = listing(
        f"{recall:.0%} of {name} on {cohort}"
        for cohort, name, recall in missed[["cohort", "class", "recall"]].to_numpy()
    )
    return f"{run.model.main} finds only {shares}.{_prior_advice(run, list(missed['class'].unique()))}"


def _losses(run: Run) -> str:
    comparisons = run.tables["comparisons"].set_index(["classifier", "other", "cohort"]).to_dict("index")
    losses = [
        f"{name} lower by {-gap[difference]:.3f} on {cohort} (p {pvalue(gap[test])})"
        for name, difference, test in (
            ("accuracy", "accuracy_difference", "mcnemar_pvalue"),
            ("AUC", "auc_difference", "delong_pvalue"),
        )
        for cohort in run.unseen
        if (gap := comparisons.get((run.model.main, BASELINE, cohort)))
        and gap[difference] < 0
        and gap[test] < SIGNIFICANT
    ]
    return f"{run.model.main} does worse than the plain gene score: {listing(losses)}." * bool(losses)


def _uncertainty(run: Run) -> Iterator[str]:
    figures = {cohort: run.metrics.loc[cohort, run.model.main].to_dict() for cohort in run.unseen}
    if alike := [cohort for cohort, own in figures.items() if judge(own)[0] == "Cannot tell"]:
        yield f"{listing(alike)}: All are of one class, which cannot show that the classes are told apart."
    if ranges := [
        f"from {own['accuracy_low']:.0%} to {own['accuracy_high']:.0%} on {cohort} "
        f"({counted(int(own['n']), 'sample')})"
        for cohort, own in figures.items()
        if own["accuracy_high"] - own["accuracy_low"] > WIDE_INTERVAL
    ]:
        yield f"Accuracy could be anywhere {listing(ranges)}."


def _prior_advice(run: Run, missed: list[str]) -> str:
    shares = run.cohorts[TRAIN].labels.value_counts(normalize=True)
    rare = [name for name in missed if shares[name] * len(shares) < RARE]
    adjustable = run.model.network and run.study.protocol == "robust"
    if not (rare and adjustable and run.study.networks.prior == "training"):
        return ""
    return f" Training has few of {listing(rare)}: set networks.prior to equal to treat all classes alike."


def _transfer(run: Run) -> Iterator[tuple[str, str]]:
    leading = run.drivers[run.drivers >= SLIGHT_DRIVER].index[:SHOWN_DRIVERS]
    preservation = run.by_name("preservation")
    lost = preservation[preservation["module"].isin(leading) & (preservation["z_summary"] < NO_EVIDENCE)]
    for cohort in run.tests:
        scores = run.scores[cohort]
        for warning in scores.warnings():
            yield cohort, warning
        coverage = scores.coverage.reindex(leading)
        if len(thin := coverage[coverage < LOW_COVERAGE]):
            shares = listing(f"{name} ({share:.0%})" for name, share in thin.items())
            yield cohort, f"Only a few of the genes behind the calls were measured: {shares}."
        if len(names := lost["module"][lost["cohort"] == cohort]):
            yield cohort, f"There is no evidence that these driving modules hold together: {listing(names)}."


def _outliers(run: Run) -> Iterator[str]:
    outliers = run.quality[run.quality["outlier"] & (run.quality["cohort"] == TRAIN)]["sample"]
    if len(outliers):
        yield (
            f"In eigengene space, {counted(len(outliers), 'training sample')} lay far from the rest and "
            f"stayed in the analysis: {listing(outliers, limit=4)}."
        )
