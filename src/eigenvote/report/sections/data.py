"""The cohorts, what was done to them, and their quality."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from eigenvote.cohorts.scale import MEANINGS, TRANSFORMS
from eigenvote.errors import listing
from eigenvote.model.projection import Basis
from eigenvote.report.blocks import Block, Bullets, Figure, Fold, Heading, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.figures.samples import sample_space
from eigenvote.report.redaction import without_secrets
from eigenvote.report.run import Run
from eigenvote.report.sections.concerns import absent_tests
from eigenvote.report.sections.first_screen import class_sizes
from eigenvote.report.statements import placed_by

MOST_BATCH_FIELDS = 4


def data_section(run: Run) -> Iterator[Block]:
    yield from (Paragraph(str(absent), warns=True) for absent in absent_tests(run))
    note = (
        f"Gene coverage is the mean share that a sample has of the model's "
        f"{counted(len(run.model.features.projection.genes), 'kept gene')}. A share “of the training genes” "
        "counts all that training measured, and a share beside a module only that module's."
    )
    yield Table("Cohorts", pd.DataFrame(_cohort_row(run, name) for name in run.cohorts), note)
    yield Heading("How each file was read")
    yield Bullets([f"{name}: {without_secrets(cohort.reading)}" for name, cohort in run.cohorts.items()])
    if notes := [
        f"{name}: {without_secrets(note)}" for name, cohort in run.cohorts.items() for note in cohort.notes
    ]:
        yield Heading("What was found and done on reading")
        yield Bullets(notes) if len(notes) <= 14 else Fold("Every cohort's notes", [Bullets(notes)])
    yield Heading("Sample quality")
    yield _sample_figure(run)


def adaptation(run: Run, name: str) -> str:
    """How a cohort was brought onto the training scale."""
    own = None if name in run.training else run.scores[name].adaptation
    if own and placed_by(own) is Basis.LEVELS:
        return "one sample at a time, by its own levels"
    if own is None or (adapted := own.batch) is None:
        return "by the training means and deviations"
    if adapted.class_mix is None:
        return "by the cohort's own means and deviations"
    mix = adapted.mix_text(run.class_names)
    return f"with the cohort as its own unlabelled reference batch (estimated as {mix})"


def removal(run: Run) -> str:
    """Which fields were removed from which cohorts, if any."""
    if not (fields := [*run.study.remove.batches, *run.study.remove.covariates]):
        return ""
    others = [name for name in run.tests if name not in run.corrected]
    return (
        f"Linear effects of {listing(fields)} were learned on the training samples and removed from "
        f"{listing(run.corrected)}{f', but not from {listing(others)}' * bool(others)}."
    )


def _cohort_row(run: Run, name: str) -> dict[str, object]:
    cohort = run.cohorts[name]
    return {
        "cohort": name,
        "n": len(run.labels(name)),
        **({"classes": class_sizes(run, name)} if len(run.class_names) > 1 else {}),
        "features": cohort.values.shape[1],
        "scale": "eigengenes" if cohort.holds_eigengenes else MEANINGS[cohort.scale],
        "transform": TRANSFORMS[cohort.scale],
        "coverage": run.details[name]["coverage"].mean(),
        "standardised": adaptation(run, name),
    }


def _sample_figure(run: Run) -> Figure:
    table = run.quality.copy()
    table.insert(2, "class", np.concatenate([run.labels(name) for name in run.cohorts]))
    groupings = {run.outcome.grouping: table["class"].iloc[_class_order(run)]}
    if len(run.cohorts) > 1:
        groupings["cohort"] = pd.Series([name for name in run.cohorts for _ in run.codes(name)])
    for field in _batch_fields(run):
        values = [
            cohort.samples.reindex(run.eigengenes[name].index, columns=[field])[field]
            for name, cohort in run.cohorts.items()
        ]
        table[f"field: {field}"] = groupings[field] = pd.concat(values, ignore_index=True)
    return Figure(
        "samples",
        "Samples in eigengene space",
        "Each point is a sample, on the first two principal components of the training eigengenes. "
        "Cohorts and batches should mix. A ring marks a sample more than three interquartile "
        f"ranges beyond its cohort's upper quartile of distances from the centre. {removal(run)}".strip(),
        partial(sample_space, table, groupings),
        table,
        shown=table.sort_values("distance", ascending=False),
    )


def _class_order(run: Run) -> np.ndarray:
    """Rows by class code, so that each class has the same colour in every figure."""
    codes = np.concatenate([run.codes(name) for name in run.cohorts])
    return np.argsort(np.where(codes < 0, len(run.class_names), codes), kind="stable")


def _batch_fields(run: Run) -> list[str]:
    """The declared batches, fields that call themselves one, and the categorical fields under `traits`."""
    fields = [field for cohort in run.cohorts.values() for field in cohort.samples]
    named = [field for field in fields if "batch" in field.lower()]
    asked = [
        field
        for field in run.study.traits or ()
        if field in set(run.traits.query("kind == 'categorical'")["trait"])
    ]
    wanted = dict.fromkeys([*run.study.remove.batches, *named, *asked])
    return [field for field in wanted if field not in ("class", "cohort")][:MOST_BATCH_FIELDS]
