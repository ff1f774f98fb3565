"""The workflow's first rules in one process, going on past each problem so as to report them all."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from eigenvote.cohorts.gene_ids import build_dictionary
from eigenvote.errors import InputError
from eigenvote.evaluation.module_checks import study_gene_sets
from eigenvote.model.training_set import gather_training
from eigenvote.modules.enrichment import read_gene_sets
from eigenvote.selection.edges import study_edges
from eigenvote.settings.schema import SIMULATED, absent_files, source_of
from eigenvote.settings.study import Study
from eigenvote.study.checks import check_cohorts
from eigenvote.study.reading import read_cohort
from eigenvote.study.simulated import write_study


def preflight(study: Study) -> tuple[str, list[str]]:
    """A description of the cohorts that could be read, and every problem found."""
    sources = [Path(source_of(cohort)) for cohort in study.train.values()]
    if any(source.is_relative_to(SIMULATED) and not source.exists() for source in sources):
        write_study(SIMULATED)
    cohorts, problems = {}, absent_files(study.written_out)
    for name, settings in (study.train | study.tests).items():
        try:
            cohorts[name] = read_cohort(name, settings, study, training=name in study.train)
        except InputError as error:
            problems.append(str(error))
    if not study.train.keys() <= cohorts.keys():
        return "", [*problems, *_knowledge_problems(study, None)]
    try:
        training = gather_training([cohorts.pop(name) for name in study.train], study)
    except InputError as error:
        return "", [*problems, str(error)]
    problems += _knowledge_problems(study, training.genes)

    ids = [cohort.genes for cohort in cohorts.values()]
    try:
        dictionary = build_dictionary(training.genes, ids, gene_ids=study.gene_ids, downloads=study.downloads)
    except InputError as error:
        problems.append(str(error))
        dictionary = build_dictionary(training.genes, ids, gene_ids="none", downloads={})
    findings = check_cohorts(training, cohorts, dictionary, study)
    skipped = [
        f"Cohort {name} is optional, and left out as its file is absent." for name in study.absent_tests
    ]
    return "\n".join([findings.text(), *skipped]), [*problems, *findings.problems]


def _knowledge_problems(study: Study, genes: pd.Series | None) -> Iterator[str]:
    """Without the training genes, only whether the gene sets can be read."""
    for name, read in ((study.gene_sets, study_gene_sets), (study.interactions, study_edges)):
        if not (path := Path(name or "").expanduser()).is_file():
            continue
        try:
            if genes is not None:
                read(path, genes, gene_ids=study.gene_ids, downloads=study.downloads)
            elif read is study_gene_sets:
                read_gene_sets(path)
        except InputError as error:
            yield str(error)
