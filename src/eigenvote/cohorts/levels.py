"""Judge log values: whether genes can be compared within a sample, and samples with each other."""

import numpy as np
import pandas as pd

from eigenvote.cohorts.scale import FEWEST_FOR_GAP, FEWEST_TO_COMPARE, gene_contrast, thinned
from eigenvote.errors import InputError, listing


def detect_absolute(values: pd.DataFrame, *, training: bool) -> bool:
    return is_absolute(values) and not (training and is_centred(values))


def is_absolute(values: pd.DataFrame) -> bool:
    """Whether most samples' genes, on a log scale, can be compared with each other.

    Levels are hardly ever negative, unless they are logs of abundances. Those spread widely, and either lie
    well above zero or pile up at the floor that stands for no reads. Ratios and centred values do neither,
    and reach about as far below zero as above it.
    """

    def judge(sample: np.ndarray) -> bool:
        if np.mean(sample < 0) < 0.01:
            return True
        lowest, highest = np.quantile(sample, [0.01, 0.99])
        if lowest == highest or -lowest < 0.15 * highest:
            return True
        at_floor = np.mean(sample == sample.min()) > 0.05
        spread = sample.std()
        return bool(
            (at_floor and np.mean(sample == sample.max()) < 0.01) or 1.6 < spread < 2 * np.median(sample)
        )

    return bool(2 * sum(map(judge, thinned(values))) > len(values))


def is_centred(values: pd.DataFrame) -> bool:
    """Whether the genes' means differ far less than their values do, as when centred genes were shifted."""
    return len(values) >= FEWEST_TO_COMPARE and gene_contrast(values) < 0.4


def refuse_two_levels(values: pd.DataFrame, *, limit: float, batches: pd.DataFrame) -> None:
    """Refuse log values in two groups far apart: two bases, or ratios beside intensities.

    `batches` has the fields, by sample, whose levels may lie apart because their effect will be removed.
    """
    if values.shape[1] < FEWEST_FOR_GAP or limit == np.inf:
        return
    summaries = [(*np.quantile(sample, [0.5, 0.95]), sample.std()) for sample in thinned(values)]
    levels = pd.DataFrame(summaries, values.index, ["median", "top", "spread"])
    keys = [batches[field] for field in batches] or np.zeros(len(levels))
    for _, batch in levels.groupby(keys, dropna=False):
        if len(batch) > 1:
            _refuse_gap(batch, limit)


def _refuse_gap(levels: pd.DataFrame, limit: float) -> None:
    medians = np.sort(levels["median"])
    is_low = levels["median"] <= medians[np.diff(medians).argmax()]
    low, high = levels[is_low], levels[~is_low]
    if high.empty:
        return
    # A shallow RNA-Seq sample has its median at the floor, but its top genes as high as the others'.
    gap = min(high["median"].min() - low["median"].max(), high["top"].median() - low["top"].median())
    spread = min(low["spread"].median(), high["spread"].median())
    if gap > limit * spread > 0:
        found = "; ".join(
            f"{len(group)} have a median near {group['median'].median():.3g} ({listing(group.index)})"
            for group in (low, high)
        )
        raise InputError(
            f"The samples are on different scales: {found}. They are {gap / spread:.1f} deviations apart. "
            "Keep one kind with `filter` or `exclude`, name their batch under `remove`, or raise "
            f"`limits.max_scale_gap` ({limit:g})."
        )
