"""Print the tables of accuracy in docs/selection.md, all on simulated p-values. Takes about five minutes.

The first rebuilds Table 1 of Lan et al. 2016, whose simulation we do not have. Its rates for EM without
the network (TPR 0.73, FPR 0.03, FDR 0.09) imply that 30% of genes are relevant, and the signal is set so that
we get about those rates at that FDR.
"""

import gzip
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from harness import DATA
from scipy.special import ndtr

from eigenvote.selection.decisions import select_at_fdr
from eigenvote.selection.edges import read_edges
from eigenvote.selection.select import select_on_network
from eigenvote.selection.simulation import Simulation, simulate

SEEDS = range(1001, 1021)
SHARE, SHIFT = 0.3, 0.2
LEVELS = (0.09, 0.05)
COMPARED = ("em", "dpm", "full", "em_independent")
PAPER = {
    "dpm_independent": "STD-DPM | 0.64 / 0.24 / 0.27",
    "em_independent": "STD-EM | 0.73 / 0.03 / 0.09",
    "dpm": "NET-DPM-Fast | 0.94 / 0.02 / 0.03",
    "em": "NET-EM-Fast | 0.99 / 0.01 / 0.01",
    "full": "NET-STD | 0.98 / 0.01 / <0.01",
}


def print_table(header: list[str], rows: Iterator[list[str]]) -> None:
    print("\n|", " | ".join(header), "|\n|" + "---|" * len(header))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def table_one() -> Iterator[list[str]]:
    studies = [simulate(seed, share=SHARE, shift=SHIFT) for seed in SEEDS]
    for method, paper in PAPER.items():
        found = [select_on_network(study.pvalues, study.edges, method)["probability"] for study in studies]
        row = [f"`{method}`", paper]
        for fdr in LEVELS:
            rates = pd.DataFrame(
                map(Simulation.rates, studies, (select_at_fdr(each, fdr) for each in found), strict=True)
            )
            row.append(" / ".join(f"{rate:.3f}" for rate in rates.mean()))
        yield row


def with_defaults() -> Iterator[list[str]]:
    random, studies = np.random.default_rng(1), [simulate(seed) for seed in SEEDS]
    genes = studies[0].pvalues.index
    cases = {
        "Scale-free, 20 seeds": studies,
        "The same, edges shuffled": [
            replace(study, edges=study.edges.map(pd.Series(random.permutation(genes), genes).get))
            for study in studies
        ],
        "Pathways on STRING, 3 seeds": list(planted_pathways("string")),
        "Pathways on BioGRID, 3 seeds": list(planted_pathways("biogrid")),
    }
    for name, case in cases.items():
        row = [name]
        for method in COMPARED:
            chosen = (select_on_network(study.pvalues, study.edges, method)["selected"] for study in case)
            rates = pd.DataFrame(map(Simulation.rates, case, chosen, strict=True))
            row.append(f"{rates['TPR'].mean():.3f} ({rates['TPR'].min():.2f}) / {rates['FDR'].mean():.3f}")
        yield row


def planted_pathways(network: str) -> Iterator[Simulation]:
    """On a real network, the genes of ten Reactome pathways of 60 to 200 genes get scores from N(2.5, 1)."""
    edges = read_edges(DATA / "knowledge" / f"{network}_symbols.tsv.gz")
    genes = pd.Index(edges.stack().unique())
    with gzip.open(DATA / "knowledge" / "reactome.gmt.gz", "rt") as lines:
        pathways = pd.Series([line.rstrip().split("\t")[2:] for line in lines])
    for seed in SEEDS[:3]:
        random = np.random.default_rng(seed)
        planted = pathways[pathways.map(len).between(60, 200)].sample(10, random_state=random)
        relevant = pd.Series(genes.isin(planted.explode()), genes)
        yield Simulation(pd.Series(ndtr(-random.normal(2.5 * relevant)), genes), edges, relevant)


if __name__ == "__main__":
    ours = [f"Ours, `fdr={fdr}`" for fdr in LEVELS]
    print_table(["Method", "In the paper", "Paper's TPR / FPR / FDR", *ours], table_one())
    print_table(["Simulation", *(f"`{method}`" for method in COMPARED)], with_defaults())
