"""Several training cohorts: each left out in turn, and whether they agree."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from eigenvote.errors import listing
from eigenvote.evaluation.pooling import Pooled, forest_table, left_out_rows, pool
from eigenvote.report.blocks import Block, Figure, Paragraph
from eigenvote.report.cells import heading, pvalue
from eigenvote.report.run import Run
from eigenvote.report.statements import SIGNIFICANT, Answer
from eigenvote.settings.schema import BASELINE
lazy from eigenvote.report.figures import forests

SHOWN_MODULES = 6


def across_cohorts_section(run: Run) -> Iterator[Block]:
    if not run.left_out:
        return
    yield Paragraph(
        "Each training cohort was left out in turn. The model was fitted on the others, from the choice of "
        "genes on, and then met that cohort as it would meet a test cohort. This is the best guide to how "
        "it will do in the next laboratory."
    )
    if (measure := run.outcome.measure) and len(rows := _left_out(run, run.model.main)) > 1:
        pooled = pool(rows, measure)
        table = forest_table(rows, measure, pooled)
        if len(baseline := _left_out(run, BASELINE)) > 1 and run.model.main != BASELINE:
            table["baseline"] = [*baseline[measure].reindex(rows.index), pool(baseline, measure).estimate]
        yield Figure(
            "forest",
            f"{heading(measure)} of each cohort when it was left out",
            "Lines are 95% confidence intervals, and a larger square weighs more in the random-effects "
            f"estimate, which is the diamond.{' A grey cross is the baseline.' * ('baseline' in table)} "
            f"{_agreement(pooled)}",
            partial(forests.forest, table, measure, pooled.heterogeneity),
            table,
            open_table=True,
        )
    yield from _effects(run)


def pooled_answer(run: Run) -> dict[str, str]:
    """For the first screen."""
    if not (measure := run.outcome.measure) or not run.left_out:
        return {}
    if len(rows := _left_out(run, run.model.main)) < 2:
        return {}
    pooled = pool(rows, measure)
    return {
        "Does it hold across cohorts?": f"Pooled over the {len(rows)} left out, {heading(measure)} is "
        f"{pooled.estimate:.3f} ({pooled.low:.3f} to {pooled.high:.3f}). {_agreement(pooled)}"
    }


def _left_out(run: Run, classifier: str) -> pd.DataFrame:
    return left_out_rows(run.tables["metrics"], classifier, run.outcome.measure or "")


def _agreement(pooled: Pooled) -> str:
    spread = f"heterogeneity I² {pooled.heterogeneity:.0%}, p {pvalue(pooled.pvalue)}"
    departures = pooled.cohorts["departure"]
    # Of two cohorts, neither is the odd one.
    limit = -special.ndtri(SIGNIFICANT / 2 / len(departures)) if len(departures) > 2 else np.inf
    odd = [f"{name} ({'higher' if z > 0 else 'lower'})" for name, z in departures.items() if abs(z) > limit]
    if odd:
        return f"Out of line with the rest: {listing(odd)}; {spread}."
    if pooled.pvalue < SIGNIFICANT:
        return f"They differ by more than chance ({spread}), but no one cohort stands out."
    return f"They agree within chance ({spread})."


def _effects(run: Run) -> Iterator[Block]:
    table = run.tables.get("module_effects", pd.DataFrame())
    if table.empty or all(each.answer is Answer.NOT_SHOWN for each in run.summary.verdicts):
        return
    leading = list(run.tables["network_modules"]["module"][:SHOWN_MODULES])
    yield Figure(
        "module_effects",
        "Each leading module's effect in each cohort",
        "The effect is the standardised difference in the module's level, with its 95% interval. All are "
        f"optimistic, as these cohorts chose the genes. {disagreement(table, leading)}",
        partial(forests.module_effects, table, leading),
        table,
    )


def disagreement(effects: pd.DataFrame, modules: list[str]) -> str:
    """Which cohorts these modules fail in: its interval rules out even half of the others' median effect."""
    rows = effects[effects["module"].isin(modules)].dropna(subset="effect")
    found: dict[str, list[str]] = {}
    for module, own in rows.groupby("module", sort=False):
        for row in own.itertuples():
            others = own["effect"][own["cohort"] != row.cohort].median()
            if max(np.sign(others) * row.low, np.sign(others) * row.high) < abs(others) / 2:
                found.setdefault(row.cohort, []).append(module)
    if not found:
        return "No cohort clearly disagrees with the rest on these modules."
    cohorts = listing(f"{cohort} ({listing(names)})" for cohort, names in found.items())
    return f"These cohorts disagree, with an effect clearly under half of the others' or reversed: {cohorts}."
