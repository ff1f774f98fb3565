from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote import InputError
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.model.outcomes.classes import smallest_class
from eigenvote.model.training_set import gather_training
from eigenvote.settings.study import Study
from eigenvote.study.checks import check_cohorts


def check(train, *tests, positive="a", folds=5, most=12000, settings=(), **limits):
    cohorts = train if isinstance(train, list) else [train]
    source, given = {"expression": "in memory"}, dict(settings)
    adapt = given.pop("adapt", "auto")
    study = Study.in_memory(
        train=[source | {"name": cohort.name} for cohort in cohorts],
        tests={test.name: source | {"adapt": adapt} for test in tests},
        positive=positive,
        genes={"keep": 1 / 3, "max": most},
        validation={"folds": folds},
        limits=limits,
        gene_ids="none",
        **given,
    )
    training = gather_training(cohorts, study)
    dictionary = build_dictionary(training.genes, [], gene_ids="none", downloads={})
    return check_cohorts(training, {test.name: test for test in tests}, dictionary, study)


@pytest.fixture
def train(simulate_cohort):
    return simulate_cohort((30, 20))


@pytest.fixture
def other(simulate_cohort):
    return simulate_cohort((10, 10), seed=1, platform=1)


def only(findings):
    (problem,) = findings.problems
    return problem


def test_a_sound_study_is_summarised(train, other):
    half = replace(other, values=other.values.iloc[:, :150], genes=other.genes[:150])
    findings = check(train, replace(half, labels=half.labels.str.upper()), positive=" A")
    assert findings.problems == findings.warnings == ()
    assert findings.summary["gene_overlap"].tolist() == [1, 0.5]
    for expected in ("50 samples (30 a, 20 b)", "Scale: log. Transform: none.", "50.0%", "Expected memory"):
        assert expected in findings.text()


@pytest.mark.parametrize(
    ("folds", "voters", "size"), [(5, 5, 7), (0, 5, 5), (10, 5, 10), (2, 5, 10), (2, 1, 4)]
)
def test_smallest_class(folds, voters, size):
    assert smallest_class(folds, voters) == size


def test_classes(train, simulate_cohort):
    assert "`drop_classes: ['c']`" in only(check(simulate_cohort((20, 20, 6))))
    assert not check(simulate_cohort((20, 20, 6)), positive=None, folds=0).problems
    assert "only the class a" in only(check(simulate_cohort((20,))))
    assert "limits.min_samples" in only(check(train, min_samples=51))
    assert "Set `positive`" in only(check(train, positive=None))
    assert "not among the classes: a, b" in only(check(train, positive="z"))
    assert "needs 7 patients" in only(check(replace(train, patients=train.labels)))


def test_too_few_samples_or_genes_for_modules(train, simulate_cohort):
    small, settings = simulate_cohort((7, 7)), {"protocol": "paper", "networks": {"voters": 3}}
    assert "one outer fold leaves 3" in only(check(small, folds=2, settings=settings))
    assert not check(small, folds=3, settings=settings).problems
    assert not check(small, folds=2, settings=settings | {"modules": {"samples": "all"}}).problems

    settings = {"modules": {"min_size": 101}, "protocol": "paper"}
    assert "At most 100 of the 300" in only(check(train, settings=settings))
    assert not check(
        train, settings=settings | {"selection": {"filter": True}, "interactions": "edges.tsv"}
    ).problems


def test_all_problems_come_at_once(train, other):
    foreign = replace(
        other, values=other.values.add_suffix("_at"), genes=(other.genes + "_at").add_suffix("_at")
    )
    findings = check(train, replace(foreign, labels=other.labels + "x"), positive="z", max_memory_gb=0.1)
    causes = ("`positive`", "labels ax, bx", "0.0% of the training genes", "`genes.max`")
    assert all(cause in problem for cause, problem in zip(causes, findings.problems, strict=True))


@pytest.mark.parametrize(
    ("sound", "wrong", "cause"),
    [
        ({"modules": {"samples": "all"}}, {"modules": {"samples": "z"}}, "`modules.samples`: 'z'"),
        ({"subtypes": {"class": "B"}}, {"subtypes": {"class": "z"}}, "`subtypes.class`: 'z'"),
        ({"subtypes": {"class": "a", "count": 6}}, {"subtypes": {"class": "b", "count": 5}}, "has 20"),
        ({"remove": {"batches": ["site"]}}, {"remove": {"batches": ["sight"]}}, "Did you mean 'site'"),
        ({"remove": {"covariates": ["age"]}}, {"remove": {"covariates": ["site"]}}, "holds north"),
        ({"traits": ["age"]}, {"traits": ["Age"]}, "Did you mean 'age'"),
        ({"traits": ["age"]}, {"traits": ["site"]}, "'site' cannot be tested"),
        ({"remove": {"batches": ["site"]}}, {"remove": {"batches": ["ward"]}}, "cannot be told from ward"),
    ],
)
def test_settings_of_later_steps(train, sound, wrong, cause):
    fields = {"site": "north", "age": np.resize(["61", "n/a", "47,5"], 50), "ward": train.labels}
    train = replace(train, samples=pd.DataFrame(fields, train.values.index))
    assert not check(train, settings=sound).problems
    assert cause in only(check(train, settings=wrong))


@pytest.mark.parametrize(
    ("protocol", "absolute", "adapt", "refused"),
    [
        ("robust", (True, True), "auto", False),
        ("robust", (True, False), "auto", True),
        ("robust", (False, True), "auto", True),
        ("robust", (True, True), "reference", True),
        ("paper", (True, True), "auto", True),
        ("paper", (False, False), "none", False),
    ],
)
def test_a_cohort_too_small_to_be_its_own_reference(train, other, protocol, absolute, adapt, refused):
    train, few = replace(train, absolute=absolute[0]), other.subset(other.values.index[:9])
    few = replace(few, absolute=absolute[1], values=few.values - few.values.mean() * (not absolute[1]))
    settings = {"protocol": protocol, "adapt": adapt}
    problems = check(train, few, settings=settings).problems
    assert ["limits.min_reference" in problem for problem in problems] == [True] * refused
    assert not check(train, few, settings=settings, min_reference=9).problems


def test_a_small_part_of_the_training_source_needs_no_reference(train, other):
    cohorts = (train, other.subset(other.values.index[:3]))
    assert not check(*(replace(part, absolute=False, source="0a") for part in cohorts)).problems


def test_eigengenes_for_all_or_none(train, other):
    assert "all cohorts or for none" in only(check(train, replace(other, holds_eigengenes=True)))
    fewer = replace(other, values=other.values.drop(columns="G7"), genes=other.genes.drop("G7"))
    assert "G7 are missing" in only(
        check(*(replace(cohort, holds_eigengenes=True) for cohort in (train, fewer)))
    )


def test_a_specimen_twice_in_one_cohort(train):
    train.values.iloc[7] = train.values.iloc[3] + np.random.default_rng(0).normal(0.5, 0.03, 300)
    assert "S0_3 = S0_7" in check(train).text()
    assert not check(train, max_correlation=1).copies


@pytest.mark.parametrize("copy", [lambda x: x[4:5], lambda x: (x - x.mean()) / x.std()])
def test_a_training_specimen_in_a_test_cohort_under_another_name(train, copy):
    values = copy(train.values).add_prefix("new ", axis=0)
    test = replace(
        train.subset(train.values.index[: len(values)]).renamed(values.index), name="new", values=values
    )
    findings = check(train, test)
    assert findings.originals["new"]["new S0_4"] == "S0_4"
    assert "all its samples are specimens" in only(findings)


def test_a_patient_on_both_sides(train, other):
    train = replace(train, patients=train.labels.index.to_series(), source="0a")
    shared = replace(other, patients=other.labels.index.to_series().replace("S1_2", "s0_9"))
    assert "in the cohort cohort0 too: s0_9" in only(check(train, shared))
    assert not check(train, shared, max_shared_patients=1).problems
    assert "Set it in both" in only(check(train, replace(other, source=train.source)))


def test_an_outlier_is_a_warning(train):
    train.values.iloc[5] = np.random.default_rng(0).permutation(train.values.iloc[5])
    findings = check(train)
    assert (findings.problems, findings.outliers["sample"].tolist()) == ((), ["S0_5"])


def test_memory_follows_the_genes_that_are_kept(train):
    assert check(train).memory_gb - check(train, most=10).memory_gb == pytest.approx(
        4.5e-9 * (100**2 - 10**2)
    )


def test_ordinary_real_cohorts_are_accepted(real_cohort):
    assert not check(real_cohort("vantveer"), real_cohort("scanb", training=False), positive="ERpos").problems
    assert not check(real_cohort("mile", "disease"), positive="AML").problems
    assert "NUP-98 (1)" in only(check(real_cohort("chiaretti_all", "mol.biol"), positive=None))


def test_too_many_classes_are_refused(train):
    assert "limits.max_classes" in only(
        check(replace(train, labels=train.labels.index.to_series()), max_classes=9)
    )


def test_training_cohorts_show_what_they_share(train, simulate_cohort):
    second = simulate_cohort((20, 20), seed=1)
    second.values.iloc[2] = train.values.iloc[5]
    second = replace(second, values=second.values.iloc[:, 40:], genes=second.genes[40:])
    findings = check([train, second.renamed(train.values.index[:40])])
    assert not findings.problems
    assert findings.shared_genes.to_numpy().tolist() == [[300, 260], [260, 260]]
    assert "cohort1:S0_2 = cohort0:S0_5" in findings.text()
    assert findings.originals["left_out_cohort1"].to_dict() == {"S0_2": "cohort0:S0_5"}


def test_a_field_is_removed_from_the_cohorts_that_have_it(train, other):
    cohorts = [replace(train, samples=train.samples.assign(site=np.resize(["x", "y"], 50))), other]
    assert not check(cohorts, settings={"remove": {"batches": ["site"]}}).problems
    assert "no field 'ward'" in check(cohorts, settings={"remove": {"batches": ["ward"]}}).problems[0]


def test_a_tiny_training_cohort_or_a_misspelt_prior_is_refused(train, other):
    with pytest.raises(InputError, match="Too small: cohort1"):
        check([train, other.subset(other.values.index[:9])])
    assert "`networks.prior`: 'z'" in only(check(train, settings={"networks": {"prior": {"z": 0.1}}}))


def test_cohort_cannot_stand_for_class(train, other):
    cases, controls = (
        each.subset(each.labels.index[each.labels == name]) for each, name in ((train, "a"), (other, "b"))
    )
    assert "tell the cohorts apart" in only(check([cases, controls]))
    findings = check([train, controls])
    assert not findings.problems
    assert "there is no left_out_cohort0" in findings.text()


def test_a_training_cohort_without_common_genes_is_refused(train, other):
    problems = check([train, replace(other, genes="X" + other.genes)]).problems
    assert "Cohort cohort1: it has 0.0% of the training genes" in problems[1]
