"""Print the tables of docs/gene-classifiers.md: `python benchmarks/gene_classifiers.py`."""

from collections.abc import Callable
from dataclasses import replace

from accuracy import ARRAYS, cohort

from eigenvote.cohorts.cohort import Cohort
from eigenvote.evaluation.metrics import measure
from eigenvote.model.adaptation import Adapt
from eigenvote.model.cohort_scores import score_own, score_test
from eigenvote.model.fitting import fit, fit_comparators
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores, joined
from eigenvote.model.splits import study_splits
from eigenvote.settings.study import Study

COLUMNS = ("tnc", "literal", "pam", "pca_lda", "weighted_voting")
# These read no module, so none is sought.
STUDY = Study.in_memory(
    classifiers=[name for name in COLUMNS if name != "literal"], modules={"min_size": 10**6}
)
LITERAL = Study.in_memory(classifiers=["tnc"], tnc={"model": "literal"})
FOLDED = [
    ("lung_gse3141", "label", None),
    ("mile", "disease", None),
    ("chiaretti_all", "mol.biol", ["BCR/ABL", "NEG"]),
    ("vdx", "label", None),
    ("metabric_discovery", "label", None),
    ("scanb", "pam50_subtype", None),
]


def model_of(cohorts: list[Cohort]) -> Model:
    model, fitted = fit(cohorts, STUDY)
    return replace(
        model, classifiers=model.classifiers | {"literal": fit_comparators(fitted, LITERAL)["tnc"]}
    )


def show(name: str, model: Model, scores: Scores, figure: Callable[[dict[str, float]], str]) -> None:
    known = scores.truth >= 0
    cells = (
        f"{figure(measure(scores.truth[known], scores.predictions[column].take(known)))} "
        f"({len(model.classifiers[column].signature):,})"
        for column in COLUMNS
    )
    print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    for name, label, classes in FOLDED:
        whole = cohort(name, label)
        cohorts = [whole.subset(whole.labels.index[whole.labels.isin(classes)]) if classes else whole]
        parts = [
            score_own(model_of(split.learning(cohorts)), split.holding_out(cohorts)).calls_only()
            for split in study_splits(cohorts, STUDY)[1:]
        ]
        show(name, model_of(cohorts), joined(parts), lambda row: f"{row['accuracy']:.1%}")
    rna_seq = cohort("scanb")
    for name in ARRAYS:
        model = model_of([cohort(name)])
        show(
            name, model, score_test(model, rna_seq, Adapt.AUTO, STUDY.limits), lambda row: f"{row['auc']:.3f}"
        )
