"""Fit a split's vote of Bayesian networks."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.fitting import NETWORK, fit_network
from eigenvote.cli.job import job
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    settings = snakemake.params
    examples = archive.load(snakemake.input[0])
    network = fit_network(examples, **settings.networks, seed=settings.seed, threads=snakemake.threads)
    log.info("Parents of Effect, by voter: %s", [voter.parents for voter in network.voters])
    archive.save({NETWORK: network}, snakemake.output[0])
