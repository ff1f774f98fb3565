"""Find each split's modules, and fit their eigengenes."""

from typing import TYPE_CHECKING

from eigenvote.cli.job import job, log
from eigenvote.cli.work_files import load, load_split, save_splits
from eigenvote.model.fitting import FeatureFit, fit_features, require_a_module
from eigenvote.model.splits import Split

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as study:
    inputs = snakemake.input

    def find(split: Split, threads: int) -> FeatureFit:
        selected = load_split(inputs.selection, split.name).genes["selected"] if inputs.selection else None
        fitted = fit_features(
            load_split(inputs.training, split.name), study, selected=selected, threads=threads
        )
        if found := fitted.modules:
            log.info(
                "%s: power %g, %d modules. %s",
                split.name,
                found.power,
                found.labels.max(),
                " ".join(found.notes),
            )
        if not split.held_out:
            require_a_module(fitted, study)
        return fitted

    save_splits(find, load(inputs.splits), snakemake.output[0], threads=snakemake.threads, title="Modules")
