"""MAGE-TAB's data matrix, as ArrayExpress and Firehose serve it: a row of samples above a row of measures."""

import re
from collections import Counter
from dataclasses import replace

from eigenvote.errors import InputError
from eigenvote.io.grid import Columns
from eigenvote.io.headings import ANNOTATION, choose_measure, measure_scale
from eigenvote.io.numbers import NO_VALUE, is_number
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored

CORNER = re.compile(
    r"(Hybridi[sz]ation|Scan|Assay|Normali[sz]ation|Sample|Source|Extract)[ ._]?REF", re.IGNORECASE
)


def is_magetab(source: Source) -> bool:
    rows = source.grid.rows
    if len(rows) < 3 or not rows[0] or not CORNER.fullmatch(rows[0][0]):
        return False
    return any(cell not in NO_VALUE for cell in rows[1][1:]) and not any(map(is_number, rows[1][1:]))


def read_magetab(source: Source) -> Stored:
    grid = source.grid
    samples, measures = grid.rows[:2]
    if len(samples) != len(measures):
        raise InputError(f"The first two rows of {source.path} differ in length. Give each column both.")
    body = grid.sample_rows(2, len(samples))
    numeric = [
        at
        for at in range(1, len(samples))
        if samples[at]
        and not ANNOTATION.fullmatch(measures[at])
        and not re.search(r"(?i)detection|pval|call", measures[at])
        and all(is_number(row[at]) or row[at] in NO_VALUE for row in body[:1])
    ]
    counts = Counter(measures[at] for at in numeric)
    offered = [measure for measure, count in counts.items() if count == max(counts.values())]
    if len({samples[at] for at in numeric}) == len(numeric):
        chosen, kept = "", numeric
    else:
        chosen = choose_measure(offered, source.measure, source.path)
        kept = [at for at in numeric if measures[at] == chosen]
    described = [0, *(at for at in range(1, len(samples)) if not samples[at] and measures[at])]
    names = [measures[at] if at in described else sample for at, sample in enumerate(samples)]
    table = grid.read(Columns(2, names, described, kept)).by(names[0])
    others = [measures[at] for at in sorted(set(range(len(samples))) - {*kept, *described}) if samples[at]]
    table = replace(table, scale=measure_scale(chosen), left_out=("the row of units", *table.left_out))
    return table.leaving_out(f"measures other than {chosen or 'the first'}", others)
