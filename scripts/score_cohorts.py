"""Score the training cohort and every test cohort."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model_file import load_model
from eigenvote.classifiers.scoring import score_own, score_tests
from eigenvote.cli.job import job
from eigenvote.genes.splits import labelled
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]) as log:
    model = load_model(snakemake.input.model)
    train = archive.load(snakemake.input.train)
    tests = map(archive.load, snakemake.input.tests)
    scores = score_tests(model, train, tests, how=snakemake.params.how, limits=snakemake.params.limits)
    for name, each in scores.items():
        for warning in each.warnings():
            log.warning("Warning for %s: %s", name, warning)
    own = score_own(model, labelled(train))
    archive.save({"train": own} | scores, snakemake.output[0])
