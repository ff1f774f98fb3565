"""A study's settings as typed objects. Their defaults and limits are in workflow/schemas alone."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, Self, get_args

from eigenvote.errors import InputError
from eigenvote.settings import schema

Word = str | int | float | bool
"""A class as a study names it. YAML reads some names as numbers or truth values."""
Section = Mapping[str, Any]
"""Settings that go to the readers as the schema has filled them."""


@dataclass(frozen=True)
class Removal:
    batches: list[str]
    covariates: list[str]

    @property
    def fields(self) -> list[str]:
        return [*self.batches, *self.covariates]


@dataclass(frozen=True)
class SurvivalSettings:
    times: list[float]


@dataclass(frozen=True)
class GeneSettings:
    keep: float
    max: int


@dataclass(frozen=True)
class ModuleSettings:
    power: float | Literal["auto"]
    min_size: int
    network: Literal["unsigned", "signed"]
    correlation: Literal["pearson", "bicor"]
    merge_height: float
    deep_split: int
    exact: bool
    samples: Word | None = None


@dataclass(frozen=True)
class NetworkSettings:
    count: int
    voters: int
    prior: str | Mapping[Word, float] | None = None
    """By default `equal` under the robust protocol. The paper keeps the training frequencies."""


@dataclass(frozen=True)
class CallSettings:
    """Exactly one is set."""

    sensitivity: float | None = None
    specificity: float | None = None
    min_probability: float | None = None


@dataclass(frozen=True)
class Validation:
    folds: int
    repeats: int


@dataclass(frozen=True)
class TncSettings:
    model: Literal["augmented", "literal"]
    max_genes: int


@dataclass(frozen=True)
class SelectionSettings:
    method: str
    fdr: float
    filter: bool


@dataclass(frozen=True)
class PanelSettings:
    genes: int


@dataclass(frozen=True)
class SubtypeSettings:
    within: Word
    """The key `class`."""
    count: int | Literal["auto"]


@dataclass(frozen=True)
class Study:
    """Every setting of a study; config/README.md explains each."""

    name: str
    seed: int
    protocol: Literal["robust", "paper"]
    outcome: Literal["classes", "survival", "continuous", "none"]
    survival: SurvivalSettings
    positive: Word | None
    train: dict[str, Section]
    """By cohort. A lone one is named `train`."""
    tests: dict[str, Section]
    downloads: dict[str, Any]
    limits: dict[str, Any]
    gene_ids: str
    remove: Removal
    genes: GeneSettings
    modules: ModuleSettings
    networks: NetworkSettings
    calls: CallSettings | None
    clinical: list[str]
    validation: Validation
    classifiers: list[str]
    tnc: TncSettings
    gene_sets: str | None
    interactions: str | None
    selection: SelectionSettings
    panel: PanelSettings | None
    subtypes: SubtypeSettings | None
    stability: bool
    traits: list[str] | None
    published: list[Section]

    absent_tests: list[str]
    """Optional test cohorts whose file is absent."""
    has_network: bool
    comparators: list[str]
    """The classifiers to fit beside the network: those asked for, and the baseline."""
    saved_classifiers: list[str]
    written_out: dict[str, Any]
    """The study as its file would give it, with every default."""

    @classmethod
    def of(cls, completed: Section) -> Self:
        """From `schema.complete`, or the part of that which a rule declares: any other setting is unset."""
        study = object.__new__(cls)
        for field in fields(cls):
            if field.name in completed:
                object.__setattr__(study, field.name, _typed(completed[field.name], field.type))
        return study

    @classmethod
    def in_memory(cls, **settings: Any) -> Self:
        """Validated settings for cohorts that come from no file."""
        config = {"name": "study", "train": {"expression": "in memory"}} | settings
        if problems := schema.find_problems(config):
            raise InputError(" ".join(problems))
        return cls.of(schema.complete(config))


def _typed(value: Any, annotation: Any) -> Any:
    kind = next((kind for kind in (annotation, *get_args(annotation)) if is_dataclass(kind)), None)
    if not isinstance(kind, type) or value is None:
        return value
    return kind(**{"within" if key == "class" else key: item for key, item in value.items()})


DEFAULTS = Study.of(schema.defaults())
