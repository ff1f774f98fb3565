"""Whether expression adds to the clinical fields."""

from collections.abc import Iterator

from eigenvote.errors import listing
from eigenvote.report.blocks import Block, Bullets, Paragraph, Table
from eigenvote.report.cells import cohort_title
from eigenvote.report.run import Run
from eigenvote.settings.schema import CROSS_VALIDATION

QUESTION = "Does expression add to what the clinic knows?"
IN_FULL = 2


def clinical_answer(run: Run) -> dict[str, str]:
    """For the first screen."""
    if "clinical_gain" not in run.tables:
        return {}
    table = run.tables["clinical_gain"].sort_values(
        "cohort", key=lambda names: names != CROSS_VALIDATION, kind="stable"
    )
    if table.empty:
        return {QUESTION: "Unknown, as no labelled sample was held out."}
    first = table if len(table) <= IN_FULL else table[:1]
    parts = [f"{cohort_title(row.cohort)}. {row.answer}" for row in first.itertuples()]
    for adds, rows in table[len(first) :].groupby("adds", sort=False):
        parts.append(f"It {'adds' if adds else 'is not shown to add'} on {listing(rows['cohort'])}.")
    return {QUESTION: " ".join(parts)}


def clinical_section(run: Run) -> Iterator[Block]:
    if (table := run.tables.get("clinical_gain")) is None or table.empty:
        return
    yield Paragraph(
        "`clinical_only` reads the fields alone, and `with_clinical` the fields and the network's score. "
        "Both were fitted and judged on the same samples as every other classifier."
    )
    yield Bullets([f"{cohort_title(row.cohort)}. {row.answer}" for row in table.itertuples()])
    yield Table(
        "What expression and the fields add to each other",
        table,
        "“Gain” is that of adding expression to the fields, and “fields gain” that of adding the fields to "
        "expression. Each has a paired test.",
        file="clinical_gain.tsv",
        shown=table.drop(columns="answer"),
    )
