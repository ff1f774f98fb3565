"""Describe the modules."""

from typing import TYPE_CHECKING

import pandas as pd

from eigenvote.cli.job import job
from eigenvote.evaluation.module_checks import describe_modules
from eigenvote.io import archive
from eigenvote.io.writing import write_table
from eigenvote.modules.enrichment import write_gene_sets

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    inputs, settings = snakemake.input, snakemake.params
    training, modules = archive.load(inputs.training), archive.load(inputs.modules)
    gene_sets = archive.load(inputs.gene_sets) if inputs.gene_sets else pd.Series(dtype="str")
    eigengenes = archive.load(inputs.features).eigengenes
    tables = describe_modules(training, modules, eigengenes, gene_sets, settings.found_in)
    for name in ("hubs", "enrichment"):
        write_table(tables[name], snakemake.output[name])
    write_table(tables.pop("edges"), snakemake.output.edges)
    write_gene_sets(modules and modules.labels, snakemake.output.gene_sets)
    archive.save(tables, snakemake.output.tables)
