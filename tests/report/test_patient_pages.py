"""`eigenvote predict --pages`: what a page says, where it is written, and what the model holds for it."""

import re
import zipfile
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from eigenvote.cli.main import app
from eigenvote.evaluation.guides import with_validation
from eigenvote.model.model_file import open_model, save_model
from eigenvote.report.patient.files import file_names

from .conftest import MARKUP

AWKWARD = ["../../up", "a/b", "a_b", "A_B", "CON", MARKUP, "患者", "x" * 300]


@pytest.fixture(scope="module")
def folder(runs, tmp_path_factory):
    """A saved model, and a file of its own platform with awkward ids and one constant sample."""
    run, folder = runs("full"), tmp_path_factory.mktemp("patients")
    model = with_validation(run.model, run.scores, run.tables["enrichment"], run.study)
    save_model(model.keeping(["gene_score"]), folder / "model.eigenvote")
    values = run.cohorts["cohort1"].values[:12].copy()
    values.index = [*AWKWARD, "S1", "S2", "S3", "flat"]
    values.loc["flat"] = 8.0
    values.T.round(3).to_csv(folder / "new.tsv", sep="\t", index_label="gene")
    return folder


def predict(folder, pages, *flags, model="model.eigenvote"):
    arguments = ["predict", folder / model, folder / "new.tsv", "--pages", pages, *flags]
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def calls(folder):
    done = predict(folder, folder / "pages")
    assert done.exit_code == 0, done.output or done.exception
    return pd.read_csv(StringIO(done.stdout), sep="\t", index_col=0)


def text_of(browser, page):
    browser.open(page)
    return " ".join(browser.run("document.body.innerText").split())


def test_a_page_says_what_the_table_and_the_validation_say(browser, runs, folder, calls):
    text, own = text_of(browser, folder / "pages" / "S1.html"), calls.loc["S1"]
    assert f"Result {own.predicted} Probability of {own.predicted}" in text
    assert "For research only" in text and "small: bayesian_network" in text and "S2" not in text
    assert f"add up to the score, {own.score:+.2f}" in text
    assert re.search(rf"For {own.predicted} ME\d+ [+-]\d.*? G\d+, G\d+.*? set \d", text)

    folds = (
        runs("full")
        .tables["predictions"]
        .query("classifier == 'bayesian_network' and cohort == 'cross_validation'")
    )
    column = f"probability_{own.predicted}"
    alike = folds[(folds["predicted"] == own.predicted) & (folds[column] >= 0.9)]
    assert own[column] >= 0.9
    assert f"2-fold cross-validation, {alike['truth'].eq(own.predicted).sum()} of {len(alike)} calls" in text


def test_a_page_asks_for_nothing_and_prints_on_one_sheet(browser, folder, calls):
    browser.open(folder / "pages" / file_names(AWKWARD)[5])
    assert browser.run("document.querySelector('h1').textContent") == f"Sample {MARKUP}"
    assert browser.complaints() == browser.run('performance.getEntriesByType("resource")') == []
    assert browser.beyond_a4() == []
    assert len(re.findall(rb"/Type\s*/Page\b", browser.pdf())) == 1


def test_a_withheld_sample_gets_its_cause_and_no_hint_of_a_class(browser, folder, calls):
    text = text_of(browser, folder / "pages" / "flat.html")
    assert "No call: constant" in text and "Check the file" in text
    assert not re.search(r"Probability|ME\d|this sample's result", text)


def test_every_id_gets_a_file_of_its_own_inside_the_folder(folder, calls):
    names = [page.name for page in (folder / "pages").iterdir()]
    assert len(set(map(str.lower, names))) == len(calls) == len(list(folder.parent.rglob("*up*.html"))) + 11
    assert all(re.fullmatch(r"\w[\w.-]{0,110}\.html", name, re.ASCII) for name in names)
    assert "con.html" not in map(str.lower, names)


def test_only_earlier_pages_are_replaced(folder, calls, tmp_path):
    assert predict(folder, folder / "pages").exit_code == 0
    (tmp_path / "S2.html").write_text("my notes")
    assert "would be lost" in str(predict(folder, tmp_path).exception)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("S2.html", "my notes")]
    assert "is a file" in str(predict(folder, folder / "new.tsv").exception)


def test_another_classifier_has_its_own_record_and_names_no_module(folder, tmp_path):
    assert predict(folder, tmp_path, "--classifier", "gene_score").exit_code == 0
    page = (tmp_path / "S1.html").read_text()
    assert "2-fold cross-validation" in page and "Only the network names modules" in page


@pytest.mark.parametrize(
    ("outcome", "phrases"),
    [
        ("survival", ["Survival at", "had the event first", "Raising the risk", "With age too"]),
        (
            "continuous",
            ["95% prediction interval", "missed the truth by", "Raising the estimate", "With age too"],
        ),
    ],
)
def test_other_outcomes_get_their_own_result(browser, runs, tmp_path, outcome, phrases):
    run = runs(outcome)
    save_model(
        with_validation(run.model, run.scores, run.tables["enrichment"], run.study),
        tmp_path / "model.eigenvote",
    )
    run.cohorts["train"].values[:3].T.to_csv(tmp_path / "new.tsv", sep="\t", index_label="gene")
    run.cohorts["train"].samples.to_csv(tmp_path / "sheet.tsv", sep="\t", index_label="sample")
    done = predict(tmp_path, tmp_path / "pages", "--samples", tmp_path / "sheet.tsv")
    estimate = pd.read_csv(StringIO(done.stdout), sep="\t").iloc[0, 1]
    text = text_of(browser, tmp_path / "pages" / "S0_0.html")
    assert [phrase for phrase in phrases if phrase in text] == phrases
    assert float(re.search(r"add up to the [a-z ]+, (\S+\d)", text)[1]) == pytest.approx(estimate, abs=0.05)


@pytest.mark.parametrize("name", ["robust", "paper"])
def test_a_model_of_the_first_release_gets_pages(r_results, tmp_path, name):
    samples = r_results / "models" / "simulated_samples.tsv"
    (tmp_path / "new.tsv").symlink_to(samples)
    model = samples.with_name(f"format1-{name}.eigenvote")
    done = predict(tmp_path, tmp_path / "pages", "--reference", samples, model=model)
    first = pd.read_csv(StringIO(done.stdout), sep="\t").iloc[0]
    page = (tmp_path / "pages" / f"{first['sample']}.html").read_text()
    assert f"<strong>{first.predicted}</strong>" in page and f"For {first.predicted}" in page
    assert "does not record how often" in page


def test_the_model_holds_no_array_by_sample(runs, folder):
    with zipfile.ZipFile(folder / "model.eigenvote") as archive:
        assert b"S0_1" not in archive.read("manifest.json")
    guide, training = open_model(folder / "model.eigenvote").guide, runs("full").scores["train"]
    assert guide.means.shape == (2, training.explanation.levels.shape[1])
    assert not np.isin(guide.means, training.explanation.levels).any()
    assert training.explanation.levels.std().between(0.6, 1.5).all()
    assert guide.records["bayesian_network"].calls.sum() == len(training.truth)


def test_drivers_name_the_side_the_genes_and_the_level(runs):
    run = runs("full")
    scores, table = run.scores["cohort1"], run.tables["contributions"].query("cohort == 'cohort1'")
    row = int(table["score"].astype(float).argmin())
    module = table.filter(regex="^ME").astype(float).iloc[row].idxmin()
    side, name, genes, level, move = re.match(
        r"For (\w): (ME\d+) \((.+?)\) is (\w+), (\S+\d)", scores.details["drivers"].iloc[row]
    ).groups()
    assert (side, name, move) == ("a", module, f"{table[module].iloc[row]:+.1f}")
    assert level == ("high" if scores.eigengenes[module].iloc[row] > 0 else "low")
    said = scores.details["drivers"].str.extractall(r"(ME\d+) \(.+?\) is (?:slightly )?(high|low), ([+-])")
    assert said.groupby([0, 1])[2].nunique().eq(1).all()
    assert {f"ME{run.fitted.labels[gene]}" for gene in genes.split(", ")} == {module}
