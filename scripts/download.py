"""Fetch a cohort's sources."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.io.sources import fetch_files

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    fetch_files(snakemake.params.cohort, downloads=snakemake.params.downloads)
