"""Build today's records from those of format 1, which were named by their Python paths."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import pandas as pd

from eigenvote.genes.choice import TrainingPlatform
from eigenvote.model.format1.projection import MarkerProjection
from eigenvote.model.format1.vote import GaussianVote
from eigenvote.model.model import Features, Model
from eigenvote.model.outcomes.classes import Classes
from eigenvote.model.paper import PaperProjection
from eigenvote.model.projection import Projection
from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.platforms.class_mix import ClassMixEstimator
from eigenvote.records import RECORD_TYPES
from eigenvote.settings.schema import NETWORK, TRAIN

# The records whose fields have not changed.
TAGS = {
    "classifiers.logistic.GeneScore": "gene-score",
    "classifiers.logistic.Logistic": "logistic",
    "classifiers.pam.ShrunkenCentroids": "shrunken-centroids",
    "classifiers.pca_lda.ComponentDiscriminant": "component-discriminant",
    "classifiers.svm.SupportVectors": "support-vectors",
    "classifiers.tnc.TranscriptionalNetwork": "transcriptional-network",
    "classifiers.tree.DecisionTree": "decision-tree",
    "classifiers.vote.Vote": "discrete-vote",
    "classifiers.weighted_voting.WeightedVoting": "weighted-voting",
    "cohorts.gene_ids.GeneDictionary": "gene-dictionary",
    "genes.nuisance.Nuisance": "nuisance",
    "modules.eigengenes.Eigengenes": "eigengenes",
    "networks.gaussian.GaussianVoter": "gaussian-voter",
    "networks.levels.Levels": "levels",
    "networks.tables.Table": "probability-table",
    "networks.voter.Voter": "discrete-voter",
    "platforms.class_mix.ClassShapes": "class-shapes",
    "platforms.novelty.Usual": "outlier-limits",
    "platforms.ranks.RankScale": "rank-scale",
}


def format1_records() -> dict[str, Callable[..., Any]]:
    return {path: RECORD_TYPES[tag] for path, tag in TAGS.items()} | {
        "classifiers.gaussian_vote.GaussianVote": GaussianVote,
        "classifiers.model.Model": _model,
        "platforms.features.Features": lambda **fields: _features(SimpleNamespace(**fields)),
        "platforms.standard.Standard": SimpleNamespace,
    }


def _model(features: Features, classifiers: dict, dictionary: Any, provenance: dict) -> Model:
    main = NETWORK if NETWORK in classifiers else next(iter(classifiers))
    return Model(features, classifiers, main, dictionary, provenance)


def _features(old: SimpleNamespace) -> Features:
    scale = old.standard
    projection: Projection
    if old.markers:
        members: pd.DataFrame = old.eigengenes.members
        mix = ClassMixEstimator(Eigengenes(members[members["module"].isin(old.markers)]), old.shapes)
        projection = MarkerProjection(
            **vars(scale),
            eigengenes=old.eigengenes,
            mix=mix,
            limits=old.usual,
            holds_eigengenes=old.holds_eigengenes,
        )
    else:
        projection = PaperProjection(
            scale.means, scale.deviations, old.eigengenes, old.usual, old.holds_eigengenes, mix=None
        )
    platform = TrainingPlatform(TRAIN, old.probes, scale.ranks is not None, "", "", old.nuisance)
    return Features(Classes(old.class_names), (platform,), projection)
