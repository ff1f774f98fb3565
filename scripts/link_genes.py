"""Link the test cohorts' gene ids to the training cohort's."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    dictionary = build_dictionary(
        archive.load(snakemake.input.train).genes,
        [archive.load(path).genes for path in snakemake.input.tests],
        gene_ids=snakemake.params.gene_ids,
        downloads=snakemake.params.downloads,
    )
    archive.save(dictionary, snakemake.output[0])
