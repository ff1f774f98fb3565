"""The single cohorts of docs/accuracy.md: ER status from arrays to RNA-Seq, and outer cross-validation.

Run `python benchmarks/accuracy.py [PROTOCOL]`; the default protocol takes about a minute.
"""

import sys
from collections.abc import Iterator
from typing import Any

import pandas as pd
from harness import DATA

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.tables import metrics_table
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit
from eigenvote.model.scoring import Scores, joined
from eigenvote.model.splits import study_splits
from eigenvote.settings.study import Study
from eigenvote.study.reading import read_cohort

SHOWN = ["bayesian_network", "markers", "gene_score"]
ARRAYS = ("vdx", "vantveer", "sotiriou", "metabric_discovery")
FOLDED = {"mile": "disease", "lung_gse3141": "label", "scanb": "pam50_subtype"}


def cohort(name: str, label: str = "label") -> Cohort:
    files = {"expression": "expression.tsv.gz", "samples": "samples.tsv", "annotation": "features.tsv"}
    paths = {key: DATA / name / file for key, file in files.items()}
    settings: dict[str, Any] = {key: str(path) for key, path in paths.items() if path.exists()}
    study = Study.in_memory(train=settings | {"label": label})
    return read_cohort(name, study.train["train"], study, training=True)


def results(study: Study) -> Iterator[tuple[str, Scores]]:
    rna_seq = cohort("scanb")
    for name in ARRAYS:
        yield f"{name} to scanb", score_test(fit([cohort(name)], study)[0], rna_seq, Adapt.AUTO, study.limits)
    for name, label in FOLDED.items():
        whole = [cohort(name, label)]
        parts = [
            score_own(fit(split.learning(whole), study)[0], split.holding_out(whole)).calls_only()
            for split in study_splits(whole, study)[1:]
        ]
        yield f"{name}, {label}", joined(parts)


if __name__ == "__main__":
    protocol = sys.argv[1] if len(sys.argv) > 1 else "robust"
    table = metrics_table(dict(results(Study.in_memory(protocol=protocol, classifiers=SHOWN))))
    shown = ["cohort", "classifier", "withheld", "auc", "accuracy", "balanced_accuracy", "brier"]
    print(pd.DataFrame(table[shown]).round(3).to_string(index=False))
