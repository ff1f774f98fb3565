"""What the first screen states: verdicts with their figures, and what should worry the reader."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from math import isnan
from typing import Self

from eigenvote.errors import listing
from eigenvote.model.projection import Adaptation, Basis
from eigenvote.report.cells import pvalue

SIGNIFICANT = 0.05
NO_EVIDENCE, STRONG_EVIDENCE = 2, 10  # of a module's preservation, by Zsummary


class Answer(Enum):
    """Its words, and the style of its tag."""

    YES = "Yes", "good"
    DOUBTFUL = "Doubtful", "caution"
    """The figures say yes, but a concern undermines them."""
    IN_PART = "In part", "caution"
    CANNOT_TELL = "Cannot tell", "caution"
    NOT_SHOWN = "Not shown", "bad"


@dataclass(frozen=True)
class Stat:
    """A cell of the first screen's table. `label` heads its column."""

    label: str
    value: str
    detail: str = ""
    baseline: bool = False
    """Whether it is there for comparison, and so in grey."""


@dataclass(frozen=True)
class Verdict:
    cohort: str
    answer: Answer
    reason: str
    stats: Sequence[Stat]
    """The same labels for every cohort."""


@dataclass(frozen=True)
class Summary:
    lead: str
    question: str = ""
    """What the verdicts answer. Without one, the page has no card for them."""
    verdicts: Sequence[Verdict] = ()
    note: str = ""
    """How to read the figures."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """Further questions, each answered in words."""


@dataclass(frozen=True)
class Concern:
    seen: str
    meaning: str = ""
    """What that means for the result."""
    remedy: str = ""
    undermines: Sequence[str] = ()
    """The cohorts whose verdict may then not be a plain yes."""

    @classmethod
    def of(cls, warning: str, undermines: Sequence[str] = ()) -> Self:
        """From a warning that is already written out, and begins with what was seen."""
        seen, *rest = re.split(r"(?<=\.) (?=[A-Z])", warning, maxsplit=1)
        return cls(seen, "".join(rest), undermines=undermines)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.seen, self.meaning, self.remedy]))


@dataclass(frozen=True)
class Gap:
    """A paired test of the model against a baseline."""

    text: str
    """Such as "AUC +0.012"."""
    gain: float
    """Positive if the model is the better."""
    pvalue: float

    def __str__(self) -> str:
        return f"{self.text}, p {pvalue(self.pvalue)}"


def figure_of(label: str, row: dict[str, float], name: str, style: str) -> Stat:
    """A column of metrics.tsv, with its interval."""
    if isnan(row[name]):
        return Stat(label, "\N{EN DASH}")
    low, high = (style.format(row[f"{name}_{side}"]) for side in ("low", "high"))
    return Stat(label, style.format(row[name]), f"{low.rstrip('%')} to {high}")


def beyond_chance(gaps: Sequence[Gap]) -> list[Gap]:
    """Those that stay significant when the tests share one 5%."""
    return [gap for gap in gaps if gap.pvalue < SIGNIFICANT / len(gaps)]


def lead_stat(gaps: Sequence[Gap]) -> Stat:
    """Whether the model's lead over the baseline is more than chance."""
    label, gaps = "Lead over the baseline", [gap for gap in gaps if gap.pvalue == gap.pvalue]
    if not gaps:
        return Stat(label, "\N{EN DASH}", "not tested")
    clear = beyond_chance(gaps)
    ahead, behind = any(gap.gain > 0 for gap in clear), any(gap.gain < 0 for gap in clear)
    words = ["Within chance", "Clearly ahead", "Clearly behind", "Mixed"][ahead + 2 * behind]
    return Stat(label, words, str((clear or gaps)[0]))


def lead_in_words(gaps: Mapping[str, Sequence[Gap]]) -> str:
    """From the paired tests against one rival, by cohort."""
    clear = [(cohort, gap) for cohort, own in gaps.items() for gap in beyond_chance(own)]
    parts = [
        f"clearly {side} on {listing(reversed(places.values()), limit=3)}"
        for side, sign in (("ahead", 1), ("behind", -1))
        if (
            places := {cohort: f"{cohort} ({gap.text})" for cohort, gap in clear[::-1] if gap.gain * sign > 0}
        )
    ]
    rest = " Elsewhere the difference is within chance." * (len(dict(clear)) < len(gaps))
    return (
        f"It is {', and '.join(parts)}.{rest}" if parts else "Not clearly: every difference is within chance."
    )


def placed_by(adaptation: Adaptation) -> Basis:
    """What truly placed the samples: a batch that looks like one class is set aside for their own levels."""
    return Basis.LEVELS if adaptation.batch and adaptation.batch.by_levels else adaptation.basis


def prior_sentence(prior: str) -> str:
    """From the column `prior`."""
    named = {"equal": "that the classes are equally common", "training": "the training mix of classes"}
    return f"Probabilities assume {named.get(prior, f'these shares of the classes: {prior}')}."
