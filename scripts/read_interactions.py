"""Read the interaction network."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, save
from eigenvote.selection.edges import study_edges

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    genes = load(snakemake.input.train).genes
    edges = study_edges(str(study.interactions), genes, gene_ids=study.gene_ids, downloads=study.downloads)
    save(edges, snakemake.output[0])
