"""Export the networks."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model_file import load_model
from eigenvote.cli.job import job
from eigenvote.evaluation.exports import export_networks
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    selection = archive.load(snakemake.input.selection) if snakemake.input.selection else None
    export_networks(load_model(snakemake.input.model), selection, snakemake.output[0])
