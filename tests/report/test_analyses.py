"""Hubs, sample quality, gene sets and exports, on the runs that the page is tested with."""

import warnings

import networkx
import numpy as np
import pandas as pd
import pytest

from eigenvote.errors import InputError
from eigenvote.evaluation.exports import export_networks
from eigenvote.evaluation.module_checks import study_gene_sets
from eigenvote.evaluation.sample_quality import sample_quality


def test_hubs_and_variance_explained_follow_from_correlations(runs):
    run = runs("awkward names")
    for module, hubs in run.tables["hubs"].groupby("module"):
        genes = run.examples.profiles.genes.loc[:, run.fitted.labels == module]
        kme = genes.corrwith(run.eigengenes["train"][f"ME{module}"])
        assert hubs["gene"].tolist() == kme.abs().nlargest(20).index.tolist()
        np.testing.assert_allclose(hubs["kme"], kme[hubs["gene"]])
        first_component = np.linalg.eigvalsh(genes.corr())[-1] / genes.shape[1]
        assert run.overview.loc[f"ME{module}", "variance_explained"] == pytest.approx(first_component)


def test_planted_modules_are_preserved_and_eigengenes_leave_only_headers(runs):
    preservation = runs("full").tables["preservation"]
    assert preservation.query("cohort == 'cohort1' and module <= 3")["z_summary"].min() > 5
    for name in ("hubs", "enrichment", "preservation"):
        table = runs("noise").tables[name]
        assert table.empty
        assert table.columns[0] == "module"
        assert table.columns.equals(runs("full").tables[name].columns)


def test_an_outlier_is_judged_within_its_own_cohort():
    draws = np.random.default_rng(0)
    train, shifted = (pd.DataFrame(draws.normal(centre, 1, (100, 6))) for centre in (0, 5))
    train[0] *= 2
    train -= train.mean()
    shifted.loc[7] = 0
    shifted[5] = np.nan
    table = sample_quality({"train": train, "test": shifted})
    assert table.loc[table["outlier"], ["cohort", "sample"]].to_numpy().tolist() == [["test", 7]]
    assert table["pc1"][:100].var() == pytest.approx(np.linalg.eigvalsh(train.cov())[-1])


def test_gene_sets_are_translated_into_the_training_ids(tmp_path):
    (tmp_path / "sets.gmt").write_text("set\t\t2099\t7157\n")
    (tmp_path / "ids.tsv").write_text("entrez\tsymbol\n2099\tESR1\n7157\tTP53\n")
    arguments = tmp_path / "sets.gmt", pd.Series(["ESR1", "GATA3"])
    assert study_gene_sets(
        *arguments, gene_ids=str(tmp_path / "ids.tsv"), downloads={}
    ).dropna().tolist() == ["ESR1"]
    with pytest.raises(InputError, match="none of the training genes"):
        study_gene_sets(*arguments, gene_ids="none", downloads={})


def test_exports_load_in_networkx_and_pgmpy(runs, tmp_path):
    model = runs("awkward names").model
    with warnings.catch_warnings(action="ignore"):  # pgmpy and its parser warn of their own imports
        from pgmpy.readwrite import BIFReader

        export_networks(model, None, tmp_path)
        discrete = BIFReader(tmp_path / "voter5.bif").get_model()
    pairs = {"consensus": model.network.arcs, "voter5": model.network.voters[4].arcs}
    for name, arcs in pairs.items():
        graph = networkx.read_graphml(tmp_path / f"{name}.graphml")
        assert set(graph.edges) == set(zip(arcs["source"], arcs["target"], strict=True))
        assert set(graph) == {*model.features.eigengenes.names, "Effect"}
    assert set(discrete.edges) == set(graph.edges)


def test_a_module_network_has_no_bif(runs, tmp_path):
    export_networks(runs("full").model, None, tmp_path)
    assert {file.suffix for file in tmp_path.iterdir()} == {".graphml", ".json"}
    genes = set(networkx.read_graphml(tmp_path / "tnc.graphml"))
    assert genes >= set(runs("full").model.classifiers["tnc"].signature)


def test_selected_subnetworks_are_exported(runs, tmp_path):
    run = runs("options")
    export_networks(run.model, run.selection, tmp_path)
    genes = pd.read_csv(tmp_path / "selection.tsv", sep="\t")
    assert set(networkx.read_graphml(tmp_path / "subnetworks.graphml")) == set(
        genes["gene"][genes["selected"]]
    )
