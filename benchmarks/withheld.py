"""Print the tables of docs/withheld.md: what share of samples gets no call. Takes a few minutes.

Every real cohort trains the checks in turn, and every other one is judged by them, alone and as its own
reference batch. `python benchmarks/withheld.py PAIRS.tsv` also writes each pair's figures.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from harness import DATA

from eigenvote.cohorts.frames import frame_cohort
from eigenvote.cohorts.loading import load_unlabelled
from eigenvote.io.identifiers import canonical
from eigenvote.platforms.domain import Domain, Measured, fit_domain

TISSUES = {"prostate": "prostate", "lung": "lung", "glioma": "brain", "ovarian": "ovary", "breast": "breast"}
TISSUES |= {"melanoma": "skin", "aml": "blood", "all": "blood", "leukaemia": "blood"}
TWICE = ("all_lineage/golub", "breast_survival/nki", "breast_survival/scanb")
GEO = DATA / "formats" / "geo"
READS, JUDGED, FEWEST_SHARED = 10_000, 40, 0.02


def sources() -> Iterator[tuple[str, str, dict]]:
    for row in pd.read_csv(DATA / "transfers" / "index.tsv", sep="\t").itertuples():
        if (name := f"{row.task}/{row.cohort}") not in TWICE:
            path = DATA / "transfers" / name / "expression.tsv.gz"
            yield name, TISSUES[row.task.split("_")[0]], {"path": path}
    for name in ("mile", "vantveer", "sotiriou", "vdx", "metabric_discovery"):
        features = DATA / name / "features.tsv"
        files = {"path": DATA / name / "expression.tsv.gz", "annotation": features.exists() and features}
        yield name, "blood" if name == "mile" else "breast", files
    liver = GEO / "GSE14520-GPL571_series_matrix.txt.gz"
    yield "GSE14520", "liver", {"path": liver, "annotation": GEO / "GPL96.txt.gz"}
    yield "GDS507", "kidney", {"path": GEO / "GDS507.soft.gz"}


def read_cohorts() -> dict[str, tuple[str, Measured]]:
    """Each cohort's tissue, and its genes by symbol."""
    ids = pd.read_csv(DATA / "knowledge" / "gene_ids.tsv.gz", sep="\t", dtype=str, index_col=0).iloc[:, 0]
    cohorts = {}
    for name, tissue, files in sources():
        cohort = load_unlabelled(**files)
        symbols = canonical(cohort.genes).map(ids).fillna(cohort.genes)
        genes = cohort.values.T.groupby(symbols).mean().T.sample(frac=1, random_state=1)
        cohorts[name] = tissue, Measured(genes, genes, cohort.absolute)
    return cohorts


def junk(good: Measured, draws: np.random.Generator) -> dict[str, pd.DataFrame]:
    genes = good.genes
    kinds = {
        "constant": genes * 0 + genes.median(axis=None),
        "scrambled": pd.DataFrame(draws.permuted(genes, axis=1), genes.index, genes.columns),
        "wrong ids": genes.set_axis(draws.permutation(genes.columns), axis=1)[genes.columns],
    }
    if good.absolute and genes.shape[1] > 5000:
        shares = (2**genes).fillna(0).to_numpy()
        counts = draws.multinomial(READS, shares / shares.sum(axis=1, keepdims=True))
        counts = pd.DataFrame(counts, genes.index, genes.columns)
        kinds["10,000 reads"] = frame_cohort(counts, name="", scale="counts").values
        per_length = counts * 100 / draws.lognormal(0.7, 0.7, genes.shape[1])
        kinds["10,000 reads, as FPKM"] = frame_cohort(per_length, name="", scale="fpkm").values
    return kinds


def withheld(domain: Domain, samples: Measured, batch: Measured | None) -> float:
    findings = None if batch is None else domain.examine(batch)
    judged = domain.judge(samples, findings, own_platform=False)
    return (judged["withheld"] != "").mean()


def pairs(cohorts: dict[str, tuple[str, Measured]]) -> Iterator[dict]:
    draws = np.random.default_rng(1)
    for train, (tissue, training) in cohorts.items():
        domain = fit_domain([training], [np.zeros(len(training.genes))])
        for test, (other, whole) in cohorts.items():
            shared = whole.genes.columns.intersection(training.genes.columns)
            if test == train or len(shared) < FEWEST_SHARED * training.genes.shape[1]:
                continue

            def seen(genes: pd.DataFrame, whole: Measured = whole, shared: pd.Index = shared) -> Measured:
                return replace(whole, genes=genes, shared=genes[shared])

            good = seen(whole.genes if other == tissue else whole.genes[:JUDGED])
            cases = {"the right tissue" if other == tissue else "another tissue": good}
            if other == tissue:
                cases |= {kind: seen(genes) for kind, genes in junk(seen(whole.genes[:12]), draws).items()}
            absolute = training.absolute and whole.absolute
            for kind, samples in cases.items():
                row = {"train": train, "test": test, "samples": kind, "absolute": absolute}
                row |= {"genes": len(shared), "as a batch": withheld(domain, samples, samples)}
                row["alone"] = withheld(domain, samples, None) if absolute else np.nan
                yield row | {
                    "against a good batch": np.nan if samples is good else withheld(domain, samples, good)
                }


if __name__ == "__main__":
    table = pd.DataFrame(pairs(read_cohorts()))
    if sys.argv[1:]:
        table.to_csv(sys.argv[1], sep="\t", index=False)
    by_kind = table.groupby(["absolute", "samples"])
    shares = by_kind[["alone", "as a batch", "against a good batch"]].mean()
    print((100 * shares).round(1).assign(pairs=by_kind.size()).to_string(na_rep=""))
