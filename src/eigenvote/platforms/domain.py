"""Decide which samples a model cannot judge. docs/withheld.md gives the checks and what they catch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from eigenvote.platforms import tissues
from eigenvote.platforms.causes import Cause
from eigenvote.platforms.depth import are_shallow
from eigenvote.platforms.markers import Markers
from eigenvote.platforms.pattern import MOST_SAMPLES, Pattern, fit_pattern, standardised
from eigenvote.records import saved_as

LEAST_COVERAGE = 0.01
FEWEST_FOR_CONSTANT = 5
FEWEST_FOR_PATTERN = 100
FEWEST_HOUSEKEEPING = 20
# A z-score that a shuffled sample hardly ever reaches. Where good samples score little, it is a share of
# their median, and below the last there is no test.
SHUFFLED_BELOW, SHARE_OF_USUAL, LOWEST_BAR = 4, 0.25, 2
# Bayes factors for the learned tissues against any tissue, under which a sample or a batch is foreign.
FOREIGN_BELOW, FOREIGN_BATCH_BELOW = 1 / 3, 0.2
# A batch speaks for its samples, but not for one that is plainly of another tissue, or plainly of this one.
PLAINLY_FOREIGN, PLAINLY_FAMILIAR = 0.04, 4
# A tissue that training merely failed to rule out excuses no single sample.
LEAST_LEARNED = tissues.UNMARKED_WEIGHT
# Any biopsy can be mostly what surrounds the organ, so only a whole batch of that is foreign.
SURROUNDING, SURROUNDING_WEIGHT = ["adipose", "muscle"], 0.02
MOST_FAILING = 0.1  # of the training samples; a check that more of them fail does not suit such data


@dataclass(frozen=True)
class Measured:
    """Samples as the checks see them: log values, NaN where missing."""

    genes: pd.DataFrame
    """Samples x all the cohort's genes."""
    shared: pd.DataFrame
    """Samples x the training genes that it has, under the model's ids."""
    absolute: bool
    coverage: np.ndarray | float = 1.0
    """By sample: its share of the genes that the model reads."""

    @cached_property
    def standard(self) -> pd.DataFrame:
        return standardised(self.shared)

    @cached_property
    def markers(self) -> Markers:
        return Markers.of(self.genes)

    @cached_property
    def tissues(self) -> np.ndarray:
        """Samples x tissues. Log ratios leave every tissue equally likely."""
        even = np.full((len(self.genes), len(tissues.TISSUES)), 1 / len(tissues.TISSUES))
        return tissues.sample_tissues(self.markers) if self.absolute else even

    @cached_property
    def faults(self) -> dict[Cause, np.ndarray]:
        """What is wrong with each sample on its face."""
        matrix = self.genes.to_numpy()
        highest, lowest = (extreme.reduce(matrix, axis=1, initial=np.nan) for extreme in (np.fmax, np.fmin))
        enough = np.isfinite(matrix).sum(axis=1) >= FEWEST_FOR_CONSTANT
        return {
            Cause.CONSTANT: enough & (highest - lowest < 1e-9),
            Cause.TOO_FEW_READS: are_shallow(self.shared.to_numpy(), absolute=self.absolute),
        }


@dataclass(frozen=True)
class BatchFindings:
    """What a reference batch says of the samples of its platform."""

    tissue_bar: float
    """The tissue factor under which a sample is foreign."""
    halves: tuple[Pattern, ...]
    """Of its odd and its even samples, so that one of them has not seen a given sample."""
    usual_agreement: float
    """The median z-score of its samples, over the root of their number of genes; infinite if shuffled."""


@saved_as("domain")
@dataclass(frozen=True)
class Domain:
    """What kind of sample a model has learned from. It holds summaries, and no sample's values."""

    patterns: tuple[Pattern, ...]
    """One for each training cohort."""
    usual_agreement: float
    """The median z-score of held-out training samples, over the root of the number of genes."""
    absolute: bool
    learned: pd.Series
    """By tissue: from 0 to 1, how far it is the model's own."""
    own_bar: float
    """The tissue factor under which a sample of the training platform is foreign."""
    unsuited: tuple[str, ...]
    """The causes that would withhold many of the training samples."""

    def examine(self, batch: Measured) -> BatchFindings:
        """Judge a reference batch as a whole, and freeze what its samples are then judged by."""
        tissue = tissues.cohort_tissue(batch.markers, absolute=batch.absolute)
        factor = float(tissues.bayes_factors(tissue, self.learned.to_numpy()))
        bar = max(FOREIGN_BATCH_BELOW / max(factor, FOREIGN_BATCH_BELOW / PLAINLY_FAMILIAR), PLAINLY_FOREIGN)
        halves, usual = _fit_halves(batch.shared)
        with_training, genes = np.median(self._agreement(batch)), np.median(batch.shared.count(axis=1))
        # All shuffled alike, as by a wrong annotation, or each in its own way.
        alike = with_training < np.median(self._bars(batch, own_platform=False)) - 1
        apart = halves and max(with_training, usual * np.sqrt(genes)) < LOWEST_BAR < self._own_bar(genes)
        return BatchFindings(bar, (), np.inf) if alike or apart else BatchFindings(bar, halves, usual)

    def judge(self, samples: Measured, findings: BatchFindings | None, *, own_platform: bool) -> pd.DataFrame:
        """By sample, whatever the others hold: `withheld` (a cause, or ""), `pattern` and `tissue`.

        `findings` are of their reference batch, if they have one.
        """
        agreement, bars = self._agreement(samples), self._bars(samples, own_platform=own_platform)
        factors, least = self.tissue_factors(samples), self.own_bar if own_platform else FOREIGN_BELOW
        if findings is not None:
            if findings.halves:
                own = np.min([half.agreement(samples.standard) for half in findings.halves], axis=0)
                agreement = np.maximum(agreement, own)
            bars = np.maximum(bars, _bars(findings.usual_agreement, samples.shared.count(axis=1).to_numpy()))
            least = findings.tissue_bar
        found = {
            Cause.MOSTLY_MISSING: np.broadcast_to(samples.coverage, len(factors)) < LEAST_COVERAGE,
            **{cause: rows for cause, rows in samples.faults.items() if cause not in self.unsuited},
            Cause.SCRAMBLED: agreement < bars,
            Cause.OTHER_TISSUE: factors < least,
        }
        likeliest = np.where(
            samples.tissues.max(axis=1) > 0.5, tissues.TISSUES[samples.tissues.argmax(1)], ""
        )
        causes = np.select(list(found.values()), [cause.value for cause in found], "")
        return pd.DataFrame(
            {"withheld": causes, "pattern": agreement, "tissue": likeliest}, samples.genes.index
        )

    def tissue_factors(self, samples: Measured) -> np.ndarray:
        learned = self.learned * (self.learned >= LEAST_LEARNED)
        learned[SURROUNDING] = learned[SURROUNDING].clip(lower=SURROUNDING_WEIGHT)
        return tissues.bayes_factors(samples.tissues, learned.to_numpy())

    def _agreement(self, samples: Measured) -> np.ndarray:
        scores = [pattern.agreement(samples.standard) for pattern in self.patterns]
        return np.max([*scores, *[tissues.housekeeping_scores(samples.markers)] * samples.absolute], axis=0)

    def _own_bar(self, genes: float) -> float:
        return float(_bars(self.usual_agreement, np.array(genes)))

    def _bars(self, samples: Measured, *, own_platform: bool) -> np.ndarray:
        """By sample: the agreement with training that it would surely reach if it were good."""
        comparable = own_platform or (self.absolute and samples.absolute)
        bars = _bars(self.usual_agreement * comparable, samples.shared.count(axis=1).to_numpy())
        housekeeping = (
            ~np.isnan(samples.markers.standing) @ samples.markers.sets[tissues.HOUSEKEEPING].to_numpy()
        )
        unselected = samples.absolute and samples.genes.shape[1] >= tissues.UNSELECTED_GENES
        return np.where(unselected & (housekeeping >= FEWEST_HOUSEKEEPING), SHUFFLED_BELOW, bars)


def fit_domain(cohorts: Sequence[Measured], classes: Sequence[np.ndarray]) -> Domain:
    """Learn what kind of sample a model can judge. The classes only let a rare one be of its own tissue."""
    learned = [
        tissues.learned_tissues(cohort.markers, codes, absolute=cohort.absolute)
        for cohort, codes in zip(cohorts, classes, strict=True)
    ]
    failing = {cause for each in cohorts for cause, rows in each.faults.items() if rows.mean() > MOST_FAILING}
    domain = Domain(
        patterns=tuple(fit_pattern(cohort.shared) for cohort in cohorts),
        usual_agreement=min(_fit_halves(cohort.shared)[1] for cohort in cohorts),
        absolute=all(cohort.absolute for cohort in cohorts),
        learned=pd.Series(np.max(learned, axis=0), tissues.TISSUES),
        own_bar=FOREIGN_BELOW,
        unsuited=tuple(sorted(cause.value for cause in failing)),
    )
    lowest = min(domain.tissue_factors(cohort).min() for cohort in cohorts)
    return replace(domain, own_bar=float(np.clip(lowest / 2, PLAINLY_FOREIGN, FOREIGN_BELOW)))


def _fit_halves(values: pd.DataFrame) -> tuple[tuple[Pattern, ...], float]:
    """The patterns of two halves, and how well the one's samples follow the other's, for a single gene."""
    if len(values) < 4 or values.shape[1] < FEWEST_FOR_PATTERN:
        return (), 0.0
    halves = fit_pattern(values.iloc[0::2]), fit_pattern(values.iloc[1::2])
    held_out = values.iloc[1 : 2 * MOST_SAMPLES : 2]
    return halves, float(
        np.median(halves[0].agreement(standardised(held_out)) / np.sqrt(held_out.count(axis=1).clip(1)))
    )


def _bars(usual_agreement: float, genes: np.ndarray) -> np.ndarray:
    """The z-score under which a sample with so many genes is shuffled; minus infinity if none would tell."""
    bars = np.minimum(SHUFFLED_BELOW, SHARE_OF_USUAL * usual_agreement * np.sqrt(genes.clip(1)))
    return np.where((bars >= LOWEST_BAR) & (genes >= FEWEST_FOR_PATTERN), bars, -np.inf)
