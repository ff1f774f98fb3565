"""Save the panel's model and tables."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model_file import save_model
from eigenvote.cli.job import job
from eigenvote.evaluation.panel import sizes_table
from eigenvote.io import archive
from eigenvote.io.writing import write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    panel = archive.load(snakemake.input.whole)
    save_model(panel.model, snakemake.output.model)
    sizes = sizes_table(panel, [archive.load(path) for path in snakemake.input.folds])
    genes = panel.model.features.probes.reset_index()
    write_table(sizes, snakemake.output.sizes)
    write_table(genes, snakemake.output.genes)
    archive.save({"panel": sizes, "panel_genes": genes}, snakemake.output.tables)
