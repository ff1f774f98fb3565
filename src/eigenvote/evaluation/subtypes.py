"""The subtype of each sample of one class, in every cohort."""

import pandas as pd

from eigenvote.cohorts.labels import class_code
from eigenvote.io.words import Word
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.networks.subtypes import fit_subtypes
from eigenvote.settings.schema import TRAIN


def subtype_tables(
    model: Model, cohorts: dict[str, Scores], *, within: Word, count: int | str, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each sample's subtype, and each subtype's share and mean eigengenes.

    They are learned on the class's training samples. A test sample gets one if it is called that class.
    """
    code = class_code(within, model.features.class_names, setting="subtypes.class")
    members = {
        name: scores.eigengenes[
            (scores.truth if name == TRAIN else scores.predictions[model.main].calls) == code
        ]
        for name, scores in cohorts.items()
        if len(scores.eigengenes.columns)
    }
    subtypes = fit_subtypes(members[TRAIN], count=count, seed=seed)
    posterior = subtypes.posterior(pd.concat(members, names=["cohort", "sample"]))
    samples = pd.DataFrame({"subtype": posterior.idxmax(axis=1), "probability": posterior.max(axis=1)})
    profiles = subtypes.means.copy()
    profiles.insert(0, "share", subtypes.shares)
    return samples.reset_index(), profiles.reset_index()
