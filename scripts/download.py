"""Fetch a cohort's sources."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.io.sources import fetch_files

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    fetch_files(snakemake.params.cohort, downloads=study.downloads)
