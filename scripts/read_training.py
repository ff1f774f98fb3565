"""Read the training cohorts."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import save
from eigenvote.model.training_set import gather_training
from eigenvote.study.reading import read_cohort

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    training = gather_training(
        [read_cohort(name, each, study, training=True) for name, each in study.train.items()], study
    )
    log.info("\n".join(note for cohort in training.cohorts for note in cohort.notes))
    save(training, snakemake.output[0])
