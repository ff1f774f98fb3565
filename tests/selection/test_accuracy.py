import networkx
import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from eigenvote.selection.edges import read_edges
from eigenvote.selection.select import fit_selection, select_on_network
from eigenvote.selection.settings import METHODS
from eigenvote.selection.simulation import Simulation, simulate

NETWORK_METHODS = ["em", "dpm", "full"]


def assert_accurate(studies, method):
    chosen = [select_on_network(study.pvalues, study.edges, method)["selected"] for study in studies]
    rates = pd.DataFrame(map(Simulation.rates, studies, chosen, strict=True))
    assert rates["TPR"].mean() >= 0.88
    assert rates["TPR"].min() >= 0.80
    assert rates["FDR"].mean() <= 0.05


@pytest.mark.parametrize("method", NETWORK_METHODS)
def test_accuracy_on_simulations(method):
    assert_accurate([simulate(seed) for seed in (11, 12, 13)], method)


@pytest.mark.parametrize("method", NETWORK_METHODS)
def test_accuracy_on_the_simulations_that_r_was_run_on(shared_data, method):
    studies = []
    for folder in sorted((shared_data / "network_sim").iterdir()):
        pvalues, truth = (pd.read_table(folder / f"{name}.tsv", index_col=0) for name in ("pvalues", "truth"))
        studies.append(
            Simulation(pvalues["pvalue"], read_edges(folder / "edges.tsv"), truth["relevant"] == 1)
        )
    assert_accurate(studies, method)


@pytest.mark.parametrize("method", ["em_independent", "dpm_independent"])
def test_ignoring_the_network_keeps_the_false_discovery_rate(method):
    random = np.random.default_rng(1)
    relevant = random.random(30_000) < 0.2
    pvalues = pd.Series(ndtr(-random.normal(2.5 * relevant)))
    selected = select_on_network(pvalues, pd.DataFrame(), method, fdr=0.1)["selected"]
    assert 1 - relevant[selected].mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_uniform_pvalues_select_next_to_nothing(study, method):
    pvalues = pd.Series(np.random.default_rng(1).random(1000), study.pvalues.index)
    assert select_on_network(pvalues, study.edges, method, sweeps=2000)["selected"].sum() <= 1


@pytest.mark.parametrize("method", ["em", "dpm"])
def test_shuffled_edges_give_the_result_of_ignoring_the_network(study, method):
    genes = study.pvalues.index
    renamed = dict(zip(genes, np.random.default_rng(1).permutation(genes), strict=True))
    shuffled = fit_selection(study.pvalues, study.edges.map(renamed.get), method)
    alone = select_on_network(study.pvalues, study.edges, f"{method}_independent")
    pd.testing.assert_series_equal(shuffled.genes["probability"], alone["probability"])
    assert shuffled.rho == 0
    assert "do not cluster" in shuffled.notes[-1]


def test_a_hub_is_judged_like_any_gene(study):
    """Each added gene is joined to a fair sample of the others: a fifth of them relevant."""
    added = {(degree, pvalue): f"{degree}:{pvalue}" for degree in (20, 800) for pvalue in (1e-6, 0.01, 0.5)}
    random, rows = np.random.default_rng(1), []
    for (degree, _), name in added.items():
        neighbours = study.relevant.groupby(study.relevant).sample(frac=degree / 1000, random_state=random)
        rows += [(name, gene) for gene in neighbours.index]
    pvalues = pd.concat([study.pvalues, pd.Series({name: pvalue for (_, pvalue), name in added.items()})])
    edges = pd.concat([study.edges, pd.DataFrame(rows, columns=study.edges.columns)])
    genes = select_on_network(pvalues, edges)
    for degree in (20, 800):
        assert genes.loc[added[degree, 1e-6], "selected"]
        assert genes.loc[added[degree, 0.5], "probability"] < 0.05
        assert 0.2 < genes.loc[added[degree, 0.01], "probability"] < 0.9


@pytest.mark.parametrize("share", [0.0, 0.5])
def test_many_isolated_genes_do_not_disturb_the_network(study, share):
    relevant = pd.Series(np.arange(5000) < 5000 * share)
    isolated = pd.Series(ndtr(-np.random.default_rng(1).normal(2.3 * relevant)))
    selected = select_on_network(pd.concat([study.pvalues, isolated]), study.edges, sweeps=2000)["selected"]
    rates = study.rates(selected.iloc[:1000])
    assert rates["TPR"] > 0.85
    assert rates["FDR"] < 0.08
    assert (selected.iloc[1000:] & ~relevant).sum() <= 0.06 * selected.sum()


def test_members_of_a_complex_that_do_not_respond_are_left_out():
    random, complexes = np.random.default_rng(1), networkx.caveman_graph(200, 15)
    relevant = (np.arange(3000) < 600) & (random.random(3000) < 0.8)
    pvalues = pd.Series(ndtr(-random.normal(2.5 * relevant)))
    selection = fit_selection(pvalues, pd.DataFrame(complexes.edges), sweeps=2000)
    selected = selection.genes["selected"]
    assert selection.ceiling == pytest.approx(0.8, abs=0.08)
    assert relevant[selected].mean() > 0.93
    assert selected[relevant].mean() > 0.85


def test_a_runaway_is_refitted_under_the_safe_rho(study, selection, monkeypatch):
    """Real runaways need a network of BioGRID's size, so here any chain counts as one."""
    monkeypatch.setattr("eigenvote.selection.posterior.RUNAWAY_FACTOR", 0)
    monkeypatch.setattr("eigenvote.selection.posterior.safe_rho", lambda *_: 6.0)
    assert fit_selection(study.pvalues, study.edges, sweeps=1000).rho == pytest.approx(6)
    assert selection.rho > 12


def test_a_faint_disc_is_found_in_an_image():
    grid = networkx.grid_2d_graph(40, 40)
    disc = np.array([(row - 20) ** 2 + (column - 20) ** 2 < 100 for row, column in grid])
    pvalues = pd.Series(ndtr(-np.random.default_rng(1).normal(2.0 * disc)), pd.Index(list(grid)))
    selected = select_on_network(pvalues, pd.DataFrame(list(grid.edges)))["selected"]
    assert selected[disc].mean() > 0.85
    assert disc[selected].mean() > 0.95


@pytest.mark.parametrize("shared_direction", [True, False])
def test_signs_give_each_selected_gene_its_direction(study, shared_direction):
    random = np.random.default_rng(1)
    network = networkx.from_pandas_edgelist(study.edges)
    signs = pd.Series(random.choice([-1, 1], 1000), study.pvalues.index)
    if shared_direction:
        relevant = network.subgraph(signs.index[study.relevant]).copy()
        halves = networkx.community.greedy_modularity_communities(relevant, best_n=2)
        signs[sorted(halves[0])], signs[sorted(halves[1])] = 1, -1
    selection = fit_selection(study.pvalues, study.edges, signs=signs)
    genes, rates = selection.genes, study.rates(selection.genes["selected"])
    assert rates["TPR"] > 0.8
    assert rates["FDR"] < 0.06
    assert (genes["state"] == signs.map({1: "up", -1: "down"}))[genes["selected"]].mean() > 0.98
    assert (genes["state"][~genes["selected"]] == "unchanged").all()
    np.testing.assert_allclose(genes["probability_up"] + genes["probability_down"], genes["probability"])
    assert (selection.rho_opposite < selection.rho / 2) == shared_direction


def test_estrogen_receptor_status_on_biogrid(shared_data):
    probes = pd.read_table(shared_data / "reference" / "limma_vantveer.tsv.gz")
    probes = probes.merge(pd.read_table(shared_data / "vantveer" / "features.tsv"))
    pvalues = probes.groupby("symbol")["pvalue"].min()
    edges = read_edges(shared_data / "knowledge" / "biogrid_symbols.tsv.gz")
    first, second = (fit_selection(pvalues, edges, seed=seed, sweeps=2000) for seed in (1, 2))
    chosen = pd.DataFrame([first.genes["selected"], second.genes["selected"]])
    assert chosen[["ESR1", "GATA3"]].all(axis=None)
    assert chosen.all().sum() / chosen.any().sum() > 0.98
    assert first.diagnostics.converged
    assert pvalues[chosen.any()].max() < 0.1
