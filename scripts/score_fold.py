"""Score an outer fold's held-out samples."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model import Model
from eigenvote.classifiers.scoring import score_own
from eigenvote.cli.job import job
from eigenvote.genes.splits import split_cohort
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    classifiers = dict(pair for path in snakemake.input.classifiers for pair in archive.load(path).items())
    model = Model(archive.load(snakemake.input.features), classifiers)
    _, held_out = split_cohort(archive.load(snakemake.input.train), **snakemake.params.fold)
    archive.save(score_own(model, held_out), snakemake.output[0])
