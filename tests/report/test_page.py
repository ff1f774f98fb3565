"""What the page says, for studies of every shape."""

import html
import re
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from eigenvote.report.blocks import Table
from eigenvote.report.cells import MOST_CELLS, grid
from eigenvote.report.outcomes.classes import judge
from eigenvote.report.redaction import without_secrets
from eigenvote.report.sections.comparisons import gene_classifiers, published
from eigenvote.report.sections.concerns import concerns
from eigenvote.report.sections.first_screen import first_screen
from eigenvote.report.sections.methods import REFERENCES, methods, references
from eigenvote.report.sections.module_pages import module_anchors
from eigenvote.report.sections.predictions import predictions_section
from eigenvote.report.sections.provenance import provenance_section
from eigenvote.report.sections.voters import parents_of_effect
from eigenvote.report.statements import Answer


def words(page):
    main = page.read_text("utf-8").split("<main>")[1].split("</main>")[0]
    return html.unescape(re.sub(r"(<[^>]*>|\s)+", " ", main))


def worries(run):
    return " ".join(map(str, concerns(run)))


def table_of(page, figure):
    return pd.read_csv(page.parent / "figures" / f"{figure}.tsv", sep="\t")


@pytest.mark.parametrize("name", ["full", "options", "noise", "no network", "one class", "cohorts"])
def test_each_figure_has_a_caption_a_table_and_a_file(pages, name):
    page = pages(name)
    figures = re.findall(r'<figure id="figure-(.+?)"(.+?)</figure>', page.read_text("utf-8"), re.DOTALL)
    assert len(figures) == len(list((page.parent / "figures").glob("*.svg"))) >= 5
    for figure, inside in figures:
        svg = (page.parent / "figures" / f"{figure}.svg").read_bytes()
        assert ElementTree.fromstring(svg).tag.endswith("svg")
        assert b64decode(re.search(r'base64,(.+?)"', inside)[1]) == svg
        assert len(re.search(r"</b>(.+?)</figcaption>", inside)[1]) > 40
        assert inside.count("<tr>") == len(table_of(page, figure)) + 1
    assert not re.search(r"\b(nan|None(?! is| was))\b", words(page))


def test_the_same_run_gives_the_same_page_on_any_number_of_cores(runs, pages, page_of):
    for name in ("noise", "survival"):
        assert page_of(runs(name), threads=2).read_bytes() == pages(name).read_bytes()


def test_the_first_screen_gives_each_unseen_cohorts_own_figures(runs, pages):
    screen = words(pages("full")).split("What should worry me?")[0]
    metrics = runs("full").tables["metrics"].set_index(["cohort", "classifier"])
    rows = re.split(r"Test: \w+|Cross-validation", screen)[1:]
    for row, cohort in zip(rows, ["cohort1", "cohort2", "cross_validation"], strict=True):
        own, baseline = metrics.loc[cohort, "bayesian_network"], metrics.loc[cohort, "gene_score"]
        assert f"{own.auc:.3f} {own.auc_low:.3f} to {own.auc_high:.3f} {own.balanced_accuracy:.1%}" in row
        assert (
            f"{own.majority_rate:.1%} accuracy AUC {baseline.auc:.3f} accuracy {baseline.accuracy:.1%}" in row
        )
    assert "Simulated data" in screen


@pytest.mark.parametrize(
    ("auc_low", "balanced_low", "classes", "answer"),
    [
        (0.8, 0.8, 2, Answer.YES),
        (0.8, 0.45, 2, Answer.IN_PART),
        (0.8, 0.45, 3, Answer.YES),
        (0.8, np.nan, 2, Answer.IN_PART),
        (0.5, 0.8, 2, Answer.NOT_SHOWN),
        (np.nan, 0.8, 1, Answer.CANNOT_TELL),
    ],
)
def test_the_verdict_rests_on_lower_bounds(auc_low, balanced_low, classes, answer):
    figures = {"auc": auc_low + 0.1, "auc_low": auc_low, "balanced_accuracy_low": balanced_low}
    assert judge(figures, classes)[0] is answer


def test_drivers_are_the_modules_that_follow_the_class(runs):
    run = runs("full")
    unrelated = f"ME{run.fitted.labels['G80']}"
    assert run.drivers.sum() == pytest.approx(1)
    assert run.drivers.get(unrelated, 0) < 0.05
    assert first_screen(run).drivers[0].share == run.drivers.max()
    assert first_screen(runs("noise")).drivers == []


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        (
            "full",
            ["simulated", "private were not supplied", "no labels for cohort3", "chosen with these"],
            ["skipped", "no parent"],
        ),
        ("noise", ["Effect has no parent", "not clearly better than guessing"], ["not supplied"]),
        ("no network", ["No independent cohort", "Cross-validation was skipped"], ["no parent"]),
        ("one class", ["are of one class", "could be anywhere"], ["No independent"]),
    ],
)
def test_concerns_are_those_of_the_run(runs, name, said, unsaid):
    found = worries(runs(name))
    assert [phrase for phrase in (*said, *unsaid) if phrase in found] == said


def test_poor_transfer_is_a_concern(runs):
    run, scores = runs("awkward names"), runs("awkward names").scores["cohort1"]
    poor = replace(scores, coverage=scores.coverage / 10, details=scores.details.assign(unusual=True))
    tables = {
        "preservation": run.tables["preservation"].assign(z_summary=1.0),
        "class_metrics": run.tables["class_metrics"].assign(recall=0.2),
        "comparisons": run.tables["comparisons"].assign(auc_difference=-0.1, delong_pvalue=0.001),
    }
    worse = replace(run, scores=run.scores | {"cohort1": poor}, tables=run.tables | tables)
    for phrase in (
        "finds only 20%",
        "Few genes",
        "moving together",
        "Unlike anything",
        "AUC -0.100",
    ):
        assert phrase in worries(worse)
        assert phrase not in worries(run)


def test_methods_state_only_what_was_done(runs):
    phrases = [
        "linear Gaussian",
        "Hartemink",
        "outer folds",
        "hypergeometric",
        "ready-made",
        "of all training samples",
    ]
    expected = {
        "full": ["linear Gaussian", "outer folds", "hypergeometric", "of all training samples"],
        "awkward names": ["Hartemink"],
        "no network": ["ready-made"],
    }
    for name, said in expected.items():
        assert [phrase for phrase in phrases if phrase in methods(runs(name))] == said


def test_published_figures_meet_their_counterparts(runs):
    run = runs("full")
    entry = {"source": "A simulated paper", "classifier": "bayesian_network", "accuracy": 0.5}
    places = [{"cohort": "cohort1"}, {"cohort": "train", "partition": "validation"}, {"cohort": "private"}]
    *_, table = published(
        replace(run, study=replace(run.study, published=[entry | place for place in places]))
    )
    voters = run.tables["voters"].query("partition == 'validation'")
    expected = [
        run.metrics["cohort1", "bayesian_network"]["accuracy"],
        voters["accuracy"].mean(),
        np.nan,
    ]
    np.testing.assert_allclose(table.rows["this_run"], expected)
    assert "not supplied" in table.rows["remark"][2]


def test_published_parents_stand_beside_the_voters_own(runs):
    run = runs("awkward names")
    entry = {"source": "Table 4", "classifier": "bayesian_network", "cohort": "train"}
    run = replace(run, study=replace(run.study, published=[entry | {"parents": {"ME99": 4}}]))
    (table,) = parents_of_effect(run, run.model.network)
    counts = table.rows.set_index("module")[["frequency", "Published (Table 4)"]]
    assert counts.loc["ME99"].tolist() == [0, 4]
    assert counts["frequency"].sum() == sum(len(voter.parents) for voter in run.model.network.voters)
    assert not list(published(run))


def test_every_citation_has_its_full_reference(runs, pages):
    for name in ("full", "options", "awkward names", "cohorts"):
        text = methods(runs(name))
        cited = set(re.findall(r"([A-Z]\w+)(?: and \w+| et al\.)? \(?((?:19|20)\d\d)", text))
        assert len(references(text)) == len(cited) > 5
    assert "BMC Bioinformatics 9:559" in words(pages("full")).split("References")[1]
    assert (REFERENCES.parents[3] / "docs" / "references.md").read_text() == REFERENCES.read_text()


def test_a_guessed_call_is_marked_in_its_own_row(runs):
    run = runs("full")
    calls = run.tables["predictions"].copy()
    calls.loc[(calls["sample"] == "S1_3").to_numpy(), "warning"] = "none of its genes"
    blocks = predictions_section(run.with_tables(predictions=calls))
    guessed, sound, *_ = (block.shown for block in blocks if isinstance(block, Table))
    assert guessed.query("warning != ''")["sample"].tolist() == ["S1_3"]
    assert "warning" not in sound


def test_gene_signatures_are_compared_by_cohort_and_pooled(runs):
    (table,) = gene_classifiers(runs("full"))
    pam = table.rows.query("classifier == 'pam'").set_index("cohort")
    tests = pam.loc[["cohort1", "cohort2"]]
    assert pam.loc["all tests", "accuracy"] == pytest.approx(
        np.average(tests["accuracy"], weights=tests["n"])
    )
    assert pam["mcnemar_pvalue"].between(0, 1).all()
    entry = {"source": "A simulated paper", "classifier": "pam", "cohort": "all tests", "accuracy": 0.5}
    *_, beside = published(replace(runs("full"), study=replace(runs("full").study, published=[entry])))
    assert beside.rows["this_run"][0] == pam.loc["all tests", "accuracy"]


def test_drawn_roc_curves_enclose_the_reported_auc(runs, pages):
    curves = table_of(pages("full"), "curves-cohort1").query("curve == 'roc'")
    areas = {name: np.trapezoid(points["y"], points["x"]) for name, points in curves.groupby("classifier")}
    assert areas == pytest.approx({name: runs("full").metrics["cohort1", name]["auc"] for name in areas})


def test_forty_modules_each_get_a_page_in_a_small_file(runs, pages):
    page = pages("forty modules")
    assert len(runs("forty modules").module_names) == 40
    assert page.read_text("utf-8").count('class="fold" id="module-') == 40
    assert page.stat().st_size < 3e6


def test_a_modules_anchor_has_its_number_whatever_numbers_are_missing(runs):
    run = runs("full")
    gapped = replace(run, fitted=replace(run.fitted, labels=run.fitted.labels.replace(1, 0)))
    assert module_anchors(gapped)["ME2"] == "module-2"


def test_addresses_lose_their_secrets(runs):
    address = "https://ann:p@ss@data.example/a.tsv?token=secret#secret"
    assert without_secrets(f"From {address} and b.tsv") == "From https://data.example/a.tsv and b.tsv"
    run = runs("no network")
    study = replace(run.study, written_out=run.study.written_out | {"gene_ids": address})
    run = replace(
        run, study=study, checksums={address: "0"}, findings=replace(run.findings, warnings=(address,))
    )
    said = str([*provenance_section(run), concerns(run)])
    assert said.count("data.example/a.tsv") == 3
    assert "secret" not in said
    assert "ann:" not in said


def test_cells_carry_intervals_and_a_long_table_is_cut():
    table = pd.DataFrame({"module": ["ME1"], "auc": 0.9, "auc_low": 0.8, "auc_high": 0.95, "pvalue": 0.0})
    assert grid(Table("", table), {"ME1": "module-1"}).body == (
        '<tr><td class=word><a href="#module-1">ME1</a>'
        "<td>0.900 <small>(0.800&ndash;0.950)</small><td>&lt;1e-300"
    )
    assert grid(Table("", pd.DataFrame(np.zeros((MOST_CELLS, 4), int))), {}).shown == MOST_CELLS // 4


def test_each_option_gets_its_figure(runs, pages):
    page, selection = pages("options"), runs("options").selection
    assert table_of(page, "stability")["share"].nunique() == 7
    assert len(table_of(page, "subtypes")) == 2
    assert set(table_of(page, "panel")["genes"]) == {5, 50, 300}
    drawn = table_of(page, "subnetworks").stack().unique()
    assert 10 < len(drawn) <= 60
    assert selection.genes.loc[drawn, "selected"].all()


def test_a_batch_gets_a_panel_in_eigengene_space(pages):
    assert "By batch" in (pages("awkward names").parent / "figures" / "samples.svg").read_text("utf-8")


def test_a_module_that_a_cohort_lacks_is_shown_as_not_measured(runs, pages):
    module = runs("five classes").fitted.labels["G0"]
    drawing = pages("five classes").parent / "figures" / f"module-{module}-classes.svg"
    assert drawing.read_text("utf-8").count("not measured") == 4
