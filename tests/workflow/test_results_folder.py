"""A run loses no file of the user's, and leaves none of its own that the settings no longer ask for."""

import pytest

from eigenvote.study.results_folder import UNFINISHED, folder_problems

STUDY = {"name": "study", "positive": "b", "validation": {"folds": 0}, "classifiers": ["bayesian_network"]}


def test_stale_files_go_and_the_users_stay(tmp_path, run_workflow, write_cohort, simulate_cohort):
    study, results = STUDY | {"train": write_cohort(simulate_cohort())}, tmp_path / "results" / "study"
    own = [results / name for name in ("notes.tsv", "figures/mine.svg", "networks/mine.graphml")]
    for file in own:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    run_workflow(tmp_path, study | {"panel": {"genes": 20}, "subtypes": {"class": "a"}}, cores=2)
    assert len(extra := [*results.glob("panel*"), *results.glob("subtype*")]) == 5
    assert not (results / UNFINISHED).exists()

    # A run that ends early leaves a new model beside the old metrics.
    run_workflow(tmp_path, study | {"seed": 2}, "results/study/model.eigenvote", cores=2)
    assert (results / UNFINISHED).exists()
    run_workflow(tmp_path, study | {"seed": 2}, cores=2)
    assert not any(file.exists() for file in [*extra, results / UNFINISHED, *results.glob("figures/panel*")])
    assert [file.read_text() for file in own] == ["mine"] * 3


def test_a_run_that_would_write_over_its_input_is_refused(
    tmp_path, run_workflow, write_cohort, simulate_cohort
):
    train, sheet = write_cohort(simulate_cohort()), tmp_path / "results" / "study" / "traits.tsv"
    sheet.parent.mkdir(parents=True)
    before = (tmp_path / train["samples"]).rename(sheet).read_bytes()
    done = run_workflow(tmp_path, STUDY | {"train": train | {"samples": str(sheet)}}, succeeds=False)
    assert "traits.tsv is an input" in done.stdout
    assert sheet.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "refused"),
    [("link.tsv", True), ("run/work/x.tsv", True), ("run", True), ("run/sheet.tsv", False)],
)
def test_inputs_are_known_by_where_they_really_lie(tmp_path, name, refused):
    (tmp_path / "link.tsv").symlink_to(written := tmp_path / "run" / "metrics.tsv")
    assert len(list(folder_problems(tmp_path / "run", [str(written)], [str(tmp_path / name)]))) == refused


def test_a_folder_that_cannot_be_written_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions do not bind root
    assert "written to" in next(folder_problems(tmp_path / "results" / "study", [], []))
