"""Link the cohorts' gene ids, and check the cohorts against each other and the settings."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import load, save
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.errors import InputError
from eigenvote.study.checks import check_cohorts

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    training = load(snakemake.input.train)
    tests = {cohort.name: cohort for cohort in map(load, snakemake.input.tests)}
    ids = [cohort.genes for cohort in tests.values()]
    dictionary = build_dictionary(training.genes, ids, gene_ids=study.gene_ids, downloads=study.downloads)
    findings = check_cohorts(training, tests, dictionary, study)
    log.info(findings.text())
    if findings.problems:
        raise InputError("\n- ".join(["The study cannot run as it is.", *findings.problems]))
    for warning in findings.all_warnings():
        log.warning("Warning: %s", warning)
    save(dictionary, snakemake.output.dictionary)
    save(findings, snakemake.output.findings)
