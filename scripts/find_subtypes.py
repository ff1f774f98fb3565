"""Find subtypes within a class."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_model, save
from eigenvote.evaluation.subtypes import subtype_tables
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    assert study.subtypes
    model, scores = load_model(snakemake.input, study), load(snakemake.input.evaluation)["scores"]
    samples, profiles = subtype_tables(model, scores, **vars(study.subtypes), seed=study.seed)
    write_table(samples, snakemake.output.samples)
    write_table(profiles, snakemake.output.profiles)
    save({"subtypes": samples, "subtype_profiles": profiles}, snakemake.output.tables)
