"""Read a cohort."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cohorts.loading import load_cohort
from eigenvote.io import archive
from eigenvote.io.sources import fetch_sources

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    settings = snakemake.params
    # From the cache, unless it has been cleared since the download.
    sources = fetch_sources(settings.cohort, downloads=settings.downloads)
    cohort = load_cohort(
        snakemake.wildcards.cohort,
        settings.cohort,
        sources,
        training=snakemake.wildcards.cohort == "train",
        seed=settings.seed,
        limits=settings.limits,
    )
    log.info("\n".join(cohort.notes))
    archive.save(cohort, snakemake.output[0])
