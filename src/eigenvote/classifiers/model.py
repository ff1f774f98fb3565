"""A fitted model, and its scores for a cohort."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from eigenvote.classifiers.explanation import UNUSUAL, find_unusual, name_drivers
from eigenvote.classifiers.fitting import NETWORK
from eigenvote.classifiers.interface import Classifier, Network, Prediction
from eigenvote.classifiers.profiles import profiles_of
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.gene_ids import GeneDictionary
from eigenvote.errors import InputError, listing, suggestion
from eigenvote.genes.collapse import collapse_to_genes
from eigenvote.io.identifiers import among
from eigenvote.platforms.adaptation import Adaptation
from eigenvote.platforms.features import Features


@dataclass(frozen=True)
class Scores:
    """What a model makes of one cohort. Every array has a row for each row of `eigengenes`."""

    eigengenes: pd.DataFrame
    truth: np.ndarray
    """Class codes; -1 for a sample without a label."""
    predictions: dict[str, Prediction]
    voters: tuple[Prediction, ...]
    details: pd.DataFrame
    """By sample: coverage, unusual and, where there is a network, drivers."""
    blind: pd.DataFrame
    """Samples x classifiers: true where the sample has none of the genes that the classifier reads."""
    coverage: pd.Series
    """By module: the mean share of its genes that the samples have."""
    adaptation: Adaptation | None

    def warnings(self) -> list[str]:
        unusual = self.details.index[self.details["unusual"]]
        found = [
            self.adaptation.warning if self.adaptation else "",
            UNUSUAL.format(listing(unusual)) if len(unusual) else "",
        ]
        found += [
            f"{name} finds none of its genes in {count} of the samples, and only guesses for those."
            for name, count in self.blind.sum().items()
            if count
        ]
        return [warning for warning in found if warning]


@dataclass(frozen=True)
class Model:
    features: Features
    classifiers: dict[str, Classifier]
    dictionary: GeneDictionary | None = None
    provenance: dict[str, Any] = field(default_factory=dict)

    @property
    def network(self) -> Network | None:
        return cast(Network | None, self.classifiers.get(NETWORK))

    @property
    def main(self) -> str:
        """The classifier that speaks for the model: the study's first, unless it has the network."""
        return NETWORK if NETWORK in self.classifiers else next(iter(self.classifiers))

    def using(self, classifier: str | None) -> Self:
        """With that classifier alone, or else the main one."""
        name = classifier or self.main
        if name not in self.classifiers:
            raise InputError(f"The model has no classifier '{name}'. {suggestion(name, self.classifiers)}")
        return replace(self, classifiers={name: self.classifiers[name]})

    def gene_values(self, cohort: Cohort, *, least_overlap: float = 0) -> pd.DataFrame:
        """Samples x the training genes that the cohort has."""
        values = self._collapsed(cohort)
        kept = self.features.standard.means.index
        found = among(kept, values.columns).sum()
        if found < max(least_overlap * len(kept), 1):
            raise InputError(
                f"{cohort.name} has {found} of the model's {len(kept)} genes. Its ids look like "
                f"'{cohort.values.columns[0]}' and the model's like '{kept[0]}'. Give an annotation or a "
                f"table of gene ids. The limit is {least_overlap:.0%} (limits.min_gene_overlap, or "
                "--min-overlap)."
            )
        return values

    def score(
        self, values: pd.DataFrame, adaptation: Adaptation | None, labels: pd.Series | None = None
    ) -> Scores:
        """Score each sample alone. `labels` are only passed through, for the evaluation."""
        profiles = profiles_of(self.features, values, adaptation)
        coverage = self.features.eigengenes.coverage(profiles.genes)
        known = pd.Series(index=values.index, dtype="str") if labels is None else labels
        unusual = find_unusual(self.features, values, profiles, adapted=adaptation is not None)
        details = pd.DataFrame({"coverage": profiles.genes.notna().mean(axis=1), "unusual": unusual})
        if self.network is not None:
            details["drivers"] = name_drivers(self.features, self.network, profiles, coverage)
        return Scores(
            eigengenes=profiles.eigengenes,
            truth=pd.Index(self.features.class_names).get_indexer(known),
            predictions={name: classifier.predict(profiles) for name, classifier in self.classifiers.items()},
            voters=() if self.network is None else self.network.predict_each(profiles),
            details=details,
            blind=pd.DataFrame(
                {
                    name: profiles.genes[list(classifier.signature) or slice(None)].isna().all(axis=1)
                    for name, classifier in self.classifiers.items()
                }
            ),
            coverage=coverage.mean(),
            adaptation=adaptation,
        )

    def _collapsed(self, cohort: Cohort) -> pd.DataFrame:
        genes = cohort.genes if self.dictionary is None else self.dictionary.translate(cohort.genes)
        return collapse_to_genes(cohort.values, genes, self.features.probes)
