"""Describe the modules, and measure their preservation in the test cohorts."""

from typing import TYPE_CHECKING

lazy import pandas as pd

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_split, save
from eigenvote.evaluation.module_checks import describe_modules, preservation_table
from eigenvote.io.writing import write_table
from eigenvote.model.adaptation import gene_values
from eigenvote.model.model import Model
from eigenvote.modules.enrichment import write_gene_sets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    inputs = snakemake.input
    training, fitted = load_split(inputs.training), load_split(inputs.features)
    gene_sets = load(inputs.gene_sets) if inputs.gene_sets else pd.Series(dtype="str")
    tables = describe_modules(training, fitted, gene_sets, study)
    model = Model(fitted.features, {}, "", load(inputs.dictionary))
    tests = ((cohort.name, gene_values(model, cohort)) for cohort in map(load, inputs.tests))
    tables["preservation"] = preservation_table(
        training, fitted.labels, tests, study, threads=snakemake.threads
    )
    for name in ("hubs", "enrichment", "preservation"):
        write_table(tables[name], snakemake.output[name])
    write_table(tables.pop("edges"), snakemake.output.edges)
    write_gene_sets(fitted.labels, snakemake.output.gene_sets)
    save(tables, snakemake.output.tables)
