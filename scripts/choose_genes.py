"""Split the training set, and choose each split's genes."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import load, save, save_splits
from eigenvote.genes.choice import Training
from eigenvote.model.fitting import fit_genes
from eigenvote.model.outcomes.registry import study_outcome
from eigenvote.model.splits import Split, study_splits

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    cohorts = load(snakemake.input.train).cohorts
    outcome, splits = study_outcome(cohorts, study), study_splits(cohorts, study)

    def choose(split: Split, threads: int) -> Training:
        training = fit_genes(split.learning(cohorts), outcome, study)
        log.info("%s: kept %d of %d genes.", split.name, len(training.kept), len(training.genes))
        return training

    save(splits, snakemake.output.splits)
    save_splits(choose, splits, snakemake.output.training, threads=snakemake.threads, title="Genes")
