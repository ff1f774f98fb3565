"""Write the report."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.io.writing import write_table
from eigenvote.report.page import write_report
from eigenvote.report.run import load_run

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params
    files = dict(snakemake.input.items(), knowledge=settings.knowledge)
    run = load_run(files, settings.study, simulated=settings.simulated)
    write_table(run.traits, snakemake.output.traits)
    write_table(run.quality, snakemake.output.samples)
    write_report(run, snakemake.output.page, snakemake.output.figures)
