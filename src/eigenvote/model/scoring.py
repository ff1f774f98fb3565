"""Score each sample of a cohort on its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Prediction
from eigenvote.cohorts.clinical_fields import missing_fields
from eigenvote.cohorts.cohort import Cohort
from eigenvote.cohorts.labels import respelt
from eigenvote.errors import listing
from eigenvote.model.adaptation import gene_values
from eigenvote.model.explanation import module_levels, name_drivers
from eigenvote.model.model import Model
from eigenvote.model.projection import Adaptation, Explanation
from eigenvote.model.withholding import judge_samples
from eigenvote.platforms.causes import STILL_RANKED, Cause
from eigenvote.settings.schema import NETWORK

WITHHELD = "No call for {} of {} samples ({}): {}. {}"
UNUSUAL = (
    "Unlike anything in training: {}. Validation says little of such samples, so their results may be wrong. "
    "Check their origin and quality."
)
UNSEEN_BATCH = (
    "From a batch that training did not learn, and so left uncorrected: {}. Its effect can shift their "
    "calls. Check its spelling, or score them against a reference batch."
)
ONE_CLASS = (
    "The reference batch may hold one class only, or lack one. It is too small, too lopsided or too alike to "
    "show otherwise. If so, the calls are wrong, as they split it into classes that it does not have. "
    "Trust them only if you know that the batch holds every class."
)


@dataclass(frozen=True)
class Scores:
    """What a model makes of one cohort. Every array has a row for each row of `details`."""

    truth: np.ndarray
    """Class codes; -1 for a sample without a label. They are only passed through, for the evaluation."""
    predictions: dict[str, Any]
    """By classifier: a Prediction for classes, and Estimates for any other outcome."""
    details: pd.DataFrame
    """By sample: withheld (a Cause, or ""), coverage, unusual, one_class_batch, training_copy, drivers.

    Where the model withholds, also the likeliest `tissue` and the z-score `pattern`, which junk lacks.
    Where it reads clinical fields, `missing_fields` has a tuple of those that count as missing.
    """
    blind: pd.DataFrame
    """Samples x classifiers: true where the sample has none of the genes that the classifier reads."""
    eigengenes: pd.DataFrame
    coverage: pd.Series
    """By module: the mean share of its genes that the samples have."""
    voters: tuple[Prediction, ...] = ()
    explanation: Explanation | None = None
    adaptation: Adaptation | None = None
    """None where samples scored in several ways were joined."""
    outcome: str = field(default="classes", kw_only=True)
    observed: pd.DataFrame = field(default_factory=pd.DataFrame, kw_only=True)
    """By sample, as in the Cohort. Like `truth`, it is only passed through."""

    @property
    def ranked(self) -> np.ndarray:
        """By sample: whether its place in the cohort's order stands, as it does for every called one."""
        return self.details["withheld"].isin(["", *STILL_RANKED]).to_numpy()

    def calls_only(self) -> Self:
        """Without the modules and voters, which differ from one split's model to the next."""
        details = self.details.drop(columns="drivers", errors="ignore")
        blank: dict[str, Any] = {"voters": (), "explanation": None, "adaptation": None}
        return replace(
            self, details=details, eigengenes=details[[]], coverage=pd.Series(dtype=float), **blank
        )

    def warnings(self) -> list[str]:
        return [ONE_CLASS] * bool(self.details["one_class_batch"].any()) + self.sample_warnings()

    def sample_warnings(self) -> list[str]:
        causes = self.details["withheld"]
        called = (causes == "").to_numpy()
        unusual = causes.index[self.details["unusual"] & called]
        uncorrected = causes.index[self.details["unseen_batch"] & called]
        return [
            *(
                WITHHELD.format(len(part), len(causes), cause, listing(part.index), Cause(cause).advice)
                for cause, part in causes[~called].groupby(causes[~called].to_numpy())
            ),
            *[UNUSUAL.format(listing(unusual))] * bool(len(unusual)),
            *[UNSEEN_BATCH.format(listing(uncorrected))] * bool(len(uncorrected)),
            *(
                f"{name} finds none of its genes in {count} of the samples. It only guesses for those, so "
                "use another classifier or check the gene ids."
                for name, count in self.blind[called].sum().items()
                if count
            ),
        ]


def joined(parts: Sequence[Scores]) -> Scores:
    """Several sets of samples as one."""
    if len(parts) == 1:
        return parts[0]
    sizes = [len(part.truth) for part in parts]
    return Scores(
        truth=np.concatenate([part.truth for part in parts]),
        predictions={
            name: first.joined([part.predictions[name] for part in parts])
            for name, first in parts[0].predictions.items()
        },
        details=pd.concat([part.details for part in parts]),
        blind=pd.concat([part.blind for part in parts]),
        eigengenes=pd.concat([part.eigengenes for part in parts]),
        coverage=sum(size * part.coverage for size, part in zip(sizes, parts, strict=True)) / sum(sizes),
        voters=tuple(map(Prediction.joined, zip(*(part.voters for part in parts), strict=True))),
        explanation=Explanation.joined([part.explanation for part in parts]),
        outcome=parts[0].outcome,
        observed=pd.concat([part.observed for part in parts]),
    )


def score(model: Model, cohort: Cohort, adaptation: Adaptation) -> Scores:
    """Every classifier's call on each sample, whatever the cohort's other samples hold."""
    projection, class_names, network = model.features.projection, model.features.class_names, model.network
    values = gene_values(model, cohort, adaptation.platform)
    profiles = replace(projection.profiles(values, adaptation), fields=cohort.samples)
    measured = profiles.genes.notna()
    nuisance = None if adaptation.platform is None else model.features.platforms[adaptation.platform].nuisance
    details = judge_samples(model, cohort, values, adaptation).assign(
        coverage=measured.mean(axis=1),
        unusual=projection.unusual(values, profiles, adaptation) | ~measured.any(axis=1),
        one_class_batch=bool(adaptation.batch and adaptation.batch.may_be_one_class),
        training_copy=False,
        unseen_batch=nuisance.unseen(cohort.samples) if nuisance else False,
    )
    if model.clinical_fields:
        details["missing_fields"] = missing_fields(model.clinical_fields, cohort.samples)
    withheld = (details["withheld"] != "").to_numpy()
    predictions = {name: each.predict(profiles) for name, each in model.classifiers.items()}
    if model.operating_point:
        predictions[NETWORK] = model.operating_point.apply(predictions[NETWORK])
    explanation = (
        None
        if network is None
        else model.features.outcome.explained(projection.explain(network, profiles), network)
    )
    if explanation is not None:
        explanation = replace(explanation, levels=module_levels(projection, profiles))
        details["drivers"] = name_drivers(explanation, model.features, predictions[NETWORK])
    return Scores(
        truth=pd.Index(class_names).get_indexer(respelt(cohort, class_names).labels),
        predictions={name: each.withholding(withheld) for name, each in predictions.items()},
        details=details,
        blind=pd.DataFrame(
            {
                name: ~measured[list(classifier.signature) or slice(None)].any(axis=1)
                for name, classifier in model.classifiers.items()
            },
            measured.index,
        ),
        eigengenes=profiles.eigengenes,
        coverage=projection.eigengenes.coverage(profiles.genes).mean(),
        voters=() if network is None else network.predict_each(profiles),
        explanation=explanation,
        adaptation=adaptation,
        outcome=model.features.outcome.name,
        observed=cohort.observed,
    )
