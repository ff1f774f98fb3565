"""Write the run's tables."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model_file import load_model
from eigenvote.cli.job import job
from eigenvote.evaluation.tables import only_classifiers, run_tables, with_folds
from eigenvote.io import archive
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    inputs = snakemake.input
    cohorts = with_folds(archive.load(inputs.scores), [archive.load(path) for path in inputs.folds])
    tables = run_tables(
        load_model(inputs.model), archive.load(inputs.training), archive.load(inputs.modules), cohorts
    )
    for name, table in tables.items():
        write_table(only_classifiers(table, snakemake.params.classifiers), snakemake.output[name])
    archive.save({"scores": cohorts, "tables": tables}, snakemake.output.evaluation)
