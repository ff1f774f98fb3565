"""A finished run, made by the calls that the workflow's scripts make but without its processes."""

from dataclasses import replace

import pandas as pd

from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.evaluation.module_checks import describe_modules, preservation_table
from eigenvote.evaluation.study_scores import scorers, with_held_out
from eigenvote.evaluation.tables import run_tables
from eigenvote.model.adaptation import gene_values
from eigenvote.model.cohort_scores import score_own
from eigenvote.model.fitting import fit, fit_genes
from eigenvote.model.outcomes.registry import study_outcome
from eigenvote.model.splits import study_splits
from eigenvote.model.training_set import gather_training
from eigenvote.report.outcomes.registry import outcome_report
from eigenvote.report.run import Run
from eigenvote.settings.study import Study
from eigenvote.study.checks import check_cohorts

QUICK = {"name": "small", "genes": {"keep": 1}, "networks": {"count": 12}, "validation": {"folds": 0}}


def make_run(train, *tests, absent=(), sets=None, simulated=True, **settings):
    """`train` is a cohort or a list of them. `sets` gives each gene set's genes, by the set's name."""
    cohorts = train if isinstance(train, list) else [replace(train, name="train")]
    source = {"eigengenes" if cohorts[0].holds_eigengenes else "expression": "simulated.tsv"}
    sources = {
        "train": [source | {"name": each.name} for each in train] if isinstance(train, list) else source,
        "tests": {test.name: source for test in tests}
        | {name: {"expression": "absent.tsv", "optional": True} for name in absent},
    }
    study = Study.in_memory(**(QUICK | sources | settings))
    gathered = gather_training(cohorts, study)
    cohorts, by_name = gathered.cohorts, {test.name: test for test in tests}
    dictionary = build_dictionary(
        gathered.genes, [test.genes for test in tests], gene_ids="none", downloads={}
    )
    findings, outcome = check_cohorts(gathered, by_name, dictionary, study), study_outcome(cohorts, study)

    def scored(split):
        model, fitted = fit(split.learning(cohorts), study, outcome=outcome, threads=1)
        found = scorers(split, cohorts, tests, findings.originals, study)
        return model, fitted, {name: scorer(model) for name, scorer in found.items()}

    whole, *splits = study_splits(cohorts, study)
    model, fitted, scores = scored(whole)
    held_out = with_held_out((split, scored(split)[2][split.scored_as]) for split in splits)
    scores = {"train": score_own(model, cohorts)} | held_out | scores

    training = fit_genes(cohorts, outcome, study)
    if sets is None:
        genes = cohorts[0].values.columns[: 300 * bool(study.gene_sets)]
        sets = pd.Series(genes, [f"set {number // 30}" for number in range(len(genes))], dtype="str")
    tables = run_tables(model, training, fitted, scores) | describe_modules(training, fitted, sets, study)
    measured = [(test.name, gene_values(model, test)) for test in tests]
    tables["preservation"] = preservation_table(training, fitted.labels, measured, study, threads=1)
    every = {cohort.name: cohort for cohort in cohorts} | by_name
    return Run(
        study, outcome_report(study), every, model, fitted, scores, tables, findings, None, {}, simulated
    )
