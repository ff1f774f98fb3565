"""Measure the modules' stability."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load_split, save
from eigenvote.evaluation.module_checks import stability_table
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    training, modules = load_split(snakemake.input.training), load_split(snakemake.input.features).modules
    table = stability_table(training, modules, study, threads=snakemake.threads)
    write_table(table, snakemake.output.table)
    save({"stability": table}, snakemake.output.tables)
