"""Find a split's modules and fit their eigengenes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from eigenvote.classifiers.fitting import fit_modules, keep_selected, require_a_module
from eigenvote.classifiers.profiles import fit_examples
from eigenvote.cli.job import job
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    settings = snakemake.params
    training = archive.load(snakemake.input.training)
    notes: tuple[str, ...] = ()
    if snakemake.input.selection:
        selected = archive.load(snakemake.input.selection[0]).genes["selected"]
        training, notes = keep_selected(
            training, selected, most=settings.most_genes, min_size=settings.modules["min_size"]
        )
    modules = fit_modules(training, settings.modules, protocol=settings.protocol, threads=snakemake.threads)
    if modules:
        modules = replace(modules, notes=(*notes, *modules.notes))
        log.info("\n".join([f"Power {modules.power}, {modules.labels.max()} modules.", *modules.notes]))
        if snakemake.wildcards.split == "all":
            require_a_module(modules)
    features, examples = fit_examples(training, modules and modules.labels, protocol=settings.protocol)
    archive.save(modules, snakemake.output.modules)
    archive.save(features, snakemake.output.features)
    archive.save(examples, snakemake.output.examples)
