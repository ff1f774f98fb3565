"""`eigenvote select`: select genes and subnetworks from p-values and an interaction network."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

lazy from eigenvote.cohorts.gene_ids import build_dictionary
lazy from eigenvote.io.writing import check_targets, table_text, write_table
lazy from eigenvote.selection.edges import read_edges, translate_edges
lazy from eigenvote.selection.graphml import write_graphml
lazy from eigenvote.selection.pvalues import read_pvalues
lazy from eigenvote.selection.select import fit_selection


def select(
    pvalues: Annotated[
        Path, Argument(help="A table of genes and unadjusted p-values, for every gene tested.")
    ],
    edges: Annotated[Path, Argument(help="An edge list, or a download from STRING, BioGRID or HINT.")],
    method: Annotated[str, Option(help="em, dpm, full, em_independent or dpm_independent.")] = "em",
    fdr: Annotated[float, Option(help="The Bayesian false discovery rate to select at.")] = 0.05,
    output: Annotated[Path | None, Option("--output", "-o", help="By default, standard output.")] = None,
    graphml: Annotated[Path | None, Option(help="Also write the selected subnetworks to this file.")] = None,
    column: Annotated[str | None, Option(help="The column of p-values, if its heading is unusual.")] = None,
    gene_column: Annotated[str | None, Option(help="The column of genes, if not the first.")] = None,
    signs: Annotated[str | None, Option(help="A column of signed effects, to tell up from down.")] = None,
    statistics: Annotated[bool, Option("--statistics", help="The values are signed z statistics.")] = False,
    infer_unlisted: Annotated[
        bool, Option("--infer-unlisted", help="Also judge the network's genes that PVALUES does not list.")
    ] = False,
    gene_ids: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="A table that links kinds of gene id and aliases."),
    ] = None,
    min_score: Annotated[float, Option(help="The least combined score of a STRING edge.")] = 0.4,
    string_info: Annotated[
        Path | None, Option(help="STRING's protein.info file, if not beside EDGES.")
    ] = None,
    pi: Annotated[
        float | None, Option(help="The prior probability of relevance. By default estimated.")
    ] = None,
    rho: Annotated[float | None, Option(help="The coupling of neighbours. By default estimated.")] = None,
    sweeps: Annotated[int, Option(help="Sweeps of each chain, of which 40% are discarded.")] = 5000,
    chains: Annotated[int, Option(help="Chains, from opposite starts.")] = 2,
    seed: int = 1,
    threads: Annotated[int | None, Option(min=1, help="By default, every core.")] = None,
) -> None:
    """Select genes and subnetworks from p-values and an interaction network."""
    check_targets([output, graphml], inputs=[pvalues, edges, string_info, gene_ids])

    values, directions = read_pvalues(
        pvalues, column=column, gene_column=gene_column, sign_column=signs, statistics=statistics
    )
    network = read_edges(edges, known=values.index, min_score=min_score, string_info=string_info)
    dictionary = build_dictionary(values.index, [], gene_ids=gene_ids or "none", downloads={})
    selection = fit_selection(
        values,
        translate_edges(network, dictionary),
        method,
        fdr,
        directions,
        seed,
        statistics=statistics,
        infer_unlisted=infer_unlisted,
        pi=pi,
        rho=rho,
        sweeps=sweeps,
        chains=chains,
        threads=threads,
    )
    for line in (*selection.notes, selection.summary):
        typer.echo(line, err=True)
    if graphml:
        write_graphml(selection, graphml)
    if output:
        write_table(selection.genes.reset_index(), output)
    else:
        typer.echo(table_text(selection.genes.reset_index()), nl=False)
