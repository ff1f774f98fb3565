import re

import pytest

from eigenvote.settings.schema import WORKFLOW, complete, find_problems, load_schema
from eigenvote.settings.study_file import read_study

LEAST = {"name": "study", "train": {"expression": "values.tsv"}}
TWO = [{"name": name, "expression": "values.tsv"} for name in "ab"]


@pytest.mark.parametrize("path", sorted((WORKFLOW / "config").glob("*.yaml")), ids=lambda path: path.name)
def test_shipped_studies_are_valid(path):
    config, problems = read_study(path)
    assert problems + find_problems(config) == []


def test_defaults_fill_what_is_left_out_or_empty():
    study = complete(LEAST | {"networks": {"count": 50.0}, "tests": None, "name": 2024})
    assert (study["name"], study["protocol"], study["tests"]) == ("2024", "robust", {})
    assert repr([study["networks"]["count"], study["networks"]["voters"]]) == "[50, 5]"
    assert "svm_top33" in study["classifiers"]
    assert "svm_top33" not in complete(LEAST | {"train": {"eigengenes": "values.tsv"}})["classifiers"]


def test_values_with_one_reading_are_taken_as_meant():
    typed = LEAST | {"protocol": "Paper", "seed": "7", "selection": {"fdr": "1e-2"}, "classifiers": "TNC"}
    meant = LEAST | {"protocol": "paper", "seed": 7, "selection": {"fdr": 0.01}, "classifiers": ["tnc"]}
    assert find_problems(typed) == []
    assert complete(typed) == complete(meant)


def test_an_optional_cohort_without_its_file_is_set_aside():
    tests = {
        "here": {"expression": __file__, "optional": True},
        7: {"expression": "absent", "optional": True},
    }
    remote = ["GDS507", "cbioportal:brca", "https://example.org/a.tsv"]
    tests |= {f"remote{n}": {"expression": name, "optional": True} for n, name in enumerate(remote)}
    study = complete(LEAST | {"tests": tests})
    assert (len(study["tests"]), list(study["absent_tests"])) == (4, ["7"])


def test_keys_and_dates_stay_as_typed(tmp_path):
    text = "a: &a {yes: 1, 01: 2020-01-05, null: no}\nb: {<<: *a, 1: x}\n"
    (tmp_path / "study.yaml").write_text(text)
    typed = {"yes": 1, "01": "2020-01-05", "null": False}
    assert read_study(tmp_path / "study.yaml") == ({"a": typed, "b": typed | {"1": "x"}}, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"netwroks": {}, "seed": 2}, "netwroks: there is no such setting. Did you mean 'networks'?"),
        ({"tests": {"new": {"expression": "x", "lable": "y"}}}, "tests.new.lable: there is no such setting"),
        ({"classifiers": ["svm_radail"]}, "Did you mean 'svm_radial'?"),
        ({"classifiers": 3}, "expected a list"),
        ({"train": {"expression": "x", "filter": {"tissue": None}}}, "train.filter.tissue: expected"),
        ({"genes": {"keep": float("nan")}}, "genes.keep: expected a number"),
        ({"genes": {"keep": "33%"}}, "genes.keep: expected a number"),
        ({"validation": {"folds": 1}}, "0, or a whole number from 2"),
        ({"name": "../up"}, "plain word"),
        ({"tests": {"a b": {"expression": "x"}}}, "plain word"),
        ({"tests": {"train": {"expression": "x"}}}, "'train' is reserved"),
        ({"tests": ["x"]}, "tests: expected indented"),
        ({"train": {"label": "y"}}, "either `expression` or `eigengenes`"),
        ({"train": {"expression": "x", "classes": {True: 1}}}, "Put it in quotes"),
        ({"networks": {"count": 10**9}}, "1,000,000,000 is past the limit of 100,000"),
        ({"train": []}, "train: [] should be non-empty"),
        ({"train": [{"expression": "x"}]}, "train.0: 'name' is a required"),
        ({"train": [{"name": "a", "expression": "x", "lable": "y"}]}, "Did you mean 'label'"),
        ({"train": [{"name": "a", "expression": "x"}] * 2}, "Two cohorts are named 'a'"),
        ({"train": TWO, "tests": {"b": {"expression": "x"}}}, "Two cohorts are named 'b'"),
        ({"train": TWO, "tests": {"left_out_b": {"expression": "x"}}}, "'left_out_b' is reserved"),
        ({"train": TWO, "protocol": "paper"}, "learns from one cohort"),
        ({"train": None}, "'train' is a required"),
        ({"selection": {"filter": True}}, "Give `interactions`"),
        ({"train": {"eigengenes": "x"}, "panel": {"genes": 9}}, "needs genes"),
        ({"train": {"eigengenes": "x"}, "classifiers": ["gene_score"]}, "all need genes"),
    ],
)
def test_a_problem_names_its_key_and_remedy(change, message):
    (problem,) = find_problems(LEAST | change)
    assert message in problem


@pytest.mark.parametrize("text", ["name: a\nname: b\n", "train:\n\tlabel: a\n"])
def test_yaml_that_would_mislead_is_refused_with_its_line(tmp_path, text):
    (tmp_path / "study.yaml").write_text(text)
    assert "line 2" in read_study(tmp_path / "study.yaml")[1][0]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "limit"),
    [(LAUGHS, "200,000 values"), ("a: " + "[" * 5000 + "]" * 5000, "nest"), ("a: &a [*a]", "20 levels")],
    ids=["aliases", "levels", "loop"],
)
def test_yaml_past_a_limit_is_refused(tmp_path, text, limit):
    (tmp_path / "study.yaml").write_text(text)
    assert limit in read_study(tmp_path / "study.yaml")[1][0]


def test_every_setting_is_documented():
    words = set(re.findall(r"\w+", (WORKFLOW / "config" / "README.md").read_text()))
    for key, section in load_schema()["properties"].items():
        assert {key, *section.get("properties", {})} <= words
