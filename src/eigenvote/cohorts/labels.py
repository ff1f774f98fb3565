"""The names of classes, in one spelling."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import pandas as pd

from eigenvote.cohorts.cohort import Cohort
from eigenvote.io.words import Word, find_word, plain


def class_code(word: Word, class_names: Sequence[str], *, setting: str) -> int:
    """The position of the class that a setting names."""
    return list(class_names).index(find_word(word, list(class_names), setting=setting, among="the classes"))


def unify(labels: pd.Series) -> pd.Series:
    """Each label in the commonest of its spellings, or the first of these in alphabetical order."""
    counts = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    spellings = {plain(label): " ".join(label.split()) for label in counts.index[::-1]}
    return labels.map({label: spellings[plain(label)] for label in counts.index}).astype("str")


def respelt(cohort: Cohort, class_names: Iterable[str]) -> Cohort:
    """The cohort with its labels spelt as the training classes. Any other label stays as it is."""
    spellings = {plain(name): name for name in class_names}
    renamed = {label: spellings.get(plain(label), label) for label in cohort.labels.dropna().unique()}
    return replace(cohort, labels=cohort.labels.map(renamed).astype("str"))
