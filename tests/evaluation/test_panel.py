from eigenvote.evaluation.panel import score_panels, sizes_table
from eigenvote.evaluation.study_scores import scorers
from eigenvote.model.fitting import fit_features, fit_genes
from eigenvote.model.outcomes.classes import Classes
from eigenvote.model.panel import cut_panels
from eigenvote.model.splits import study_splits
from eigenvote.settings.study import Study


def test_a_cohort_is_left_out_of_the_steps_that_cannot_score_it(simulate_cohort):
    train, tests = [simulate_cohort()], [simulate_cohort((3, 3), seed=1), simulate_cohort((9, 9), seed=2)]
    study = Study.in_memory(
        tests={test.name: {"expression": "in memory"} for test in tests},
        genes={"keep": 0.4},
        networks={"count": 3, "voters": 1},
        validation={"folds": 0},
    )
    training, splits = fit_genes(train, Classes(("a", "b")), study), study_splits(train, study)
    models = cut_panels(training, fit_features(training, study), study, genes=50, threads=1)
    panels = score_panels(models, scorers(splits[0], train, tests, {}, study))
    sizes = sizes_table(splits, [panels]).groupby("cohort")["genes"].agg(set)
    assert sizes["cohort2"] - sizes["cohort1"] == {5, 10}
    assert 50 in sizes["cohort1"]
