"""The modules for and against one sample's result."""

from dataclasses import dataclass

import numpy as np

from eigenvote.model.explanation import SMALLEST, leading_genes, level, number_style, sides
from eigenvote.model.model import Model
from eigenvote.model.scoring import Scores
from eigenvote.report.figures.palette import colour, short

MOST_MODULES = 5
GENES = 6
REACH = 3  # standard deviations at the ends of a strip
NO_SIGNAL = "No module is named: held-out training samples showed no signal, so any would be a chance find."


@dataclass(frozen=True)
class Strip:
    """A module's level. Places run from 0 to 1."""

    classes: list[tuple[str, float, float]]
    """Each one's colour, and its mean less and plus a deviation."""
    sample: float | None


@dataclass(frozen=True)
class Module:
    name: str
    move: str
    bar: float
    level: str
    genes: tuple[str, ...]
    size: int
    coverage: float
    pathways: tuple[str, ...]
    strip: Strip


@dataclass(frozen=True)
class Evidence:
    groups: list[tuple[str, list[Module]]]
    """Each side's title and modules."""
    legend: list[tuple[str, str]]
    total: str
    """How the contributions add up, if they do."""


class EvidenceReader:
    """Holds what the samples of one file share."""

    def __init__(self, model: Model, scores: Scores) -> None:
        assert scores.explanation is not None
        self.explanation, self.guide = scores.explanation, model.guide
        self.class_names, self.answers = model.features.class_names, scores.predictions[model.main]
        self.style = number_style(self.explanation, 2)
        self.outcome = model.features.outcome
        self.names = self.explanation.contributions.columns.tolist()
        self.moves = self.explanation.contributions.to_numpy()
        self.coverage = self.explanation.coverage[self.names].to_numpy()
        assert self.explanation.levels is not None
        self.levels = self.explanation.levels.reindex(columns=self.names).to_numpy()
        self.genes = leading_genes(model.features.eigengenes, GENES)
        self.sizes = model.features.eigengenes.members["module"].value_counts().to_dict()
        self.ranges = {name: self._ranges(name) for name in self.names}

    def evidence(self, row: int) -> Evidence | str:
        if not self.explanation.has_signal:
            return NO_SIGNAL
        moves = self.moves[row]
        shown = [
            each
            for each in np.argsort(-np.abs(moves), kind="stable")
            if abs(moves[each]) >= SMALLEST * self.explanation.unit / 2
        ]
        # The strongest of each side is always shown.
        firsts = {np.sign(moves[each]): each for each in shown[::-1]}.values()
        if not (
            shown := [each for place, each in enumerate(shown) if place < MOST_MODULES or each in firsts]
        ):
            return "No module moves this sample's result."
        groups = [
            (title, [self._module(row, each) for each in shown if np.sign(moves[each]) == sign])
            for title, sign in sides(self.explanation, row, self.outcome, self.answers)
        ]
        total = ""
        if (baselines := self.explanation.baselines) is not None:
            rest = moves.sum() - moves[shown].sum()
            others = f", the other modules ({rest:{self.style}})" * (len(shown) < len(moves))
            total = (
                f"These contributions{others} and the baseline ({baselines[row]:{self.style}}) add up "
                f"to the {self.outcome.score}, {baselines[row] + moves.sum():{self.style}}."
            )
        legend = [(short(name), colour(code)) for code, name in enumerate(self.class_names) if self.guide]
        return Evidence(groups, legend, total)

    def _module(self, row: int, column: int) -> Module:
        name, move, value = self.names[column], self.moves[row, column], self.levels[row, column]
        return Module(
            name,
            format(move, self.style),
            abs(move) / np.abs(self.moves[row]).max(),
            level(value),
            self.genes.get(name, ()),
            self.sizes.get(name, 0),
            self.coverage[row, column],
            self.guide.pathways.get(name, ()) if self.guide else (),
            Strip(self.ranges[name], None if np.isnan(value) else _place(value)),
        )

    def _ranges(self, name: str) -> list[tuple[str, float, float]]:
        if self.guide is None or name not in self.guide.means:
            return []
        moments = enumerate(zip(self.guide.means[name], self.guide.deviations[name], strict=True))
        return [
            (colour(code), _place(mean - spread), _place(mean + spread))
            for code, (mean, spread) in moments
            if not np.isnan(mean)
        ]


def _place(value: float) -> float:
    return round(float(np.clip(0.5 + value / (2 * REACH), 0, 1)), 3)
