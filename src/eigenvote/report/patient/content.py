"""What a sample's page says."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from eigenvote.errors import listing
from eigenvote.model.model import Model
from eigenvote.model.projection import Basis
from eigenvote.model.scoring import Scores
from eigenvote.platforms.causes import STILL_RANKED, Cause
from eigenvote.report.cells import counted
from eigenvote.report.patient.evidence import Evidence, EvidenceReader
from eigenvote.report.patient.results import Result, result
from eigenvote.report.statements import placed_by
from eigenvote.settings.schema import NETWORK

LOW_COVERAGE = 0.3
PLACED = {
    Basis.TRAINING: "As a sample that was measured and processed like the training samples.",
    Basis.LEVELS: "Alone, by its own levels. A mixed reference batch from its platform is more accurate.",
    Basis.REFERENCE: "Against an unlabelled reference batch from its platform.",
}


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool | None
    """None where it only informs."""
    text: str


@dataclass(frozen=True)
class Page:
    sample: str
    result: Result
    withheld: bool
    evidence: Evidence | str
    """Or why there is none."""
    checks: list[Check]
    about: dict[str, str]


@dataclass(frozen=True)
class Pages:
    """The pages of one scored file, for the model's main classifier."""

    model: Model
    scores: Scores
    table: pd.DataFrame
    """The command's own, with a row for each sample."""
    sources: dict[str, str]
    """Lines on the files that were read, by their title."""

    @property
    def samples(self) -> list[str]:
        return self.scores.details.index.tolist()

    def page(self, row: int) -> Page:
        own = self._rows[row]
        cause = Cause(own["withheld"]) if own["withheld"] else None
        evidence: Evidence | str = "No module is named, as the model cannot judge this sample."
        if cause is None or cause in STILL_RANKED:
            evidence = self._reader.evidence(row) if self._reader else "Only the network names modules."
        checks = list(self._checks(own | self._details[row], cause, row))
        return Page(own["sample"], result(self.model, own, cause), bool(cause), evidence, checks, self._about)

    def _checks(self, own: dict[str, Any], cause: Cause | None, row: int) -> Iterator[Check]:
        genes = counted(len(self.model.features.projection.genes), "gene")
        enough = own["coverage"] >= LOW_COVERAGE
        advice = "" if enough else " The result is rougher than in validation. Check the gene ids."
        yield Check("Genes measured", enough, f"{own['coverage']:.0%} of the model's {genes}.{advice}")
        if cause in (Cause.CONSTANT, Cause.TOO_FEW_READS, Cause.SCRAMBLED, Cause.MOSTLY_MISSING):
            yield Check("Sound values", False, f"Failed: {cause}.")
        elif "pattern" in own:
            yield Check("Sound values", True, "No sign of constant, shuffled or very shallow values.")
        if own.get("tissue") or cause is Cause.OTHER_TISSUE:
            found = own["tissue"] or "a tissue that training lacks"
            yield Check(
                "Tissue", False if cause is Cause.OTHER_TISSUE else None, f"Marker genes suggest {found}."
            )
        yield Check(
            "Like the training samples",
            not own["unusual"],
            "No: it lies outside their range, so validation says little of it. Check its origin and quality."
            if own["unusual"]
            else "Its module levels lie within their range.",
        )
        if own["one_class_batch"]:
            text = "It may hold one class only, and then its calls are wrong. Use one with every class."
            yield Check("Reference batch", False, text)
        if self.scores.blind[self.model.main].iloc[row]:
            yield Check("Classifier's genes", False, "None was measured, so the result is a guess.")
        if adaptation := self.scores.adaptation:
            yield Check("How it was scored", None, PLACED[placed_by(adaptation)])

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        return self.table.to_dict("records")

    @cached_property
    def _details(self) -> list[dict[str, Any]]:
        return self.scores.details.to_dict("records")

    @cached_property
    def _reader(self) -> EvidenceReader | None:
        return EvidenceReader(self.model, self.scores) if self.model.main == NETWORK else None

    @cached_property
    def _about(self) -> dict[str, str]:
        made, guide, features = self.model.provenance, self.model.guide, self.model.features
        about = {
            "Model": f"{made.get('name', 'unnamed')}: {self.model.main}, {made.get('protocol')} protocol"
        }
        if guide:
            sizes = (f"{size} {name}" for size, name in zip(guide.sizes, features.class_names, strict=True))
            cohorts = f", from {listing(each.name for each in features.platforms)}"
            about["Trained on"] = listing(sizes, limit=20) + cohorts * (len(features.platforms) > 1)
        return about | self.sources
