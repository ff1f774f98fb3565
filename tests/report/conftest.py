"""Small runs on simulated cohorts, made through the library: a workflow run would cost ten times as much."""

import shutil
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.measures import read_follow_up, read_value
from eigenvote.evaluation.module_checks import stability_table
from eigenvote.evaluation.subtypes import subtype_tables
from eigenvote.model.fitting import fit_genes
from eigenvote.report.page import write_report
from eigenvote.selection.select import fit_selection
from eigenvote.settings.schema import NETWORK

from .chromium import Chromium
from .in_memory import make_run

MARKUP = '<img src=x onerror="document.title=`ran`"></td></script>'


def eigengene_cohort(count, *, effect, seed=0, size=60):
    draws = np.random.default_rng(seed)
    labels = pd.Series(np.resize(["a", "b"], size), [f"S{seed}_{number}" for number in range(size)])
    values = draws.normal(size=(size, count)) + effect * (labels == "b").to_numpy()[:, None]
    frame = pd.DataFrame(values, labels.index, [f"ME{number + 1}" for number in range(count)])
    genes = frame.columns.to_series()
    return Cohort(f"cohort{seed}", frame, genes, labels.to_frame("label"), labels, holds_eigengenes=True)


def measured(cohort, outcome):
    """With a time to an event, or a number, that follows the first module."""
    draws, driver = np.random.default_rng(0), cohort.values.iloc[:, :10].mean(axis=1)
    noisy = (driver - driver.mean()) * 3 + draws.normal(size=len(driver))
    if outcome == "survival":
        events = pd.Series(draws.choice(["1", "1", "0"], len(noisy)), noisy.index)
        labels, measures = read_follow_up(np.exp(-noisy / 2).astype("str"), events)
    else:
        labels, measures = read_value((50 + 10 * noisy).astype("str"))
    return replace(
        cohort,
        labels=labels,
        measures=measures,
        samples=cohort.samples.assign(age=np.resize(["40", "55", "61"], len(noisy))),
    )


def forty_modules(seed):
    draws = np.random.default_rng(seed)
    activity = eigengene_cohort(40, effect=0.3, seed=seed, size=80)
    values = activity.values.to_numpy().repeat(6, axis=1) + draws.normal(0, 0.2, (80, 240))
    frame = pd.DataFrame(values, activity.values.index, [f"G{number}" for number in range(240)])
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
        run = make_run(
            train,
            simulate(seed=1),
            classifiers=[NETWORK],
            subtypes={"class": "a"},
            calls={"sensitivity": 0.95},
        )
        training = fit_genes([run.cohorts["train"]], run.model.features.outcome, run.study)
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
        "cohorts": lambda: make_run(
            [simulate((20, 20), seed=seed, platform=seed, effect=1 - 1.3 * (seed == 3)) for seed in range(4)],
            classifiers=[NETWORK],
        ),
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
        "forty modules": lambda: make_run(
            forty_modules(0), forty_modules(1), modules={"min_size": 4, "power": 6}, classifiers=[NETWORK]
        ),
        "noise": lambda: make_run(
            eigengene_cohort(1, effect=0),
            eigengene_cohort(1, effect=0, seed=1),
            protocol="paper",
            classifiers=[NETWORK, "decision_tree"],
        ),
        "no network": lambda: make_run(eigengene_cohort(3, effect=1, size=560), classifiers=["logistic"]),
        "one class": lambda: make_run(
            simulate(), simulate((1,), seed=1), classifiers=[NETWORK, "gene_score"]
        ),
    }
    for outcome in ("survival", "continuous"):
        settings = {"outcome": outcome, "clinical": ["age"], "validation": {"folds": 2}}
        recipes[outcome] = partial(make_run, measured(simulate(), outcome), **settings)
    return cache(lambda name: recipes[name]())


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """Write a run's report into a new folder, and return the page's path."""

    def write(run, threads=1):
        folder = tmp_path_factory.mktemp("report")
        write_report(run, folder / "report.html", folder / "figures", threads=threads)
        return folder / "report.html"

    return write


@pytest.fixture(scope="session")
def pages(runs, page_of):
    return cache(lambda name: page_of(runs(name)))


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    browser = Chromium(program, tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()
