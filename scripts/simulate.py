"""Write the built-in study's simulated files."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.study.simulated import write_study

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake):
    write_study(snakemake.params.folder)
