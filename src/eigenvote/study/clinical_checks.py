"""What is wrong with a study's `clinical` fields, before a run."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from eigenvote.cohorts.clinical_fields import MOST_CATEGORIES, ClinicalField, field_text
from eigenvote.cohorts.cohort import Cohort
from eigenvote.errors import listing, suggestion
from eigenvote.io.words import find_words
from eigenvote.model.splits import labelled
from eigenvote.settings.study import Study


def problems(training: Sequence[Cohort], study: Study) -> Iterator[str]:
    samples = _samples(training)
    named = (each.get(key) for each in study.train.values() for key in ("label", "time", "event"))
    outcomes = [each["field"] if isinstance(each, dict) else each for each in named if each is not None]
    for name in study.clinical:
        text, field = field_text(samples, name), ClinicalField.fit(samples, name)
        if not find_words(name, samples.columns):
            yield f"clinical: the training samples have no field '{name}'. {suggestion(name, samples)}"
        elif find_words(name, map(str, outcomes)):
            yield f"clinical: '{name}' is the outcome itself. Take it out."
        elif not field.varies:
            yield (
                f"clinical: '{name}' holds neither numbers that vary nor two categories that repeat. It has: "
                f"{listing(text.dropna().unique()) or 'no value'}. Mend the field, or take it out."
            )
        elif len(field.categories) > MOST_CATEGORIES:
            yield (
                f"clinical: '{name}' has {len(field.categories)} categories, and the limit is "
                f"{MOST_CATEGORIES}: {listing(field.categories, limit=4)}. Merge them or, for a measurement, "
                "leave only numbers."
            )


def warnings(training: Sequence[Cohort], cohorts: Mapping[str, Cohort], study: Study) -> Iterator[str]:
    samples = _samples(training)
    for field in (ClinicalField.fit(samples, name) for name in study.clinical):
        for name, cohort in cohorts.items():
            if field_text(cohort.samples, field.name).isna().all():
                yield f"Cohort {name} has no '{field.name}', so its samples count as average in that."
            elif len(unknown := field.unknown(cohort.samples).dropna()):
                yield f"Cohort {name}: {field.unknown_sentence(unknown)}"


def _samples(training: Sequence[Cohort]) -> pd.DataFrame:
    return pd.concat([labelled(cohort).samples for cohort in training])
