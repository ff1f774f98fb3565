"""Fit a split's other classifiers."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.fitting import fit_classifier
from eigenvote.cli.job import job
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    examples = archive.load(snakemake.input[0])
    settings = snakemake.params
    fitted = {
        name: fit_classifier(name, examples, seed=settings.seed, tnc=settings.tnc) for name in settings.names
    }
    archive.save(fitted, snakemake.output[0])
