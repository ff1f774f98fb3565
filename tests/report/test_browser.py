"""The page in Chromium, used as a reader would."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

from eigenvote.io.writing import table_text

LABELS = Path(__file__).with_name("labels.js").read_text()
CALLS = "#predictions .rows"


def column(browser, box, title):
    return browser.run(
        f"""{{ const box = document.querySelector("{box}");
        const place = [...box.querySelectorAll("th")].findIndex((cell) => cell.textContent === "{title}");
        [...box.querySelector("tbody").rows].map((row) => row.cells[place].textContent) }}"""
    )


def focus_heading(browser, box, title):
    browser.run(
        f'[...document.querySelectorAll("{box} th button")].find((b) => b.textContent === "{title}").focus()'
    )


def saved(browser, box):
    return browser.download(f"{box} .tools button:last-child")


def printed(browser):
    if not shutil.which("pdftotext"):
        pytest.skip("needs poppler's pdftotext")
    done = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=browser.pdf(), capture_output=True, check=True
    )
    return " ".join(done.stdout.decode().split())


@pytest.mark.parametrize("name", ["full", "options", "five classes", "awkward names", "cohorts"])
def test_the_page_is_whole_quiet_and_legible_and_fits_a4(browser, pages, name):
    browser.open(pages(name))
    assert browser.complaints() == browser.run('performance.getEntriesByType("resource")') == []
    assert browser.run("[...document.images].every((image) => image.naturalWidth)")
    assert browser.run("document.documentElement.scrollWidth <= innerWidth")
    assert browser.run(
        'document.querySelectorAll("figure a[download$=svg]").length === document.images.length'
    )
    assert browser.run(LABELS) == []
    assert browser.beyond_a4() == []


def test_an_outside_image_crowded_labels_and_a_wide_table_would_be_noticed(
    browser, runs, page_of, monkeypatch
):
    monkeypatch.setattr("eigenvote.report.figures.sheet.LINE", 4)
    page = page_of(runs("no network"))
    faults = '<main><img src="other.png"><table width="900"><td>wide</table>'
    page.write_text(page.read_text("utf-8").replace("<main>", faults), "utf-8")
    browser.open(page)
    assert "other.png" in str(browser.complaints())
    assert "figure-samples: b overlaps a" in browser.run(LABELS)
    assert "wide" in browser.beyond_a4()


def test_saved_tables_are_the_bytes_of_the_results_files(browser, runs, pages):
    page, tables = pages("full"), runs("full").tables
    browser.open(page)
    assert saved(browser, "#figure-performance").decode() == table_text(tables["metrics"])
    for name in ("samples", "eigengenes", "curves-cohort1"):
        assert saved(browser, f"#figure-{name}") == (page.parent / "figures" / f"{name}.tsv").read_bytes()
    calls = tables["predictions"].query("classifier == 'bayesian_network' and cohort == 'cohort1'")
    assert saved(browser, CALLS).decode() == table_text(calls)

    browser.type(f"{CALLS} input", "S1_12")
    assert saved(browser, CALLS).decode() == table_text(calls.query("sample == 'S1_12'"))
    browser.type("#figure-performance input", "cohort2 gene_score")
    row = tables["metrics"].query("cohort == 'cohort2' and classifier == 'gene_score'")
    assert saved(browser, "#figure-performance").decode() == table_text(row)


def test_a_saved_roc_figure_names_its_cohort(browser, pages):
    browser.open(pages("full"))
    assert b">ROC: cohort2<" in browser.download("#figure-curves-cohort2 a.save")


def test_names_stay_text_on_the_page_and_in_a_saved_table(browser, pages, markup):
    browser.open(pages("awkward names"))
    assert markup in column(browser, CALLS, "Sample")
    assert browser.run("document.title") == "small: eigenvote report"
    assert pd.read_csv(BytesIO(saved(browser, CALLS)), sep="\t")["sample"][:2].tolist() == [markup, "'=1+1"]


def test_tab_runs_from_top_to_bottom(browser, pages):
    browser.open(pages("no network"))
    browser.run("stops = []; addEventListener('focusin', (event) => stops.push(event.target))")
    every = "[...document.querySelectorAll('a, button, input, select, summary')]"
    controls = f"{every}.filter((each) => each.checkVisibility())"
    for _ in range(browser.run(f"{controls}.length + document.querySelectorAll('.scroll, .drawing').length")):
        browser.press("Tab")
    assert browser.run(f"{controls}.filter((each) => !stops.includes(each)).length") == 0
    assert browser.run("stops.filter((each) => each.closest('th')).length") > 20


def test_keys_sort_a_table_and_still_scroll(browser, pages):
    browser.open(pages("full"))
    focus_heading(browser, CALLS, "Probability")
    browser.press("Enter")
    rising = list(map(float, column(browser, CALLS, "Probability")))
    assert rising == sorted(rising) != rising[::-1]
    browser.press(" ")
    assert list(map(float, column(browser, CALLS, "Probability"))) == rising[::-1]
    assert pd.read_csv(BytesIO(saved(browser, CALLS)), sep="\t")["sample"].tolist() == column(
        browser, CALLS, "Sample"
    )
    browser.run("addEventListener('keydown', (event) => { trapped = event.defaultPrevented })")
    browser.press("PageDown")
    assert browser.run("trapped") is False
    focus_heading(browser, CALLS, "Sample")
    browser.press("Enter")
    assert column(browser, CALLS, "Sample") == [f"S1_{number}" for number in range(70)]


def test_the_filter_takes_whole_words_and_never_cuts_a_number(browser, pages):
    browser.open(pages("forty modules"))
    for term, expected in (("me1", ["ME1"]), ("E10", ["ME10"]), ("(", [])):
        browser.type("#modules .rows input", term)
        assert column(browser, "#modules .rows", "Module") == expected


def test_wrong_calls_can_be_picked_out(browser, runs, pages):
    browser.open(pages("noise"))
    browser.run(
        f'{{ const pick = document.querySelector("{CALLS} select"); pick.value = "wrong"; pick.onchange() }}'
    )
    calls = (
        runs("noise").tables["predictions"].query("classifier == 'bayesian_network' and cohort == 'cohort1'")
    )
    assert column(browser, CALLS, "Sample") == calls.query("truth != predicted")["sample"].tolist() != []


def test_a_genes_module_is_found_and_links_unfold_it(browser, runs, pages):
    module = runs("full").fitted.labels["G1"]
    is_open = "document.getElementById('module-{}').open".format
    browser.open(pages("full"), "#module-3")
    assert browser.run(is_open(3))
    assert browser.run(
        "Math.abs(document.getElementById('module-3').getBoundingClientRect().top) < innerHeight"
    )
    browser.run("new Promise((done) => { addEventListener('hashchange', done); location.hash = 'module-2' })")
    assert browser.run(is_open(2))

    browser.open(pages("full"))
    browser.type("search input", "g1")
    assert browser.run("document.querySelector('output').innerText") == f"G1 is in ME{module}"
    assert not browser.run(is_open(module))
    browser.press("Enter")
    assert browser.run(is_open(module))
    browser.type("search input", "TP53")
    assert "TP53 is not among" in browser.run("document.querySelector('output').innerText")


def test_paper_shows_folded_parts_last_columns_and_what_was_left_out(browser, runs, pages):
    browser.open(pages("no network"))
    browser.type("#modules .rows input", "ME2")
    text = printed(browser)
    for phrase in ("min_gene_overlap", "ME3 by class", "Gene coverage", "Filtered by “ME2”: 1 of 3 rows"):
        assert phrase in text
    assert "; only the first 500 are shown" in text
    last = runs("no network").tables["metrics"].iloc[0]
    assert f"{last.brier:.3f} {last.majority_rate:.1%}" in text
