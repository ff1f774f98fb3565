from eigenvote.settings.study import Study
from eigenvote.study.preflight import preflight


def test_unreadable_gene_sets_are_reported_with_the_other_problems(tmp_path):
    (tmp_path / "sets.gmt").write_text("pathway,description,TP53,ESR1\n")
    train = {"expression": str(tmp_path / "absent.tsv"), "label": "label"}
    _, problems = preflight(Study.in_memory(train=train, gene_sets=str(tmp_path / "sets.gmt")))
    assert "absent.tsv" in problems[0]
    assert "is no gene set" in problems[1]


def test_gene_sets_and_interactions_must_share_a_gene_with_training(tmp_path, monkeypatch, simulate_cohort):
    monkeypatch.chdir(tmp_path)
    cohort = simulate_cohort()
    cohort.values.T.to_csv("values.csv", index_label="gene")
    cohort.samples.to_csv("samples.csv", index_label="sample")
    train = {"expression": "values.csv", "samples": "samples.csv", "label": "label"}
    knowledge = {"gene_sets": "sets.gmt", "interactions": "edges.tsv"}
    study = Study.in_memory(positive="a", train=train, gene_ids="none", **knowledge)
    for gene, refused in (("g1", []), ("ESR1", list(knowledge))):
        (tmp_path / "sets.gmt").write_text(f"pathway\t\tTP53\t{gene}\n")
        (tmp_path / "edges.tsv").write_text(f"TP53\t{gene}\n")
        assert [problem.partition(":")[0] for problem in preflight(study)[1]] == refused
