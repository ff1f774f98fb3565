"""Cut a split's panels."""

from typing import TYPE_CHECKING

from eigenvote.classifiers.model import Model, Scores
from eigenvote.classifiers.scoring import score_own
from eigenvote.cli.job import job
from eigenvote.evaluation.panel import cut_panel, score_where_possible
from eigenvote.evaluation.tables import CROSS_VALIDATION
from eigenvote.genes.splits import split_cohort
from eigenvote.io import archive

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    inputs, settings = snakemake.input, snakemake.params
    train = archive.load(inputs.train)
    held_out = split_cohort(train, **settings.fold)[1] if settings.fold else None
    tests = [archive.load(path) for path in inputs.tests]

    def score(model: Model) -> dict[str, Scores]:
        if held_out is not None:
            return {CROSS_VALIDATION: score_own(model, held_out)}
        return score_where_possible(model, train, tests, how=settings.how, limits=settings.limits)

    panel = cut_panel(
        archive.load(inputs.training),
        archive.load(inputs.modules).labels,
        archive.load(inputs.dictionary[0]) if inputs.dictionary else None,
        score,
        genes=settings.genes,
        study=settings.study,
        threads=snakemake.threads,
    )
    archive.save(panel, snakemake.output[0])
