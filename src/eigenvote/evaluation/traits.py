"""Relate eigengenes to the classes and to the other fields of the samples."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import special

from eigenvote.cohorts.fields import follow_up_times, names_its_owner, read_trait
from eigenvote.modules.enrichment import adjust_pvalues

COLUMNS = [
    "eigengene",
    "cohort",
    "trait",
    "kind",
    "contrast",
    "n",
    "association",
    "pvalue",
    "adjusted_pvalue",
]


def welch_pvalues(eigengenes: pd.DataFrame, classes: np.ndarray) -> pd.Series:
    """Welch's test of equal class means: his t-test for two classes, and his ANOVA for more."""
    groups = eigengenes.groupby(classes)
    counts, means = groups.count(), groups.mean()
    weights = counts / groups.var().clip(lower=1e-12)  # NaN for a class of one sample, which is left out
    shares, levels = weights / weights.sum(), weights.count().where(weights.count() > 1)
    between = (weights * (means - (shares * means).sum()) ** 2).sum() / (levels - 1)
    unevenness = ((1 - shares) ** 2 / (counts - 1)).sum() / (levels**2 - 1)
    return special.fdtrc(levels - 1, 1 / (3 * unevenness), between / (1 + 2 * (levels - 2) * unevenness))


def traits_table(
    eigengenes: Mapping[str, pd.DataFrame],
    samples: Mapping[str, pd.DataFrame],
    *,
    traits: Sequence[str] | None = None,
    categorical: Collection[str] = (),
) -> pd.DataFrame:
    """Each eigengene against each of `traits`, or else each field that can be tested, in each cohort.

    Both mappings are by cohort. `association` is Pearson's correlation for a field of numbers or of two
    values, and the correlation ratio for more values; the p-value is that of the linear model's F test,
    adjusted over the cohort's eigengenes and traits. Fields in `categorical` are never read as numbers.
    Ids and censored times are left out.
    """
    tables = []
    for cohort, values in eigengenes.items():
        fields = samples[cohort].loc[values.index]
        unfit = [*follow_up_times(fields), *filter(names_its_owner, fields if traits is None else ())]
        wanted = [name for name in fields if (traits is None or name in traits) and name not in unfit]
        read = {name: read_trait(fields[name], categorical=name in categorical) for name in wanted}
        tested = [
            _associate(values, trait).assign(cohort=cohort, trait=name)
            for name, trait in read.items()
            if trait is not None
        ]
        if tested:
            table = pd.concat(tested)
            tables.append(table.assign(adjusted_pvalue=adjust_pvalues(table["pvalue"].to_numpy())))
    return pd.concat(tables, ignore_index=True)[COLUMNS] if tables else pd.DataFrame(columns=COLUMNS)


def _associate(eigengenes: pd.DataFrame, trait: pd.Series) -> pd.DataFrame:
    """Each eigengene over the samples that have both it and the trait."""
    values = eigengenes.loc[trait.index].to_numpy()
    seen = ~np.isnan(values)
    counts = seen.sum(axis=0)
    numeric, contrast = trait.dtype == float, ""
    with np.errstate(divide="ignore", invalid="ignore"):
        centred = np.nan_to_num(values - np.nansum(values, axis=0) / counts)
        total = (centred**2).sum(axis=0)
        if numeric:
            numbers = trait.to_numpy()[:, None]
            numbers = seen * (numbers - (seen * numbers).sum(axis=0) / counts)
            association = (numbers * centred).sum(axis=0) / np.sqrt(total * (numbers**2).sum(axis=0))
            terms = 1
        else:
            levels, codes = np.unique(trait.to_numpy(), return_inverse=True)
            members = np.eye(len(levels))[codes].T
            sizes = members @ seen
            means = members @ centred / sizes
            association = np.sqrt(np.nansum(sizes * means**2, axis=0) / total)
            terms = (sizes > 0).sum(axis=0) - 1
            contrast = f"{len(levels)} groups"
            if len(levels) == 2:
                contrast = f"{levels[1]} vs {levels[0]}"
                association *= np.sign(means[1] - means[0])
        explained, freedom = np.minimum(association**2, 1), counts - terms - 1
        pvalues = special.fdtrc(terms, freedom, explained / terms / ((1 - explained) / freedom))
    kind = "numeric" if numeric else "categorical"
    columns = {"kind": kind, "contrast": contrast, "n": counts, "association": association, "pvalue": pvalues}
    return pd.DataFrame({"eigengene": eigengenes.columns, **columns})
