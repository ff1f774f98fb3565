"""Measure the modules' stability."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.evaluation.module_checks import stability_table
from eigenvote.io import archive
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    training, modules = archive.load(snakemake.input.training), archive.load(snakemake.input.modules)
    table = stability_table(training, modules, snakemake.params.found_in, threads=snakemake.threads)
    write_table(table, snakemake.output.table)
    archive.save({"stability": table}, snakemake.output.tables)
