"""Decide, without labels, how a cohort is brought onto the training scale. Nothing else decides it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import InputError, listing
from eigenvote.genes.collapse import collapse_to_genes
from eigenvote.genes.nuisance import Nuisance
from eigenvote.io.identifiers import among
from eigenvote.model.model import Model
from eigenvote.model.projection import Adaptation, Basis
from eigenvote.model.withholding import examine_batch


class Adapt(StrEnum):
    """A test cohort's `adapt` setting; docs/platforms.md explains each."""

    AUTO = "auto"
    ALONE = "alone"
    REFERENCE = "reference"
    NONE = "none"

    @classmethod
    def of(cls, reference: Cohort | None, same_platform: bool) -> Adapt:
        """For samples outside any study, which never stand in for a reference batch unasked."""
        return cls.REFERENCE if reference else cls.NONE if same_platform else cls.ALONE


class NeedsReferenceError(InputError):
    """Says why a reference batch is needed. Each interface adds how to give one."""


class NeedsFieldsError(InputError):
    """Names the sample fields that the model removes. Each interface adds how to give them."""


@contextmanager
def advising(*, reference: str, fields: str) -> Iterator[None]:
    """Finish each of those messages with how this interface takes what is needed."""
    try:
        yield
    except NeedsReferenceError as error:
        raise InputError(f"{error}, so it needs a reference batch. {reference}") from None
    except NeedsFieldsError as error:
        raise InputError(f"{error}. {fields}") from None


def adapt(
    model: Model, cohort: Cohort, how: Adapt, *, limits: Mapping[str, Any], reference: Cohort | None = None
) -> Adaptation:
    """The adaptation for the samples of `cohort`, which is its own batch unless a `reference` is given."""
    projection, platforms = model.features.projection, model.features.platforms
    same_matrix = [n for n, each in enumerate(platforms) if each.source and each.source == cohort.source]
    same_array = [n for n, each in enumerate(platforms) if each.feature_digest == cohort.feature_digest != ""]
    values = gene_values(model, cohort, least_overlap=limits["min_gene_overlap"])

    if how is not Adapt.REFERENCE and len(same_matrix) == 1:
        return _from_training(model, cohort, Adaptation(Basis.TRAINING, same_matrix[0]))
    if how is Adapt.NONE:
        if len(platforms) > 1 and len(same_array) != 1:
            raise NeedsReferenceError(
                f"This model cannot tell which of its cohorts ({listing(each.name for each in platforms)}) "
                "these samples were measured like"
            )
        return _from_training(model, cohort, Adaptation(Basis.TRAINING, same_array[0] if same_array else 0))

    obstacle = projection.obstacle(values, absolute=cohort.absolute)
    batch, fewest = reference or cohort, limits["min_reference"]
    worthwhile = projection.prefers_reference and len(batch.values) >= fewest
    if how is Adapt.REFERENCE or (how is Adapt.AUTO and (obstacle or worthwhile)):
        if len(batch.values) < fewest:
            raise InputError(
                f"{len(batch.values)} samples are too few to learn a platform from; the limit is {fewest} "
                "(limits.min_reference, or --min-reference). Give a larger batch from that platform, "
                "labelled or not. Samples of the training platform need none: set `adapt: none`, or "
                "--same-platform."
            )
        # A batch's own scale takes out a laboratory's effect, but not that of the batches within it.
        removable = [
            number
            for number in same_array
            if (nuisance := platforms[number].nuisance)
            and not (_absent_fields(nuisance, cohort) or _absent_fields(nuisance, batch))
        ]
        platform = removable[0] if len(removable) == len(same_array) == 1 else None
        if batch is not cohort or platform is not None:
            values = gene_values(model, batch, platform, least_overlap=limits["min_gene_overlap"])
        findings, sound = examine_batch(model, batch, values)
        # Junk would move every other sample's call.
        values = values[sound] if sound.sum() >= fewest else values
        learned = projection.fit_batch(values, absolute=batch.absolute)
        return Adaptation(Basis.REFERENCE, platform, batch=learned, findings=findings)
    if obstacle:
        raise NeedsReferenceError(obstacle.value)
    return _from_training(
        model, cohort, Adaptation(Basis.LEVELS, same_array[0] if len(same_array) == 1 else None)
    )


def _from_training(model: Model, cohort: Cohort, adaptation: Adaptation) -> Adaptation:
    """Samples of a training platform carry its batch effects, so they must say which batch they are from."""
    nuisance = None if adaptation.platform is None else model.features.platforms[adaptation.platform].nuisance
    if nuisance and (absent := _absent_fields(nuisance, cohort)):
        raise NeedsFieldsError(
            f"The model removes the effect of {listing(absent)} from samples of its own platform, and these "
            "samples have no such field"
        )
    return adaptation


def _absent_fields(nuisance: Nuisance, cohort: Cohort) -> list[str]:
    return [field for field in (*nuisance.batches, *nuisance.covariates) if field not in cohort.samples]


def gene_values(
    model: Model, cohort: Cohort, platform: int | None = None, *, least_overlap: float = 0
) -> pd.DataFrame:
    """Samples x the training genes that the cohort has, less the batch effects of its training `platform`."""
    probes = model.features.probes
    if platform is not None:
        own = model.features.platforms[platform]
        cohort, probes = own.nuisance.remove(cohort) if own.nuisance else cohort, own.probes
    genes = cohort.genes if model.dictionary is None else model.dictionary.translate(cohort.genes)
    values = collapse_to_genes(cohort.values, genes, probes)
    kept = model.features.projection.genes
    if (found := among(kept, values.columns[values.notna().any()]).sum()) < max(least_overlap * len(kept), 1):
        raise InputError(
            f"{cohort.name} has {found} of the model's {len(kept)} genes. Its ids look like "
            f"'{cohort.values.columns[0]}' and the model's like '{kept[0]}'. Give an annotation or a "
            f"table of gene ids. The limit is {least_overlap:.0%} (limits.min_gene_overlap, or "
            "--min-overlap)."
        )
    return values
