"""Gene sets in GMT files, and their overlap with modules."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from eigenvote.errors import InputError
from eigenvote.io.text import open_text
from eigenvote.io.writing import FORMULA_START, escaped, replacing
from eigenvote.modules.eigengenes import module_name

COLUMNS = {
    "module": int,
    "gene_set": str,
    "overlap": int,
    "module_size": int,
    "set_size": int,
    "background": int,
    "fold_enrichment": float,
    "pvalue": float,
    "adjusted_pvalue": float,
    "genes": str,
}
LAYOUT = "A GMT file is UTF-8 text with one set a line: name, description and genes, separated by tabs."


def read_gene_sets(path: str | Path) -> pd.Series:
    """The genes of a GMT file, which may be compressed, indexed by the name of their set."""
    with open_text(path) as stream:
        # Not the csv module: GMT has no quoting, and a lone quote in a description would swallow lines.
        lines = [[field.strip(' "\n\xa0') for field in line.split("\t")] for line in stream]
    sets: dict[str, list[str]] = {}
    for number, fields in enumerate(lines, start=1):
        if not any(fields) or (fields[0].startswith("#") and not any(fields[1:])):
            continue
        genes = [gene for gene in fields[2:] if gene]
        in_one_field = len(genes) == 1 and re.search("[,; ]", genes[0])
        if len(fields) < 2 or not fields[0] or "\0" in fields[1] or in_one_field:
            raise InputError(f"gene_sets: line {number} of {path} is no gene set. {LAYOUT}")
        if sets.setdefault(fields[0], genes) != genes:
            raise InputError(f"gene_sets: line {number} of {path} repeats the name '{fields[0]}'. {LAYOUT}")
    members = pd.Series(sets, dtype=object).explode().dropna().astype("str")
    if members.empty:
        raise InputError(f"gene_sets: {path} holds no gene. {LAYOUT}")
    return members


def write_gene_sets(labels: pd.Series | None, path: str | Path) -> None:
    """Each module as a line of a GMT file."""
    members = (
        {} if labels is None else labels.index.str.replace(FORMULA_START, "'", regex=True).groupby(labels)
    )
    lines = [
        "\t".join([module_name(module), "coexpression module", *map(escaped, genes)]) + "\n"
        for module, genes in members.items()
        if module
    ]
    with replacing(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")


def module_enrichment(labels: pd.Series, gene_sets: pd.Series) -> pd.DataFrame:
    """Test each module for over-representation of each gene set.

    The p-value is the hypergeometric chance of at least that overlap. Within a module, p-values are adjusted
    by Benjamini and Hochberg's method over all sets that have a gene in the background.

    Parameters
    ----------
    labels : Series
        Each gene's module; 0 is unassigned. All of these genes are the background.
    gene_sets : Series
        Genes, indexed by the name of their set, as `read_gene_sets` gives them.

    Returns
    -------
    DataFrame
        A row for each module and set that share a gene, each module's most significant first.

    Examples
    --------
    >>> labels = pd.Series([1, 1, 0, 0, 0], ["ESR1", "PGR", "ACTB", "GAPDH", "TP53"])
    >>> gene_sets = pd.Series(["ESR1", "PGR"], ["hormone", "hormone"])
    >>> module_enrichment(labels, gene_sets)[["module", "gene_set", "fold_enrichment", "pvalue"]]
       module gene_set  fold_enrichment  pvalue
    0       1  hormone              2.5     0.1
    """
    pairs = pd.DataFrame({"gene_set": gene_sets.index, "gene": gene_sets.to_numpy()}).drop_duplicates()
    pairs = pairs.assign(module=pairs["gene"].map(labels)).dropna()
    set_sizes = pairs["gene_set"].value_counts()
    log_factorials = np.append(0, np.log(np.arange(1, len(labels) + 1)).cumsum())
    rows: list[tuple] = []
    for module, inside in pairs[pairs["module"] > 0].groupby("module"):
        shared: dict[str, list[str]] = {}
        for name, gene in zip(inside["gene_set"].tolist(), inside["gene"].tolist(), strict=True):
            shared.setdefault(name, []).append(gene)
        size, sizes = (labels == module).sum(), set_sizes[list(shared)].to_numpy()
        overlaps = np.array([len(genes) for genes in shared.values()])
        pvalues = _upper_tails(overlaps, sizes, size, log_factorials)
        adjusted = adjust_pvalues(pvalues, tests=len(set_sizes))
        folds = overlaps * len(labels) / (size * sizes)
        rows += [
            (module, name, len(genes), size, set_size, len(labels), *figures, ",".join(sorted(genes)))
            for (name, genes), set_size, *figures in zip(
                shared.items(), sizes, folds, pvalues, adjusted, strict=True
            )
        ]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    return table.sort_values(["module", "pvalue", "gene_set"], ignore_index=True)


def adjust_pvalues(pvalues: np.ndarray, *, tests: int | None = None) -> np.ndarray:
    """Benjamini and Hochberg's adjustment. NaN is no test; tests that are not listed had a p-value of 1."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    scaled = pvalues[order] * (tests or len(order)) / np.arange(1, len(order) + 1)
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return adjusted


def _upper_tails(
    overlaps: np.ndarray, sizes: np.ndarray, drawn: int, log_factorials: np.ndarray
) -> np.ndarray:
    """Sum the chance of each overlap from the one seen to the largest possible."""
    # Not scipy.stats, whose import takes longer than this whole job.

    def log_choose(total: np.ndarray | int, taken: np.ndarray | int) -> np.ndarray:
        return log_factorials[total] - log_factorials[taken] - log_factorials[total - taken]

    genes = len(log_factorials) - 1
    terms = np.minimum(sizes, drawn) - overlaps + 1
    owners = np.repeat(np.arange(len(terms)), terms)
    hits = np.arange(len(owners)) + (overlaps + terms - terms.cumsum())[owners]
    logs = log_choose(sizes[owners], hits) + log_choose(genes - sizes[owners], drawn - hits)
    return np.bincount(owners, np.exp(logs - log_choose(genes, drawn))).clip(max=1)
