"""Cut each split's panels; save the one asked for, and the accuracy at each size."""

from dataclasses import replace
from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_split, map_splits, save
from eigenvote.evaluation.panel import Panels, score_panels, sizes_table
from eigenvote.evaluation.study_scores import scorers
from eigenvote.io.writing import write_table
from eigenvote.model.model_file import save_model
from eigenvote.model.panel import cut_panels
from eigenvote.model.splits import Split

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    assert study.panel
    inputs, size = snakemake.input, study.panel.genes
    cohorts, dictionary, originals = (
        load(inputs.train).cohorts,
        load(inputs.dictionary),
        load(inputs.findings).originals,
    )
    splits = [split for split in load(inputs.splits) if split.repeat == 1]

    def cut(split: Split, threads: int) -> Panels:
        training, fitted = load_split(inputs.training, split.name), load_split(inputs.features, split.name)
        panels = cut_panels(training, fitted, study, genes=size, threads=threads)
        return score_panels(
            panels
            if split.held_out
            else ((genes, replace(model, dictionary=dictionary)) for genes, model in panels),
            scorers(split, cohorts, map(load, inputs.tests), originals, study),
        )

    panels = map_splits(cut, splits, threads=snakemake.threads, title="Panels")
    model = panels[0].models[size]
    tables = {"panel": sizes_table(splits, panels), "panel_genes": model.features.probes.reset_index()}
    save_model(model, snakemake.output.model)
    for name, table in tables.items():
        write_table(table, snakemake.output[name])
    save(tables, snakemake.output.tables)
