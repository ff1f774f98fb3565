"""Why a sample got its call, in a line."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import Prediction
from eigenvote.model.projection import Explanation
from eigenvote.modules.eigengenes import Eigengenes

SHOWN = 3
SMALLEST = 0.05  # worth naming, in log odds or another outcome's unit
SLIGHT, CLEAR = 0.1, 0.5  # standard deviations of an eigengene
THIN = 0.3  # of a module's genes


def name_drivers(
    explanation: Explanation,
    levels: pd.DataFrame,
    eigengenes: Eigengenes,
    class_names: Sequence[str],
    answers: Prediction | Estimates,
) -> list[str]:
    """For each sample, text such as "For AML: ME3 (HOXA9, MEIS1) is high, +2.1. For MDS: ME1 ...".

    `levels` holds the samples' eigengenes, and `answers` what the network made of them.
    """
    if not explanation.has_signal:
        return [""] * len(levels)
    names, genes = explanation.contributions.columns.tolist(), leading_genes(eigengenes, 2)
    titles = [f"{name} ({', '.join(genes[name])})" if name in genes else name for name in names]
    values, shares = (table.reindex(columns=names).to_numpy() for table in (levels, explanation.coverage))
    drivers, style = [], number_style(explanation, 1)
    for row, moves in enumerate(explanation.contributions.to_numpy()):
        largest = [
            each
            for each in np.argsort(-np.abs(moves), kind="stable")[:SHOWN]
            if abs(moves[each]) >= SMALLEST * explanation.unit
        ]
        parts = []
        for side, sign in sides(explanation, row, class_names, answers):
            if own := [
                f"{titles[each]} is {level(values[row, each])}"
                + f" (only {shares[row, each]:.0%} of its genes measured)" * bool(shares[row, each] < THIN)
                + f", {moves[each]:{style}}"
                for each in largest
                if moves[each] * sign > 0
            ]:
                parts.append(f"{side}: {'; '.join(own)}.")
        drivers.append(" ".join(parts))
    return drivers


def sides(
    explanation: Explanation, row: int, class_names: Sequence[str], answers: Prediction | Estimates
) -> list[tuple[str, int]]:
    """What contributions of each sign speak for, the call's side first."""
    if isinstance(answers, Estimates):
        what = "risk" if "risk" in answers.table else "estimate"
        return [(f"Raising the {what}", 1), (f"Lowering the {what}", -1)]
    call = answers.calls[row]
    if explanation.runners_up is None:
        name = class_names[call] if call >= 0 else "the likeliest class"
        return [(f"For {name}", 1), (f"Against {name}", -1)]
    favoured = call if explanation.favours is None else explanation.favours[row]
    rival = explanation.runners_up[row]
    first, second = class_names[favoured], class_names[rival]
    both = [(f"For {first}" + f" over {second}" * (len(class_names) > 2), 1), (f"For {second}", -1)]
    return both[::-1] if call == rival else both


def number_style(explanation: Explanation, decimals: int) -> str:
    """The format of a contribution: with so many decimals in log odds, and as precise in another unit."""
    return f"+.{max(0, decimals - int(np.floor(np.log10(explanation.unit))))}f"


def level(eigengene: float) -> str:
    if np.isnan(eigengene):
        return "not measured"
    if abs(eigengene) < SLIGHT:
        return "average"
    return "slightly " * bool(abs(eigengene) < CLEAR) + ("high" if eigengene > 0 else "low")


def leading_genes(eigengenes: Eigengenes, count: int) -> dict[str, tuple[str, ...]]:
    """By module: the genes that rise most surely with its eigengene. A ready-made eigengene has none."""
    members = eigengenes.members.sort_values("kme", ascending=False, kind="stable")
    genes: dict[str, tuple[str, ...]] = {}
    for module, gene, kme in zip(
        *(members[name].tolist() for name in ("module", "gene", "kme")), strict=True
    ):
        if len(own := genes.get(module, ())) < count and kme > 0 and gene != module:
            genes[module] = (*own, gene)
    return genes
