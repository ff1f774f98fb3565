"""The workflow's first rules in one process, going on past each problem so as to report them all."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.cohorts.loading import load_cohort
from eigenvote.errors import InputError
from eigenvote.evaluation.module_checks import study_gene_sets
from eigenvote.io.sources import fetch_sources
from eigenvote.modules.enrichment import read_gene_sets
from eigenvote.selection.edges import study_edges
from eigenvote.settings.schema import SIMULATED, absent_files, source_of
from eigenvote.study.checks import check_cohorts
from eigenvote.study.simulated import write_study


def preflight(study: dict[str, Any]) -> tuple[str, list[str]]:
    """A description of the cohorts that could be read, and every problem found."""
    source = Path(source_of(study["train"]))
    if source.is_relative_to(SIMULATED) and not source.exists():
        write_study(SIMULATED)
    cohorts, problems = {}, absent_files(study)
    for name, settings in {"train": study["train"], **study["tests"]}.items():
        try:
            sources = fetch_sources(settings, downloads=study["downloads"])
            cohorts[name] = load_cohort(
                name,
                settings,
                sources,
                training=name == "train",
                seed=study["seed"],
                limits=study["limits"],
                batches=study["remove"]["batches"],
            )
        except InputError as error:
            problems.append(str(error))
    train = cohorts.pop("train", None)
    problems += _knowledge_problems(study, train)
    if train is None:
        return "", problems

    ids = [cohort.genes for cohort in cohorts.values()]
    try:
        dictionary = build_dictionary(
            train.genes, ids, gene_ids=study["gene_ids"], downloads=study["downloads"]
        )
    except InputError as error:
        problems.append(str(error))
        dictionary = build_dictionary(train.genes, ids, gene_ids="none", downloads={})
    findings = check_cohorts(train, cohorts, dictionary, study)
    skipped = [
        f"Cohort {name} is optional, and left out as its file is absent." for name in study["absent_tests"]
    ]
    # The caller lists the problems, these and the others together.
    lines = [
        line for line in findings.text().splitlines() if not line.startswith(("Problem:", "No problems"))
    ]
    return "\n".join(lines + skipped), [*problems, *findings.problems]


def _knowledge_problems(study: dict[str, Any], train: Cohort | None) -> Iterator[str]:
    """Without the training genes, only whether the gene sets can be read."""
    linking = {key: study[key] for key in ("gene_ids", "downloads")}
    for key, read in (("gene_sets", study_gene_sets), ("interactions", study_edges)):
        if not (path := Path(study.get(key, "")).expanduser()).is_file():
            continue
        try:
            if train is not None:
                read(path, train.genes, **linking)
            elif key == "gene_sets":
                read_gene_sets(path)
        except InputError as error:
            yield str(error)
