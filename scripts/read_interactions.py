"""Read the interaction network."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.io import archive
from eigenvote.selection.edges import study_edges

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    study, genes = snakemake.params.study, archive.load(snakemake.input.train).genes
    linking = {"gene_ids": study["gene_ids"], "downloads": snakemake.params.downloads}
    archive.save(study_edges(study["interactions"], genes, **linking), snakemake.output[0])
