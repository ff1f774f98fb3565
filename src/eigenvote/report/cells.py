"""How a table's columns are headed and its numbers written."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd
from markupsafe import Markup, escape

from eigenvote.report.blocks import Table
from eigenvote.settings.schema import CROSS_VALIDATION, LEFT_OUT, is_left_out

MOST_CELLS = 60_000  # in one table; the run's files hold the rest
LONG = 30  # letters in a cell, beyond which it wraps
LETTERS_ON_A4 = 135


def percent(share: float) -> str:
    return f"{share:.1%}"


def pvalue(chance: float) -> str:
    return f"{chance:.3f}" if chance >= 0.001 else f"{chance:.1e}" if chance > 1e-300 else "<1e-300"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (int(count) != 1)}"


def cohort_title(cohort: str) -> str:
    if is_left_out(cohort):
        return f"Left out: {cohort.removeprefix(LEFT_OUT)}"
    return "Cross-validation" if cohort == CROSS_VALIDATION else f"Test: {cohort}"


def _plain(number: float) -> str:
    return f"{number:.3g}" if abs(number) < 100 else f"{number:.0f}"


_area, _two_places = "{:.3f}".format, "{:.2f}".format

NUMBERS: dict[str, tuple[str, Callable[[float], str]]] = {
    "accuracy": ("Accuracy", percent),
    "accuracy_difference": ("Accuracy difference", "{:+.1%}".format),
    "adjusted_pvalue": ("Adjusted p", pvalue),
    "association": ("Association", _two_places),
    "auc": ("AUC", _area),
    "auc_difference": ("AUC difference", "{:+.3f}".format),
    "balanced_accuracy": ("Balanced accuracy", percent),
    "baseline": ("Baseline", _area),
    "brier": ("Brier score", _area),
    "called": ("Samples called", percent),
    "score": ("Score", _two_places),
    "sensitivity": ("Sensitivity", percent),
    "share": ("Share", percent),
    "specificity": ("Specificity", percent),
    "coherence": ("Coherence", _two_places),
    "background": ("Random genes", _two_places),
    "concordance": ("Concordance", _area),
    "concordance_difference": ("Concordance difference", "{:+.3f}".format),
    "concordance_pvalue": ("p", pvalue),
    "correlation": ("Correlation", _area),
    "correlation_difference": ("Correlation difference", "{:+.3f}".format),
    "correlation_pvalue": ("Correlation p", pvalue),
    "coverage": ("Gene coverage", "{:.0%}".format),
    "delong_pvalue": ("DeLong p", pvalue),
    "departure": ("Departure from the rest (z)", "{:+.1f}".format),
    "hazard_ratio": ("Hazard ratio per SD", _two_places),
    "logrank_pvalue": ("Log-rank p", pvalue),
    "observed_survival": ("Observed", percent),
    "predicted": ("Predicted", _plain),
    "predicted_survival": ("Predicted", percent),
    "proportional_pvalue": ("Proportional hazards p", pvalue),
    "risk": ("Risk", "{:+.2f}".format),
    "rmse": ("RMSE", _plain),
    "rmse_difference": ("RMSE difference", _plain),
    "rmse_pvalue": ("RMSE p", pvalue),
    "within_interval": ("Within the 95% interval", percent),
    "fields_gain": ("Fields gain", "{:+.3f}".format),
    "fields_pvalue": ("Its p", pvalue),
    "gain": ("Gain", "{:+.3f}".format),
    "kme": ("kME", _two_places),
    "majority_rate": ("Commonest class", percent),
    "mcnemar_pvalue": ("McNemar p", pvalue),
    "precision": ("Precision", percent),
    "probability": ("Probability", _area),
    "published": ("Published", _area),
    "pvalue": ("p", pvalue),
    "recall": ("Recall", percent),
    "share_of_evidence": ("Share of evidence", percent),
    "strength": ("Strength", _two_places),
    "this_run": ("This run", _area),
    "variance_explained": ("Variance explained", percent),
    "z_summary": ("Zsummary", "{:.1f}".format),
}
NUMBERS |= {
    f"{partition}_{name}": (f"{partition.capitalize()} {name}", percent)
    for partition in ("training", "validation")
    for name in ("accuracy", "precision", "recall")
}
HEADINGS = {
    "n": "Samples",
    "size": "Genes",
    "pc1": "PC1",
    "pc2": "PC2",
    "r_squared": "R²",
    "sha256": "SHA-256",
}
LINKED = ("module", "eigengene")


@dataclass(frozen=True)
class Grid:
    headings: list[tuple[str, bool]]
    """Each column's title, and whether it sorts as numbers."""
    body: Markup
    shown: int
    wide: bool
    """Whether a row needs more than one line of A4."""
    pick: int | None
    file: dict[str, object] | None
    """The name and text of the file to save, and each shown row's line in it. None if rows were cut."""


def grid(block: Table, anchors: dict[str, str]) -> Grid:
    """The rows as HTML. A column with `_low` and `_high` beside it shows them as its interval.

    Joining strings here is several times faster than a loop in the template.
    """
    table = block.rows if block.shown is None else block.shown
    names = [name for name in table if not _is_bound(str(name), table)]
    table = table.iloc[: MOST_CELLS // max(len(names), 1)]
    headings, columns, letters = [], [], 0
    for name in names:
        column = table[name]
        numeric = column.dtype.kind in "iuf"
        headings.append((heading(str(name)), numeric))
        if column.dtype.kind == "f":
            columns.append(_decimals(table, name))
            longest = 11 if f"{name}_low" in table else 7
        elif numeric:
            columns.append([f"<td>{_word(number)}" for number in column.tolist()])
            longest = 7
        else:
            texts = list(map(_word, column.tolist()))
            links = anchors if name in LINKED else {}
            cells = {text: _text(text, links) for text in set(texts)}
            columns.append([cells[text] for text in texts])
            longest = max(
                (min(len(text), LONG // 2) if len(text) > LONG else len(text) for text in cells), default=0
            )
        letters += 2 + max(longest, *map(len, headings[-1][0].split(" ")))
    body = "".join(f"<tr>{''.join(row)}" for row in zip(*columns, strict=True))
    pick = names.index(block.pick) if block.pick in names else None
    file = _file(block) if len(table) == len(block.rows) else None
    return Grid(headings, Markup(body), len(table), letters > LETTERS_ON_A4, pick, file)


def _file(block: Table) -> dict[str, object]:
    name = PurePath(block.file).name if block.file.startswith("figures/") else f"{block.title}.tsv"
    order = None
    if block.shown is not None and not block.shown.index.equals(block.rows.index):
        order = block.rows.index.get_indexer(block.shown.index).tolist()
    return {"name": name, "text": block.text, "order": order}


def _is_bound(name: str, table: pd.DataFrame) -> bool:
    estimate, _, side = name.rpartition("_")
    return side in ("low", "high") and estimate in NUMBERS and estimate in table


def heading(name: str) -> str:
    """Our own column names become words. One with a capital, a digit or a space is left as it is."""
    if name in NUMBERS:
        return NUMBERS[name][0]
    ours = name.islower() and name.replace("_", "").isalpha()
    return HEADINGS.get(name, name.replace("_", " ").capitalize() if ours else name)


def _decimals(table: pd.DataFrame, name: str) -> list[str]:
    write = NUMBERS[name][1] if name in NUMBERS else _plain
    values = table[name].tolist()
    cells = [f"<td>{write(value).replace('<', '&lt;')}" if value == value else "<td>" for value in values]
    if not (name in NUMBERS and f"{name}_low" in table):
        return cells
    between = " to " if (table[f"{name}_low"] < 0).any() else "&ndash;"
    return [
        f"{cell} <small>({write(low).rstrip('%')}{between}{write(high).rstrip('%')})</small>"
        if low == low
        else cell
        for cell, low, high in zip(cells, table[f"{name}_low"], table[f"{name}_high"], strict=True)
    ]


def _word(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _text(text: str, anchors: dict[str, str]) -> str:
    inner = f'<a href="#{anchors[text]}">{escape(text)}</a>' if text in anchors else escape(text)
    return f"<td class={'long' if len(text) > LONG else 'word'}>{inner}"
