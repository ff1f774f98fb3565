"""Select a split's genes over the interaction network."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.io import archive
from eigenvote.selection.select import fit_selection

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    settings = snakemake.params
    training = archive.load(snakemake.input.training)
    statistics = training.genes["statistic"]
    selection = fit_selection(
        training.gene_pvalues,
        archive.load(snakemake.input.edges),
        method=settings.method,
        fdr=settings.fdr,
        signs=statistics if len(training.class_names) == 2 and (statistics < 0).any() else None,
        seed=settings.seed,
        threads=snakemake.threads,
    )
    log.info("\n".join(selection.notes))
    archive.save(selection, snakemake.output[0])
