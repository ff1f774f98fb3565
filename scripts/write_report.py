"""Write the report, which finishes the run."""

from pathlib import Path
from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_model, load_split
from eigenvote.io.text import checksum
from eigenvote.io.writing import write_table
from eigenvote.report.outcomes.registry import outcome_report
from eigenvote.report.page import write_report
from eigenvote.report.run import Run
from eigenvote.study import results_folder

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    inputs, outputs, settings = snakemake.input, snakemake.output, snakemake.params
    evaluation = load(inputs.evaluation)
    folds = load(inputs.splits)[1:] if study.selection.filter else []
    run = Run(
        study=study,
        outcome=outcome_report(study),
        cohorts={cohort.name: cohort for cohort in (*load(inputs.train).cohorts, *map(load, inputs.tests))},
        model=load_model(inputs, study),
        fitted=load_split(inputs.features),
        scores=evaluation["scores"],
        tables=evaluation["tables"]
        | {name: table for path in inputs.tables for name, table in load(path).items()},
        findings=load(inputs.findings),
        selection=load_split(inputs.selection) if inputs.selection else None,
        checksums={path: checksum(Path(path)) for path in settings.knowledge},
        simulated=settings.simulated,
        folds_unselected=sum(load_split(inputs.features, split.name).selection_too_small for split in folds),
    )
    write_report(run, outputs.page, outputs.figures, threads=snakemake.threads)
    write_table(run.traits, outputs.traits)
    write_table(run.quality, outputs.samples)
    results_folder.publish(Path(outputs.figures), Path(outputs.listing))
    results_folder.finish(Path(outputs.page).parent, settings.every_output, settings.every_input)
