"""Find subtypes within a class."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model_file import load_model
from eigenvote.cli.job import job
from eigenvote.evaluation.subtypes import subtype_tables
from eigenvote.io import archive
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    settings = snakemake.params.subtypes
    samples, profiles = subtype_tables(
        load_model(snakemake.input.model),
        archive.load(snakemake.input.scores),
        within=settings["class"],
        count=settings["count"],
        seed=snakemake.params.seed,
    )
    write_table(samples, snakemake.output.samples)
    write_table(profiles, snakemake.output.profiles)
    archive.save({"subtypes": samples, "subtype_profiles": profiles}, snakemake.output.tables)
