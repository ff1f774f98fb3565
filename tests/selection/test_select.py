import networkx
import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import eigenvote
from eigenvote.errors import InputError
from eigenvote.selection.graphml import write_graphml
from eigenvote.selection.select import fit_selection, select_on_network
from eigenvote.selection.settings import METHODS


def test_subnetworks_are_the_connected_groups_of_selected_genes(study, selection):
    genes = selection.genes
    assert genes.index.tolist() == study.pvalues.index.tolist()
    network = networkx.from_pandas_edgelist(study.edges).subgraph(genes.index[genes["selected"]])
    assert set(map(frozenset, selection.edges.to_numpy())) == set(map(frozenset, network.edges))
    groups = [frozenset(group.index) for number, group in genes.groupby("subnetwork") if number]
    assert set(groups) == {
        frozenset(part) for part in networkx.connected_components(network) if len(part) > 1
    }
    assert groups == sorted(groups, key=len, reverse=True)


@pytest.mark.parametrize("fdr", [0.01, 0.05, 0.2])
def test_the_bayesian_fdr_is_kept(study, selection, fdr):
    genes = eigenvote.select_on_network(study.pvalues, study.edges, fdr=fdr)
    assert 1 - genes["probability"][genes["selected"]].mean() <= fdr
    assert np.sign(genes["selected"].sum() - selection.genes["selected"].sum()) == np.sign(fdr - 0.05)


@pytest.mark.parametrize("method", ["em", "full"])
def test_the_seed_decides_the_result_and_threads_do_not(study, method):
    first, second, third = (
        select_on_network(
            study.pvalues, study.edges, method, seed=seed, threads=threads, chains=3, sweeps=300
        )
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    assert not first.equals(third)


def test_given_pi_and_rho_are_kept(study):
    selection = fit_selection(study.pvalues, study.edges, pi=0.1, rho=3, sweeps=200)
    assert (selection.pi, selection.rho) == pytest.approx((0.1, 3))


def test_chains_stuck_at_their_starts_are_reported(study, selection):
    assert selection.diagnostics.converged
    assert selection.notes == ()
    clique = pd.DataFrame(networkx.complete_graph(study.pvalues.index[:50]).edges)
    stuck = fit_selection(study.pvalues[:50], clique, pi=0.5, rho=100)
    assert "not converged" in stuck.notes[-1]


def test_loops_repeats_reversals_and_strangers_change_nothing(study, selection):
    extra = [("g1", "g1"), ("g1", None), ("g2", "stranger")]
    rows = [*study.edges.to_numpy()[::-1, ::-1], *study.edges.to_numpy()[:10], *extra]
    messy = fit_selection(study.pvalues, pd.DataFrame(rows))
    pd.testing.assert_frame_equal(messy.genes, selection.genes)
    assert "1 (stranger)" in messy.notes[0]
    assert messy.notes[1].endswith("incomplete: 12.")


def test_numeric_ids_meet_their_text(study, selection):
    edges = study.edges.map(lambda gene: float(gene[1:]))
    genes = select_on_network(study.pvalues.rename(lambda gene: gene[1:]), edges)
    np.testing.assert_array_equal(genes["probability"], selection.genes["probability"])


def test_genes_without_a_pvalue_are_judged_by_their_neighbours(study):
    hidden = study.pvalues.index[::10]
    listed = study.pvalues.drop(hidden)
    assert len(select_on_network(listed, study.edges)) == len(listed)
    for genes in (
        select_on_network(listed, study.edges, infer_unlisted=True),
        select_on_network(listed.reindex(study.pvalues.index), study.edges),
    ):
        means = genes.loc[hidden, "probability"].groupby(study.relevant).mean()
        assert means[True] > 0.5 > 0.2 > means[False]


@pytest.mark.parametrize("method", METHODS)
def test_isolated_genes_and_pvalues_of_0_and_1(study, method):
    alone = pd.Series([0, 1e-300, 1e-9, 1e-3, 0.1, 0.6, 1], list("abcdefg"))
    pvalues = pd.concat([study.pvalues.mask(study.pvalues > 0.9, 1), alone])
    genes = select_on_network(pvalues, study.edges, method, sweeps=500)
    assert genes["probability"].between(0, 1).all()
    assert genes.loc[alone.index, "probability"].is_monotonic_decreasing
    assert genes.loc[["a", "b", "c", "g"], "selected"].tolist() == [True, True, True, False]


@pytest.mark.parametrize("method", ["em", "dpm", "full"])
@pytest.mark.parametrize(("pvalue", "selected"), [(0, True), (0.5, False), (1, False)])
def test_equal_pvalues(method, pvalue, selected):
    edges = pd.DataFrame(networkx.path_graph(30).edges)
    selection = fit_selection(pd.Series([pvalue] * 30), edges, method, sweeps=200)
    assert (selection.genes["selected"] == selected).all()
    assert any("Nearly all" in note for note in selection.notes) == selected


def test_one_gene_and_no_edge():
    assert select_on_network(pd.Series({"a": 1e-12}), pd.DataFrame())["selected"].tolist() == [True]


def test_z_statistics_stand_for_two_sided_pvalues_and_signs(study):
    statistics = pd.Series(np.random.default_rng(1).normal(-3 * study.relevant), study.pvalues.index)
    pd.testing.assert_frame_equal(
        select_on_network(statistics, study.edges, statistics=True, sweeps=200),
        select_on_network(2 * ndtr(-statistics.abs()), study.edges, signs=np.sign(statistics), sweeps=200),
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"method": "ful"}, "Did you mean 'full'"),
        ({"fdr": 5}, "fdr is 5"),
        ({"pi": 0}, "pi is 0"),
        ({"rho": -1}, "rho is -1"),
        ({"sweeps": 5}, "at least 100"),
        ({"chains": 0}, "chains must be"),
        ({"seed": -1}, "seed must be"),
        ({"pvalues": [0.1, 0.2]}, "Series indexed by gene"),
        ({"pvalues": pd.Series({"a": 3.2})}, "a has 3.2"),
        ({"pvalues": pd.Series({"a": "<0.01"})}, "a has '<0.01'"),
        ({"pvalues": pd.Series({"a": np.nan})}, "no p-values"),
        ({"pvalues": pd.Series([0.1, 0.2], ["a", "a"])}, "several p-values: a"),
        ({"signs": pd.Series([1, -1])}, "Index the signs by gene"),
        ({"signs": pd.Series({"a": 2.0, "b": 0.5})}, "No sign is negative"),
        ({"signs": pd.Series({"a": True, "b": False})}, "No sign is negative"),
        ({"edges": pd.DataFrame({"gene": ["a"]})}, "two columns"),
        ({"edges": pd.DataFrame([(2099, 2625)])}, r"\(2099, 2625\).*one kind of id"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message):
    arguments = {"pvalues": pd.Series({"a": 0.1, "b": 0.2}), "edges": pd.DataFrame([("a", "b")])}
    with pytest.raises(InputError, match=message):
        select_on_network(**arguments | change)


def test_graphml_holds_the_selected_genes_and_keeps_markup_as_text(study, tmp_path):
    marked = '<b>{}&"'.format
    pvalues = study.pvalues.rename(marked)
    selection = fit_selection(pvalues, study.edges.map(marked), signs=pvalues - 1, sweeps=200)
    write_graphml(selection, tmp_path / "selected.graphml")
    graph = networkx.read_graphml(tmp_path / "selected.graphml")
    chosen = selection.genes.query("selected").drop(columns="selected")
    assert dict(graph.nodes(data=True)) == chosen.assign(name=chosen.index).to_dict("index")
    assert set(map(frozenset, graph.edges)) == set(map(frozenset, selection.edges.to_numpy()))
    assert graph.number_of_edges() > 100


@pytest.mark.parametrize("seed", range(3))
def test_null_pvalues_capped_at_one_select_nothing(study, seed):
    null = pd.Series(np.random.default_rng(seed).random(len(study.pvalues)), study.pvalues.index)
    assert select_on_network(null.mask(null > 0.7, 1), study.edges)["selected"].sum() <= 1
