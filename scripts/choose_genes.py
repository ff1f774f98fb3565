"""Choose a split's genes."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.genes.splits import class_order, prepare_training, split_cohort
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    settings = snakemake.params
    cohort = archive.load(snakemake.input.train)
    class_names = class_order(cohort, settings.positive)
    if settings.fold:
        cohort, _ = split_cohort(cohort, **settings.fold)
    training = prepare_training(cohort, class_names, genes=settings.genes, remove=settings.nuisance)
    log.info("Kept %d of %d genes, from %d samples.", len(training.kept), *training.values.shape[::-1])
    archive.save(training, snakemake.output[0])
