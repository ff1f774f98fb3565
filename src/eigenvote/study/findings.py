"""What the check of a study finds."""

from dataclasses import dataclass
from textwrap import indent
from typing import TYPE_CHECKING

import pandas as pd

from eigenvote.errors import listing
from eigenvote.settings.schema import TRAIN

if TYPE_CHECKING:
    from eigenvote.cohorts.confounders import Confounder


@dataclass(frozen=True)
class Findings:
    problems: tuple[str, ...]
    """Any of these stops the run."""
    warnings: tuple[str, ...]
    """Besides those that the fields below stand for."""
    confounders: dict[str, tuple[Confounder, ...]]
    """By training cohort: the fields that almost give the label."""
    copies: tuple[tuple[str, ...], ...]
    """Groups of training samples that are near-copies, and so stay in one fold."""
    originals: dict[str, pd.Series]
    """By cohort and sample: the training sample that it is a near-copy of. These count in no metric."""
    summary: pd.DataFrame
    """A row for each cohort: its samples by class, features, genes, scale, transform and gene overlap."""
    outliers: pd.DataFrame
    """Cohort, sample, and its correlation with the cohort's median profile."""
    memory_gb: float
    """What the largest job is expected to need."""
    notes: dict[str, tuple[str, ...]]
    """By cohort: what was done to it."""
    shared_genes: pd.DataFrame
    """Training cohorts x training cohorts: the genes that both have."""

    def all_warnings(self) -> list[str]:
        found = [each.sentence() for fields in self.confounders.values() for each in fields]
        if self.copies:
            found.append(
                f"Some training samples are near-copies: {listing(map(' = '.join, self.copies))}. "
                "Each group counts as one patient, and stays in one fold."
            )
        found += [
            f"Cohort {name} holds near-copies of training samples, which count in none of its metrics: "
            f"{listing(f'{copy} = {original}' for copy, original in pairs.items())}."
            for name, pairs in self.originals.items()
            if len(pairs)
        ]
        return [*found, *self.warnings]

    def text(self) -> str:
        """The cohorts and the warnings, without the problems."""
        lines = []
        for row in self.summary.itertuples():
            lines += [
                f"{row.cohort}: {row.samples} samples ({row.classes or 'no labels'})",
                f"  Scale: {row.scale}. Transform: {row.transform}.",
                f"  Gene overlap: {row.gene_overlap:.1%} of the training genes." * (row.cohort != TRAIN),
                *(f"  {note}" for note in self.notes[row.cohort]),
            ]
        if len(self.shared_genes) > 1:
            lines += ["Genes that the training cohorts share:", indent(self.shared_genes.to_string(), "  ")]
            lines += ["Samples that they share: none"] * (not self.copies)
        lines.append(f"Outlying samples: {listing(self.outliers['sample']) or 'none'}")
        lines.append(f"Expected memory: {self.memory_gb:.1f} GB")
        lines += [f"Warning: {warning}" for warning in self.all_warnings()]
        return "\n".join(filter(None, lines))
