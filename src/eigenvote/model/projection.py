"""What a protocol learns between the genes and the classifiers, and how a platform is placed on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Network, Profiles
from eigenvote.modules.eigengenes import Eigengenes
from eigenvote.platforms.causes import Cause
from eigenvote.platforms.domain import BatchFindings


class Basis(StrEnum):
    """What brings samples onto the training scale."""

    TRAINING = "training"
    """They were measured and processed as a training cohort was."""
    LEVELS = "levels"
    """Each sample's own absolute levels."""
    REFERENCE = "reference"
    """An unlabelled batch from their platform."""


class Obstacle(Enum):
    """Why a new platform's samples cannot be scored alone."""

    CENTRED_EIGENGENES = "This model cannot place eigengenes that were centred within their own cohort"
    PAPER = "This model follows the paper, which standardises each gene within a cohort"
    STANDARDISED = "This model's eigengenes are of genes standardised within a cohort"
    NO_LEVELS = (
        "This model learned no absolute levels (log ratios, values centred per gene, or too few genes)"
    )
    RATIOS = "This model learned absolute levels, but these values are log ratios or centred per gene"


@dataclass(frozen=True)
class Batch:
    """What was learned from a reference batch, without labels. A projection adds what it needs."""

    class_mix: np.ndarray | None
    """Each class's estimated share of the batch, unless it is taken to be as in training."""
    may_be_one_class: bool
    by_levels: bool = field(default=False, kw_only=True)
    """Whether it may be one class, so that each sample is scored by its own absolute levels instead."""
    withheld: Cause | None = field(default=None, kw_only=True)
    """Why none of the samples that are scored against it gets a call."""

    def mix_text(self, class_names: tuple[str, ...]) -> str:
        shares = () if self.class_mix is None else zip(self.class_mix, class_names, strict=True)
        return ", ".join(f"{share:.0%} {name}" for share, name in shares)


@dataclass(frozen=True)
class StandardisedBatch(Batch):
    centres: pd.Series
    spreads: pd.Series
    """By kept gene: the platform's values that correspond to the training mean and deviation."""


@dataclass(frozen=True)
class Adaptation:
    """A platform's place on the training scale. It is frozen, so each sample is then scored on its own."""

    basis: Basis
    platform: int | None = None
    """The training cohort whose probes these samples share, and whose batch effects are removed from them."""
    batch: Any = None
    """Under REFERENCE, the projection's own kind of Batch."""
    findings: BatchFindings | None = None
    """What that batch says of which samples can be judged."""


@dataclass(frozen=True)
class Explanation:
    contributions: pd.DataFrame
    """Samples x modules: log odds in favour of the class in `favours`, or without that of the call."""
    coverage: pd.DataFrame
    """Samples x modules: the share of the module's genes that the sample has."""
    baselines: np.ndarray | None = None
    """By sample, where contributions add up: the log odds against the runner-up before any module's."""
    runners_up: np.ndarray | None = None
    favours: np.ndarray | None = None
    """By sample, where baseline and contributions add up to its `score`: the class that this speaks for."""
    has_signal: bool = True
    """False where held-out training samples were called no better than by chance. No driver is then named."""
    nodes: pd.DataFrame | None = field(default=None, kw_only=True)
    """Samples x nodes: all that a module network reads."""
    levels: pd.DataFrame | None = None
    """Samples x modules: the values that the contributions come from. Scoring fills them in."""
    unit: float = 1
    """A contribution that is large."""

    @classmethod
    def joined(cls, parts: Sequence[Self | None]) -> Self | None:
        """Those of one model as one, if each set of samples has one."""
        if not (known := [part for part in parts if part is not None]) or len(known) < len(parts):
            return None
        stacked: dict[str, Any] = {
            name: (pd.concat if isinstance(value, pd.DataFrame) else np.concatenate)(
                [vars(part)[name] for part in known]
            )
            for name, value in vars(known[0]).items()
            if isinstance(value, pd.DataFrame | np.ndarray)
        }
        return replace(known[0], **stacked)


class Projection(Protocol):
    """A frozen record. `values` are always samples x the training genes that a cohort has, on a log scale."""

    @property
    def genes(self) -> pd.Index:
        """The kept genes."""

    @property
    def eigengenes(self) -> Eigengenes: ...

    @property
    def prefers_reference(self) -> bool:
        """Whether a batch is worth using even where samples could be scored alone."""

    def obstacle(self, values: pd.DataFrame, *, absolute: bool) -> Obstacle | None: ...

    def fit_batch(self, values: pd.DataFrame, *, absolute: bool) -> Batch: ...

    def profiles(self, values: pd.DataFrame, adaptation: Adaptation) -> Profiles:
        """Each sample on the training scale, whatever the other rows hold."""

    def unusual(self, values: pd.DataFrame, profiles: Profiles, adaptation: Adaptation) -> pd.Series:
        """Whether each sample is unlike anything in training."""

    def explain(self, network: Network, profiles: Profiles) -> Explanation: ...
