"""Save the model."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model import Model
from eigenvote.classifiers.model_file import save_model
from eigenvote.cli.job import job
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    classifiers = dict(pair for path in snakemake.input.classifiers for pair in archive.load(path).items())
    features, dictionary = archive.load(snakemake.input.features), archive.load(snakemake.input.dictionary)
    save_model(Model(features, classifiers, dictionary, snakemake.params.provenance), snakemake.output[0])
