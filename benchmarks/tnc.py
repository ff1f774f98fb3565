"""The gene-level classifiers on simulated genome-wide arrays, beside SciPy and scikit-learn.

Run with a model and a number of network genes, this file makes one fit, so that its memory can be measured.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from harness import Row, best_seconds, run_process
lazy from scipy.sparse.csgraph import minimum_spanning_tree
lazy from sklearn.decomposition import PCA
lazy from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
lazy from sklearn.model_selection import GridSearchCV
lazy from sklearn.neighbors import NearestCentroid
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import FunctionTransformer

from eigenvote.classifiers.interface import Examples, Profiles
from eigenvote.classifiers.pam import THRESHOLDS, fit_pam
from eigenvote.classifiers.pca_lda import COMPONENT_COUNTS, fit_pca_lda
from eigenvote.classifiers.tnc import filter_genes, fit_tnc
from eigenvote.classifiers.tuning_folds import FOLDS, ClassMoments

PROBES, SAMPLES, RELEVANT = 54_675, 200, 10_000
MODULES = 40


def measure() -> list[Row]:
    rows = []
    for model, genes in [("augmented", 100), ("augmented", PROBES), ("literal", PROBES)]:
        done = run_process([sys.executable, __file__, model, str(genes)])
        seconds, passed = done.output.split()
        extent = "whole network" if genes == PROBES else "defaults"
        work = f"tnc, {model}, {extent}: {PROBES:,} probes x {SAMPLES} samples (simulated)"
        note = f"{int(passed):,} pass the filter"
        rows.append(Row(work, float(seconds), gigabytes=done.gigabytes, note=note))
    return [*rows, *compare(simulate(probes=9000, samples=366, relevant=3000))]


def simulate(*, probes: int, samples: int, relevant: int) -> Examples:
    """Standardised probes, of which the first follow the class and one of 40 modules."""
    random = np.random.default_rng(1)
    classes = np.arange(samples) % 2
    genes = random.normal(size=(samples, probes))
    genes[:, :relevant] += np.outer(classes, random.uniform(0.8, 1.5, relevant))
    genes[:, :relevant] += random.normal(0, 0.7, (samples, MODULES))[:, np.arange(relevant) % MODULES]
    genes -= genes.mean(axis=0)
    genes /= genes.std(axis=0, ddof=1)
    frame = pd.DataFrame(genes, columns=[f"P{probe}" for probe in range(probes)], copy=False)
    return Examples(Profiles(frame, frame.iloc[:, :0]), classes)


def compare(examples: Examples) -> list[Row]:
    """Each peer tries as many settings in as many folds. SciPy's time leaves the filter out."""
    genes, classes = examples.profiles.genes.to_numpy(), examples.classes
    passed = np.column_stack([classes, genes[:, filter_genes(ClassMoments.of(genes, classes, 2))[0]]])
    centroids = GridSearchCV(
        NearestCentroid(), {"shrink_threshold": np.linspace(0.1, 5, THRESHOLDS)}, cv=FOLDS
    )
    discriminant = GridSearchCV(
        make_pipeline(
            FunctionTransformer(lambda scores, count: scores[:, :count]), LinearDiscriminantAnalysis()
        ),
        {"functiontransformer__kw_args": [{"count": count} for count in COMPONENT_COUNTS]},
        cv=FOLDS,
    )
    contests = {
        "tnc, literal, whole network": (
            partial(fit_tnc, model="literal", network_genes=PROBES),
            "SciPy's spanning tree",
            lambda: minimum_spanning_tree(np.triu(2 - np.corrcoef(passed.T) ** 2, 1)),
        ),
        "pam": (fit_pam, "scikit-learn", lambda: centroids.fit(genes, classes)),
        "pca_lda": (
            fit_pca_lda,
            "scikit-learn",
            lambda: discriminant.fit(PCA(COMPONENT_COUNTS[-1], random_state=1).fit_transform(genes), classes),
        ),
    }
    size = f"{genes.shape[1]:,} genes x {len(genes)} samples (simulated)"
    return [
        Row(f"{name}: {size}", best_seconds(partial(fit, examples, seed=1)), peer, best_seconds(peer_fit))
        for name, (fit, peer, peer_fit) in contests.items()
    ]


def fit_once(model: str, network_genes: int) -> None:
    examples = simulate(probes=PROBES, samples=SAMPLES, relevant=RELEVANT)
    fit = partial(fit_tnc, examples, model=model, network_genes=network_genes, seed=1)
    print(best_seconds(fit, repeats=1), fit(network_genes=1).passed)


if __name__ == "__main__":
    fit_once(sys.argv[1], int(sys.argv[2]))
