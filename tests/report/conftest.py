"""Small runs on simulated cohorts, made through the library: a workflow run would cost ten times as much."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from eigenvote.classifiers.profiles import fit_examples

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.module_checks import describe_modules, preservation_table, stability_table
from eigenvote.evaluation.subtypes import subtype_tables
from eigenvote.evaluation.tables import run_tables, with_folds
from eigenvote.model.fitting import NETWORK, fit_classifier, fit_modules, fit_network
from eigenvote.model.model import Model
from eigenvote.model.scoring import score_own, score_tests
from eigenvote.model.splits import class_order, prepare_training, split_cohort
from eigenvote.report.page import write_report
from eigenvote.report.run import Run
from eigenvote.selection.select import fit_selection
from eigenvote.settings.schema import complete

MARKUP = '<img src=x onerror="document.title=`ran`"></td></script>'


def fit(cohort, study):
    class_names = class_order(cohort, study.get("positive"))
    training = prepare_training(cohort, class_names, genes=study["genes"], remove=study["remove"])
    modules = fit_modules(training, study["modules"], protocol=study["protocol"], threads=1)
    features, examples = fit_examples(training, modules and modules.labels, protocol=study["protocol"])
    classifiers = {
        name: fit_network(examples, **study["networks"], seed=1, threads=1)
        if name == NETWORK
        else fit_classifier(name, examples, seed=1, tnc=study["tnc"])
        for name in study["classifiers"]
    }
    return training, modules, examples, Model(features, classifiers)


def make_run(train, *tests, absent=(), **settings):
    source = {"eigengenes" if train.holds_eigengenes else "expression": "simulated.tsv"}
    missing = {name: {"expression": "absent.tsv", "optional": True} for name in absent}
    quick = {"genes": {"keep": 1}, "networks": {"count": 12}, "validation": {"folds": 0}}
    named = {"name": "small", "train": source, "tests": {test.name: source for test in tests} | missing}
    study, train = complete(named | quick | settings), replace(train, name="train")

    training, modules, examples, model = fit(train, study)
    folds = study["validation"]["folds"]
    splits = [split_cohort(train, fold + 1, folds=folds, seed=1) for fold in range(folds)]
    how = dict.fromkeys(study["tests"], "auto")
    scores = with_folds(
        {"train": score_own(model, train)}
        | score_tests(model, train, tests, how=how, limits=study["limits"]),
        [score_own(fit(learning, study)[-1], held_out) for learning, held_out in splits],
    )
    genes = training.values.columns
    gene_sets = pd.Series(genes, [f"set {number // 30}" for number in range(len(genes))])
    tables = run_tables(model, training, modules, scores)
    tables |= describe_modules(
        training, modules, model.features.eigengenes, gene_sets[: len(genes) * ("gene_sets" in study)], study
    )
    measured = [(test.name, model.gene_values(test)) for test in tests]
    tables["preservation"] = preservation_table(training, modules, measured, study, seed=1, threads=1)
    cohorts = {cohort.name: cohort for cohort in (train, *tests)}
    return Run(study, cohorts, model, modules, examples, scores, tables, (), None, {}, simulated=True)


def eigengene_cohort(count, *, effect, seed=0, size=60):
    draws = np.random.default_rng(seed)
    labels = pd.Series(np.resize(["a", "b"], size), [f"S{seed}_{number}" for number in range(size)])
    values = draws.normal(size=(size, count)) + effect * (labels == "b").to_numpy()[:, None]
    frame = pd.DataFrame(values, labels.index, [f"ME{number + 1}" for number in range(count)])
    genes = frame.columns.to_series()
    return Cohort(f"cohort{seed}", frame, genes, labels.to_frame("label"), labels, holds_eigengenes=True)


def hundred_modules(seed):
    draws = np.random.default_rng(seed)
    activity = eigengene_cohort(100, effect=0.3, seed=seed, size=80)
    values = activity.values.to_numpy().repeat(6, axis=1) + draws.normal(0, 0.2, (80, 600))
    frame = pd.DataFrame(values, activity.values.index, [f"G{number}" for number in range(600)])
    return replace(activity, values=frame, genes=frame.columns.to_series(), holds_eigengenes=False)


def without_a_module(cohort):
    return replace(cohort, values=cohort.values.iloc[:, 40:], genes=cohort.genes.iloc[40:])


def with_awkward_names(cohort):
    """Markup, mathtext, a formula, a control character and another script, wherever a user chooses a name."""
    samples = dict(zip(cohort.labels.index, [MARKUP, "=1+1"], strict=False))
    genes = {"G0": "$\\frac{$", "G1": "<b>&amp;", "G2": "遺伝子\x01"}
    classes = {"a": "_$x^{$ <i>", "b": "a very long name of a class, with commas & more to follow"}
    labels = cohort.labels.replace(classes).rename(samples)
    fields = labels.to_frame("<label>").assign(batch=np.resize(["<p>", "$q$", "r"], len(labels)))
    values = cohort.values.rename(index=samples, columns=genes)
    return replace(cohort, values=values, genes=values.columns.to_series(), samples=fields, labels=labels)


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def runs(simulate_cohort):
    """A run by its name, made when first asked for."""
    simulate = simulate_cohort

    def full():
        unlabelled = simulate((8, 8), seed=3)
        return make_run(
            simulate(),
            simulate((30, 40), seed=1, platform=1),
            simulate((25, 25), seed=2, platform=2),
            replace(unlabelled, labels=unlabelled.labels.where(lambda labels: labels == "")),
            absent=["private"],
            positive="b",
            gene_sets="sets.gmt",
            validation={"folds": 2},
        )

    def options():
        train = simulate()
        run = make_run(train, simulate(seed=1), classifiers=[NETWORK], subtypes={"class": "a"})
        training = prepare_training(train, run.class_names, genes=run.study["genes"], remove={})
        samples, profiles = subtype_tables(run.model, run.scores, within="a", count=2, seed=1)
        chain = pd.DataFrame({"source": train.genes.array[:-1], "target": train.genes.array[1:]})
        tables = {
            "stability": stability_table(training, run.modules, run.study, threads=1),
            "subtypes": samples,
            "subtype_profiles": profiles,
            "panel": pd.concat(run.tables["metrics"].assign(genes=size) for size in (300, 50, 5)),
            "panel_genes": run.model.features.probes[:50].reset_index(),
        }
        selection = fit_selection(training.gene_pvalues, chain, signs=training.genes["statistic"], sweeps=500)
        return replace(run, tables=run.tables | tables, selection=selection)

    recipes = {
        "full": full,
        "options": options,
        "five classes": lambda: make_run(
            simulate([20] * 5),
            without_a_module(simulate([10] * 4, seed=1)),
            classifiers=[NETWORK, "decision_tree", "tnc"],
        ),
        "awkward names": lambda: make_run(
            with_awkward_names(simulate()),
            with_awkward_names(simulate((20, 20), seed=1)),
            protocol="paper",
            classifiers=[NETWORK, "decision_tree", "tnc", "gene_score"],
        ),
        "hundred modules": lambda: make_run(
            hundred_modules(0), hundred_modules(1), modules={"min_size": 4, "power": 6}, classifiers=[NETWORK]
        ),
        "noise": lambda: make_run(
            eigengene_cohort(1, effect=0),
            eigengene_cohort(1, effect=0, seed=1),
            protocol="paper",
            classifiers=[NETWORK, "decision_tree"],
        ),
        "no network": lambda: make_run(eigengene_cohort(3, effect=1), classifiers=["logistic"]),
        "one class": lambda: make_run(
            simulate(), simulate((1,), seed=1), classifiers=[NETWORK, "gene_score"]
        ),
    }
    return cache(lambda name: recipes[name]())


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """Write a run's report into a new folder, and return the page's path."""

    def write(run):
        folder = tmp_path_factory.mktemp("report")
        write_report(run, folder / "report.html", folder / "figures")
        return folder / "report.html"

    return write


@pytest.fixture(scope="session")
def pages(runs, page_of):
    return cache(lambda name: page_of(runs(name)))
