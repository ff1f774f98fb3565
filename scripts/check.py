"""Check the cohorts against each other and the settings."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.errors import InputError
from eigenvote.io import archive
from eigenvote.study.checks import check_cohorts

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    tests = {cohort.name: cohort for cohort in map(archive.load, snakemake.input.tests)}
    train, dictionary = archive.load(snakemake.input.train), archive.load(snakemake.input.dictionary)
    findings = check_cohorts(train, tests, dictionary, snakemake.params.study)
    log.info(findings.text())
    if findings.problems:
        raise InputError("\n- ".join(["The study cannot run as it is.", *findings.problems]))
    for warning in findings.warnings:
        log.warning("Warning: %s", warning)
    archive.save(findings, snakemake.output[0])
