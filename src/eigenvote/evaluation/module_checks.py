"""The tables about a study's modules. Each has only its header where the study gave eigengenes."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.errors import InputError, listing
from eigenvote.evaluation.hubs import hubs_table
from eigenvote.genes.choice import Training
from eigenvote.model.coexpression import detection_options, module_samples
from eigenvote.model.fitting import FeatureFit
from eigenvote.modules import edges
from eigenvote.modules.enrichment import module_enrichment, read_gene_sets
from eigenvote.modules.preservation import module_preservation
from eigenvote.modules.result import Modules
from eigenvote.settings.study import Study
lazy from eigenvote.modules.stability import module_stability

PRESERVATION = ["module", "cohort", "size", "z_summary", "median_rank", "z_density", "z_connectivity"]


def study_gene_sets(path: str | Path, genes: pd.Series, **settings: Any) -> pd.Series:
    """The sets of the study's GMT file, in the ids of `genes`, which is by training probe."""
    listed = read_gene_sets(Path(path).expanduser())
    known = build_dictionary(genes, [listed], **settings).translate(listed)
    if known.isna().all():
        raise InputError(
            f"gene_sets: {path} has none of the training genes. Its ids look like '{listed.iloc[0]}' and "
            f"theirs like '{listing(genes.dropna()[:1])}'. Give the training cohort an annotation, or set "
            "`gene_ids`."
        )
    return known


def describe_modules(
    training: Training, fitted: FeatureFit, gene_sets: pd.Series, study: Study
) -> dict[str, pd.DataFrame]:
    """The tables `hubs`, `enrichment` and `edges`, and the `module_samples` that the modules came from."""
    labels = pd.Series(dtype=int) if fitted.labels is None else fitted.labels
    values, links = pd.DataFrame(), pd.DataFrame(columns=list(edges.COLUMNS))
    if fitted.modules is not None:
        values = module_samples(training.keeping(labels.index), study)
        links = edges.strongest_edges(values, replace(fitted.modules, labels=labels), **_similarity(study))
    return {
        "hubs": hubs_table(labels, fitted.features.eigengenes),
        "enrichment": module_enrichment(labels, gene_sets),
        "edges": links,
        "module_samples": pd.DataFrame({"sample": values.index}),
    }


def preservation_table(
    training: Training,
    labels: pd.Series | None,
    tests: Iterable[tuple[str, pd.DataFrame]],
    study: Study,
    *,
    threads: int | None,
) -> pd.DataFrame:
    """Each module in all samples of each test cohort, which comes as its name and samples x genes."""
    tables = [pd.DataFrame()]
    if labels is not None and labels.any():
        reference = module_samples(training.keeping(labels.index), study)
        for name, values in tests:
            table = module_preservation(
                reference, values, labels, seed=study.seed, threads=threads, **_similarity(study)
            )
            tables.append(table.assign(cohort=name))
    return pd.concat(tables, ignore_index=True).reindex(columns=PRESERVATION)


def stability_table(
    training: Training, modules: Modules | None, study: Study, *, threads: int | None
) -> pd.DataFrame:
    if modules is None or not modules.labels.any():
        return pd.DataFrame(columns=["module"])
    values = module_samples(training.keeping(modules.labels.index), study)
    table = module_stability(values, modules, threads=threads, **detection_options(training, study))
    return table[["module", *table.columns.drop("module")]]


def _similarity(study: Study) -> dict[str, Any]:
    return {"network": study.modules.network, "correlation": study.modules.correlation}
