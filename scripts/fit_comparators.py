"""Fit each split's other classifiers."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_split, save_splits
from eigenvote.model.fitting import fit_comparators

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    save_splits(
        lambda split, _: fit_comparators(load_split(snakemake.input.features, split.name), study),
        load(snakemake.input.splits),
        snakemake.output[0],
        threads=snakemake.threads,
        title="Comparators",
    )
