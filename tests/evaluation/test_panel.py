from eigenvote.evaluation.panel import cut_panel, score_where_possible, sizes_table
from eigenvote.genes.choice import choose_genes
from eigenvote.model.fitting import fit_modules
from eigenvote.settings.schema import complete


def test_a_cohort_is_left_out_of_the_steps_that_cannot_score_it(simulate_cohort):
    study = complete({"name": "small", "train": {"expression": "x"}, "networks": {"count": 3, "voters": 1}})
    train, tests = simulate_cohort(), [simulate_cohort((3, 3), seed=1), simulate_cohort((9, 9), seed=2)]
    training = choose_genes(train, ("a", "b"), keep=0.4, most=300)
    labels = fit_modules(training, study["modules"], protocol="robust", threads=1).labels
    how = {test.name: "auto" for test in tests}

    def score(model):
        return score_where_possible(model, train, tests, how=how, limits=study["limits"])

    panel = cut_panel(training, labels, None, score, genes=50, study=study, threads=1)
    sizes = sizes_table(panel, []).groupby("cohort")["genes"].agg(set)
    assert sizes["cohort2"] - sizes["cohort1"] == {5, 10}
    assert 50 in sizes["cohort1"]
