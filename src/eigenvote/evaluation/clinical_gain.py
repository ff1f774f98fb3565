"""Whether expression adds anything to what the clinic already knows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from eigenvote.errors import listing
from eigenvote.evaluation.metrics import Z95
from eigenvote.model.scoring import Scores
from eigenvote.settings.schema import CLINICAL_ONLY, NETWORK, TRAIN, WITH_CLINICAL

# By outcome: the metric, its name in a sentence, its value by chance, and the column of its paired test.
MEASURES = {
    "classes": ("auc", "AUC", 0.5, "delong_pvalue"),
    "survival": ("concordance", "concordance", 0.5, "concordance_pvalue"),
    "continuous": ("correlation", "correlation", 0, "correlation_pvalue"),
}
LEVEL = 0.05
MOSTLY = 0.5


def clinical_gain_table(
    fields: list[str], cohorts: dict[str, Scores], metrics: pd.DataFrame, comparisons: pd.DataFrame
) -> pd.DataFrame:
    """A row for each labelled cohort that was not learned from, with the `answer` in words."""
    columns = [
        "cohort",
        "n",
        "metric",
        CLINICAL_ONLY,
        NETWORK,
        WITH_CLINICAL,
        "gain",
        "gain_low",
        "gain_high",
    ]
    columns += ["pvalue", "fields_gain", "fields_pvalue", "adds", "answer"]
    return pd.DataFrame(_rows(fields, cohorts, metrics, comparisons), columns=columns)


def _rows(
    fields: list[str], cohorts: dict[str, Scores], metrics: pd.DataFrame, comparisons: pd.DataFrame
) -> Iterator[dict[str, object]]:
    tests = (
        comparisons[comparisons["classifier"] == WITH_CLINICAL].set_index(["cohort", "other"]).sort_index()
    )
    for cohort, scores in cohorts.items():
        if cohort == TRAIN or cohort not in tests.index:
            continue
        # An AUC over several cohorts credits a field for telling them apart. Each is judged when left out.
        if scores.outcome == "classes" and scores.observed["cohort"].nunique() > 1:
            continue
        metric, title, chance, test = MEASURES[scores.outcome]
        figures = metrics[metrics["cohort"] == cohort].set_index("classifier")
        missing = scores.details["missing_fields"][(scores.truth >= 0) & scores.ranked]
        lacking = [name for name in fields if np.mean([name in each for each in missing]) > MOSTLY]
        row = {"cohort": cohort, "n": len(missing), "metric": metric, "adds": False}
        (gain, pvalue), of_fields = (
            tests.loc[cohort, [f"{metric}_difference", test]].loc[[CLINICAL_ONLY, NETWORK]].values
        )
        if lacking == fields or np.isnan(pvalue):
            cause = (
                f"most of these samples lack {listing(fields)}" if lacking else f"the {title} is not defined"
            )
            yield row | {"answer": f"It cannot be told whether expression adds anything, as {cause}."}
            continue
        reach = Z95 * abs(gain / special.ndtri(max(pvalue, 1e-300) / 2)) if pvalue < 1 else 0
        # Cross-validation puts a model of noise below chance, and climbing back to chance is no gain.
        adds = bool(gain > 0 and pvalue < LEVEL and figures.loc[WITH_CLINICAL, f"{metric}_low"] > chance)
        before, after = figures[metric][[CLINICAL_ONLY, WITH_CLINICAL]]
        significance = "p < 0.001" if pvalue < 0.001 else f"p = {pvalue:.2g}"
        answer = (
            f"Expression {'adds' if adds else 'is not shown to add'} to {listing(fields, limit=12)}: the "
            f"{title} goes from {before:.3f} to {after:.3f}, a change of {gain:+z.3f} (95% interval "
            f"{gain - reach:+z.3f} to {gain + reach:+z.3f}, {significance})."
        )
        if lacking:
            answer += f" Most of these samples lack {listing(lacking)}, so the fields may be worth more."
        yield (
            row
            | figures[metric].to_dict()
            | {"gain": gain, "gain_low": gain - reach, "gain_high": gain + reach, "pvalue": pvalue}
            | dict(zip(("fields_gain", "fields_pvalue"), of_fields, strict=True))
            | {"adds": adds, "answer": answer}
        )
