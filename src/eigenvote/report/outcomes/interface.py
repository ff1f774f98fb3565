"""The parts of the report that depend on what is predicted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from eigenvote.report.blocks import Block
from eigenvote.report.run import Run
from eigenvote.report.statements import Concern, Summary

type Section = Callable[[Run], Iterable[Block]]


@dataclass(frozen=True)
class Methods:
    """Sentences for the methods paragraph. One that names a key of references.md gets its reference."""

    gene_test: str
    """What ranked the features, as the subject of a sentence."""
    fitting: Sequence[str]
    evaluation: Sequence[str]


@dataclass(frozen=True)
class OutcomeReport:
    summary: Callable[[Run], Summary]
    concerns: Callable[[Run], Iterable[Concern]]
    """What its own measurements show to be wrong or uncertain, the gravest first."""
    methods: Callable[[Run], Methods]
    sections: Mapping[str, Section]
    """By title. They stand between the modules and the modules' pages."""
    associations: Callable[[Run], pd.DataFrame]
    """By eigengene, in training: its `direction` in words, such as "higher in AML", and its `pvalue`."""
    association_test: str
    """What gave those p-values, such as "Welch's test"."""
    measure: str | None
    """The column of metrics.tsv, with `_low` and `_high` beside it, that is pooled over left-out cohorts."""
    grouping: str = "class"
    """What `Cohort.labels` sorts the samples by."""
    weighting: str = "a shrunken linear discriminant"
    """What gave a module network's genes their weights."""
