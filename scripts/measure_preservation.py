"""Measure the modules' preservation in the test cohorts."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model import Model
from eigenvote.cli.job import job
from eigenvote.evaluation.module_checks import preservation_table
from eigenvote.io import archive
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    inputs = snakemake.input
    model = Model(archive.load(inputs.features), {}, archive.load(inputs.dictionary))
    table = preservation_table(
        archive.load(inputs.training),
        archive.load(inputs.modules),
        ((cohort.name, model.gene_values(cohort)) for cohort in map(archive.load, inputs.tests)),
        snakemake.params.found_in,
        seed=snakemake.params.seed,
        threads=snakemake.threads,
    )
    write_table(table, snakemake.output.table)
    archive.save(table, snakemake.output.stored)
