"""The page claims only what the run did, and leads with what went wrong."""

from dataclasses import replace

import pandas as pd

from eigenvote.model.fitting import TOO_FEW_SELECTED
from eigenvote.report.blocks import Paragraph
from eigenvote.report.run import leftovers
from eigenvote.report.sections.classifiers import classifiers_section
from eigenvote.report.sections.comparisons import gene_classifiers
from eigenvote.report.sections.concerns import concerns
from eigenvote.report.sections.data import data_section
from eigenvote.report.sections.methods import methods


def with_settings(run, **changes):
    return replace(run, study=run.study | {key: run.study[key] | new for key, new in changes.items()})


def test_side_analyses_follow_the_sentence_on_folds(runs):
    before, after = methods(with_settings(runs("options"), validation={"folds": 3})).split("All of these")
    for phrase in ("interaction network", "no classifier used", "stability", "2 subtypes", "panel of 50"):
        assert phrase in after
        assert phrase not in before + methods(runs("full"))


def test_a_selection_that_fell_back_is_not_said_to_have_given_the_genes(runs):
    run = with_settings(runs("options"), selection={"filter": True}, validation={"folds": 3})
    assert "too few" not in methods(run) + " ".join(concerns(run))
    assert "separate analysis" not in methods(run)

    folds = replace(run, folds_unselected=2)
    assert concerns(folds)[1].startswith("In 2 of 3 outer folds, too few genes")
    assert "The selection in" in methods(folds)

    whole = replace(folds, modules=replace(run.modules, notes=(TOO_FEW_SELECTED,)))
    assert concerns(whole)[1].startswith("In the whole training cohort and in 2 of 3")
    assert concerns(whole)[1] in methods(whole)
    assert "The selection in" not in methods(whole)


def test_only_corrected_cohorts_are_said_to_be(runs):
    run = with_settings(runs("options"), remove={"batches": ["site"]})
    *_, figure = data_section(run)
    for text in (methods(run), figure.caption):
        assert "removed from train, but not from cohort1." in text
    one_file = {name: replace(cohort, source="one") for name, cohort in run.cohorts.items()}
    assert "removed from train, cohort1." in methods(replace(run, cohorts=one_file))


def test_measured_failures_lead_and_cohorts_share_a_line(runs):
    run = runs("full")
    recalls = run.tables["class_metrics"].copy()
    recalls.loc[recalls["class"] == "a", "recall"] = recalls["cohort"].map({"cohort1": 0.5, "cohort2": 0.07})
    scores = {name: replace(each, coverage=each.coverage / 10) for name, each in run.scores.items()}
    found = concerns(replace(run, scores=scores, tables=run.tables | {"class_metrics": recalls}))
    assert "simulated" in found[0]
    assert "not supplied" in found[1]
    assert found[2] == "bayesian_network finds only 7% of a on cohort2, 50% of a on cohort1."
    (thin,) = (line for line in found if "few of the genes" in line)
    assert thin.startswith("cohort1, cohort2, cohort3:")


def test_without_folds_the_page_does_not_point_to_them(pages):
    assert "cross_validation" not in pages("options").read_text("utf-8")
    assert "quote cohort1, cohort2, cross_validation instead" in pages("full").read_text("utf-8")


def test_gene_coverage_says_which_genes_it_counts(pages):
    assert "300 kept genes" in pages("options").read_text("utf-8")


def test_a_single_signature_is_compared_with_nothing(runs):
    assert not list(gene_classifiers(runs("five classes")))


def test_panel_sizes_that_a_cohort_misses_are_named(runs):
    run = runs("options")
    row = run.tables["metrics"].query("cohort == 'cohort1'")
    sizes = pd.concat(row.assign(genes=size) for size in (120, 100, 50, 25))
    blocks = classifiers_section(replace(run, tables=run.tables | {"panel": sizes}))
    assert any("cohort1 at 5, 10 genes" in block.text for block in blocks if isinstance(block, Paragraph))


def test_files_of_an_earlier_run_are_named(runs, tmp_path):
    for name in ("panel.eigenvote", "subtypes.tsv", "notes.txt"):
        (tmp_path / name).touch()
    run = runs("options")
    found = concerns(replace(run, leftovers=leftovers(tmp_path, run.study)))
    assert "An earlier run left files that do not belong to this model: panel.eigenvote." in found
