"""Read the gene sets."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, save
from eigenvote.evaluation.module_checks import study_gene_sets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    genes = load(snakemake.input.train).genes
    gene_sets = study_gene_sets(
        str(study.gene_sets), genes, gene_ids=study.gene_ids, downloads=study.downloads
    )
    save(gene_sets, snakemake.output[0])
