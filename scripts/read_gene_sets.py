"""Read the gene sets."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.evaluation.module_checks import study_gene_sets
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    study, genes = snakemake.params.study, archive.load(snakemake.input.train).genes
    linking = {"gene_ids": study["gene_ids"], "downloads": snakemake.params.downloads}
    archive.save(study_gene_sets(study["gene_sets"], genes, **linking), snakemake.output[0])
