"""Score every cohort and each split's held-out samples, and write the run's tables and its model."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import load, load_model, load_split, map_splits, save
from eigenvote.evaluation.exports import export_networks
from eigenvote.evaluation.guides import with_validation
from eigenvote.evaluation.study_scores import scorers, with_held_out
from eigenvote.evaluation.tables import only_classifiers, run_tables
from eigenvote.io.writing import write_table
from eigenvote.model.model_file import save_model
from eigenvote.model.scoring import Scores
from eigenvote.model.splits import WHOLE, Split
from eigenvote.settings.schema import CROSS_VALIDATION, TRAIN
from eigenvote.study.results_folder import publish

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study, TemporaryDirectory() as scratch:
    inputs = snakemake.input
    cohorts, splits, originals = (
        load(inputs.train).cohorts,
        load(inputs.splits),
        load(inputs.findings).originals,
    )

    def score(split: Split, threads: int) -> dict[str, Scores]:
        own = load_model(inputs, study, split.name)
        found = scorers(split, cohorts, map(load, inputs.tests), originals, study)
        return {name: scorer(own) for name, scorer in found.items()}

    tasks = [Split(WHOLE, {}, scored_as=TRAIN), *splits]
    learned, tests, *parts = map_splits(score, tasks, threads=snakemake.threads, title="Scores")
    for name, scores in tests.items():
        for warning in scores.warnings():
            log.warning("Warning for %s: %s", name, warning)
    held_out = [(split, part[split.scored_as]) for split, part in zip(splits[1:], parts, strict=True)]
    repeats = [
        with_held_out(held_out, repeat)[CROSS_VALIDATION]
        for repeat in {split.repeat: None for split in splits if split.is_fold}
    ]
    model = load_model(inputs, study)
    every = learned | with_held_out(held_out) | tests
    tables = run_tables(model, load_split(inputs.training), load_split(inputs.features), every, repeats)
    for name in tables.keys() & snakemake.output.keys():
        write_table(only_classifiers(tables[name], study.classifiers), snakemake.output[name])
    save({"scores": every, "tables": tables}, snakemake.output.evaluation)

    enrichment = load(inputs.descriptions)["enrichment"]
    saved = with_validation(model.keeping(study.saved_classifiers), every, enrichment, study)
    save_model(saved, snakemake.output.model)
    export_networks(model, load_split(inputs.selection) if inputs.selection else None, scratch)
    publish(Path(scratch), Path(snakemake.output.networks))
