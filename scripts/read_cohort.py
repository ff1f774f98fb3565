"""Read a test cohort."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import save
from eigenvote.study.reading import read_cohort

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    cohort = read_cohort(snakemake.wildcards.cohort, snakemake.params.cohort, study, training=False)
    log.info("\n".join(cohort.notes))
    save(cohort, snakemake.output[0])
