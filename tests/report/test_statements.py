"""The page claims only what the run did, and leads with what went wrong."""

from dataclasses import replace

import pandas as pd

from eigenvote.model.projection import Adaptation, Basis
from eigenvote.report.blocks import Paragraph
from eigenvote.report.sections.classifiers import classifiers_section
from eigenvote.report.sections.comparisons import gene_classifiers
from eigenvote.report.sections.concerns import concerns
from eigenvote.report.sections.data import data_section
from eigenvote.report.sections.methods import methods


def with_settings(run, **changes):
    changed = {key: replace(getattr(run.study, key), **new) for key, new in changes.items()}
    return replace(run, study=replace(run.study, **changed))


def test_side_analyses_follow_the_sentence_on_folds(runs):
    before, after = methods(with_settings(runs("options"), validation={"folds": 3})).split("All of these")
    for phrase in ("interaction network", "no classifier used", "stability", "2 subtypes", "panel of 50"):
        assert phrase in after
        assert phrase not in before + methods(runs("full"))


def test_a_selection_that_fell_back_is_not_said_to_have_given_the_genes(runs):
    run = with_settings(runs("options"), selection={"filter": True}, validation={"folds": 3})
    assert "too few" not in methods(run) + str(concerns(run))
    assert "separate analysis" not in methods(run)

    folds = replace(run, folds_unselected=2)
    assert concerns(folds)[1].seen.startswith("In 2 of 3 outer folds, too few genes")
    assert "The selection in" in methods(folds)

    whole = replace(folds, fitted=replace(run.fitted, selection_too_small=True))
    assert concerns(whole)[1].seen.startswith("In the whole training cohort and in 2 of 3")
    assert concerns(whole)[1].seen in methods(whole)
    assert "The selection in" not in methods(whole)


def test_only_corrected_cohorts_are_said_to_be(runs):
    run = with_settings(runs("options"), remove={"batches": ["site"]})
    *_, figure = data_section(run)
    for text in (methods(run), figure.caption):
        assert "removed from train, but not from cohort1." in text
    own = replace(run.scores["cohort1"], adaptation=Adaptation(Basis.TRAINING, 0))
    assert "removed from train, cohort1." in methods(replace(run, scores=run.scores | {"cohort1": own}))


def test_measured_failures_lead(runs):
    run = runs("full")
    recalls = run.tables["class_metrics"].copy()
    recalls.loc[recalls["class"] == "a", "recall"] = recalls["cohort"].map({"cohort1": 0.5, "cohort2": 0.07})
    scores = {name: replace(each, coverage=each.coverage / 10) for name, each in run.scores.items()}
    found = concerns(replace(run, scores=scores, tables=run.tables | {"class_metrics": recalls}))
    assert "simulated" in found[0].seen
    assert found[1].seen == "It finds only 7% of a on cohort2, 50% of a on cohort1."
    (thin,) = (each.seen for each in found if "Few genes" in each.seen)
    assert "in cohort1" in thin


def test_without_folds_the_page_does_not_point_to_them(pages):
    assert "cross_validation" not in pages("options").read_text("utf-8")
    assert "quote cohort1 instead" in pages("awkward names").read_text("utf-8")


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
