from types import SimpleNamespace

import pytest

from eigenvote.cli.study import run


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("s.yaml --cores 1", "--configfile=s.yaml --cores 1"),
        ("--cores 1 s.yaml", "--configfile=s.yaml --cores 1"),
        ("--profile cores --config a=b.yaml s.yaml", "--configfile=s.yaml --profile cores --config a=b.yaml"),
        ("--configfile s.yaml t.yaml", "--cores=all --configfile s.yaml t.yaml"),
        ("-n results/x/metrics.tsv", "--cores=all -n results/x/metrics.tsv"),
    ],
)
def test_the_study_stands_anywhere_and_cores_are_set_only_if_nothing_else_does(
    tmp_path, monkeypatch, typed, passed
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text("name: s\n")
    (tmp_path / "cores").mkdir()
    (tmp_path / "cores" / "config.yaml").write_text("cores: 1\n")
    command = []
    monkeypatch.setattr("snakemake.cli.main", command.extend)
    run(SimpleNamespace(args=typed.split()))
    assert " ".join(command[1:]) == passed
