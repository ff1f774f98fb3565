"""Select genes over the interaction network, in each split that uses them."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import load, load_split, save_splits
from eigenvote.model.splits import Split
from eigenvote.selection.select import Selection, fit_selection

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    edges, splits = load(snakemake.input.edges), load(snakemake.input.splits)

    def select(split: Split, threads: int) -> Selection:
        training = load_split(snakemake.input.training, split.name)
        statistics = training.genes["statistic"]
        selection = fit_selection(
            training.gene_pvalues,
            edges,
            method=study.selection.method,
            fdr=study.selection.fdr,
            signs=statistics if (statistics < 0).any() else None,
            seed=study.seed,
            threads=threads,
        )
        log.info("%s: %s", split.name, " ".join(selection.notes))
        return selection

    wanted = splits if study.selection.filter else splits[:1]
    save_splits(select, wanted, snakemake.output[0], threads=snakemake.threads, title="Selection")
