"""Save the model, and export its networks."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from eigenvote.cli.job import job
from eigenvote.cli.work_files import load, load_model, load_split
from eigenvote.evaluation.exports import export_networks
from eigenvote.evaluation.guides import with_validation
from eigenvote.model.model_file import save_model
from eigenvote.study.results_folder import publish

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study, TemporaryDirectory() as scratch:
    model = load_model(snakemake.input, study)
    scores, enrichment = (
        load(snakemake.input.evaluation)["scores"],
        load(snakemake.input.descriptions)["enrichment"],
    )
    saved = with_validation(model.keeping(study.saved_classifiers), scores, enrichment, study)
    save_model(saved, snakemake.output.model)
    export_networks(
        model, load_split(snakemake.input.selection) if snakemake.input.selection else None, scratch
    )
    publish(Path(scratch), Path(snakemake.output.networks))
