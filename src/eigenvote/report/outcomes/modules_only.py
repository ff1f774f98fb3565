"""The report of a study without an outcome."""

import numpy as np
import pandas as pd

from eigenvote.errors import listing
from eigenvote.report.cells import counted, pvalue
from eigenvote.report.outcomes.interface import Methods, OutcomeReport
from eigenvote.report.run import Run
from eigenvote.report.statements import NO_EVIDENCE, SIGNIFICANT, STRONG_EVIDENCE, Summary
from eigenvote.settings.schema import TRAIN

SHOWN_TRAITS = 4


def _summary(run: Run) -> Summary:
    samples, labels = counted(len(run.codes(TRAIN)), "sample"), run.fitted.labels
    if labels is None:
        lead = f"{counted(len(run.module_names), 'ready-made eigengene')} of {samples}."
    else:
        lead = (
            f"{counted(len(run.module_names), 'module')} among the {len(labels):,} most variable genes of "
            f"{samples}, of which {counted((labels == 0).sum(), 'gene')} joined none."
        )
    return Summary(f"{lead} No label had a say in them.", answers=_traits(run) | _preservation(run))


def _traits(run: Run) -> dict[str, str]:
    if (table := run.traits).empty:
        return {}
    clear = table[table["adjusted_pvalue"] < SIGNIFICANT].sort_values("pvalue").drop_duplicates("trait")
    found = [
        f"{row.eigengene} with {row.trait} in {row.cohort} (adjusted p {pvalue(row.adjusted_pvalue)})"
        for row in clear.itertuples()
    ]
    answer = f"Most clearly {listing(found, limit=SHOWN_TRAITS)}." if found else "None clearly does."
    return {"Which modules follow the samples' fields?": answer}


def _preservation(run: Run) -> dict[str, str]:
    answers = []
    for cohort, rows in run.by_name("preservation").groupby("cohort", sort=False):
        lost = rows["module"][rows["z_summary"] < NO_EVIDENCE]
        strong = (rows["z_summary"] > STRONG_EVIDENCE).sum()
        answers.append(
            f"In {cohort}, {strong} of {len(rows)} are strongly preserved"
            + f", and there is no sign of {listing(lost)}" * bool(len(lost))
            + "."
        )
    return {"Do they hold in other cohorts?": " ".join(answers)} if answers else {}


MODULES_ONLY = OutcomeReport(
    summary=_summary,
    concerns=lambda run: (),
    methods=lambda run: Methods("Their variance", (), ()),
    sections={},
    associations=lambda run: pd.DataFrame(np.nan, run.module_names, ["direction", "pvalue"]),
    association_test="",
    measure=None,
    grouping="group",
)
