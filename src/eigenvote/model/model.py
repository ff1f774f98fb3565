"""A fitted model: all that scoring a new sample needs, and no more."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

import pandas as pd

from eigenvote.classifiers.clinical import Clinical
from eigenvote.classifiers.interface import Classifier, Network
from eigenvote.classifiers.operating_point import OperatingPoint
from eigenvote.classifiers.registry import LEARNERS
from eigenvote.cohorts.clinical_fields import ClinicalField
from eigenvote.cohorts.gene_ids import GeneDictionary
from eigenvote.errors import InputError, suggestion
from eigenvote.genes.choice import TrainingPlatform
from eigenvote.model.guide import Guide
from eigenvote.model.outcomes.interface import Outcome, Target
from eigenvote.model.projection import Projection
from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.platforms.domain import Domain
from eigenvote.records import saved_as
from eigenvote.settings.schema import NETWORK, WITH_CLINICAL


@saved_as("features")
@dataclass(frozen=True)
class Features:
    """Everything that is learned between a cohort's matrix and the classifiers."""

    outcome: Outcome
    platforms: tuple[TrainingPlatform, ...]
    projection: Projection
    domain: Domain | None = None
    """Which samples it can judge. The paper's protocol and format 1 models call them all."""

    @property
    def class_names(self) -> tuple[str, ...]:
        """With two classes, the positive one is last."""
        return self.outcome.class_names

    @property
    def target(self) -> Target:
        """The outcome of a study that has classifiers."""
        return cast(Target, self.outcome)

    @cached_property
    def probes(self) -> pd.Series:
        """Each training gene's probe, in the first cohort that has the gene."""
        probes = pd.concat([platform.probes for platform in self.platforms])
        return probes[~probes.index.duplicated()]

    @property
    def eigengenes(self) -> Eigengenes:
        return self.projection.eigengenes


@saved_as("model")
@dataclass(frozen=True)
class Model:
    features: Features
    classifiers: dict[str, Classifier]
    main: str
    """The classifier that speaks for the model; empty where it has none, and only gives eigengenes."""
    dictionary: GeneDictionary | None = None
    provenance: dict[str, Any] = field(default_factory=dict)
    operating_point: OperatingPoint | None = None
    """The network's, where the study sets `calls`."""
    guide: Guide | None = None
    """For each sample's page. A model of format 1 has none."""

    @property
    def network(self) -> Network | None:
        return cast(Network | None, self.classifiers.get(NETWORK))

    @property
    def clinical_fields(self) -> tuple[ClinicalField, ...]:
        """Those that its classifiers read."""
        return next((each.fields for each in self.classifiers.values() if isinstance(each, Clinical)), ())

    def keeping(self, names: list[str]) -> Self:
        """With these classifiers only, and the network, which explains each call."""
        kept = {name: each for name, each in self.classifiers.items() if name in (*names, NETWORK)}
        return replace(self, classifiers=kept)

    def using(self, classifier: str | None) -> Self:
        """With that classifier as the main one, and no other but what its table of calls needs."""
        name = classifier or self.main
        if name and name not in self.classifiers:
            advice = suggestion(name, self.classifiers)
            if name in LEARNERS and LEARNERS[name].holds_samples:
                advice = "It would hold training samples' values, so a study must name it in `classifiers`."
            raise InputError(f"The model has no classifier '{name}'. {advice}")
        return replace(self.keeping([name, *[WITH_CLINICAL] * (name == NETWORK)]), main=name)
