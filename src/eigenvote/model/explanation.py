"""Why a sample got its call, in a line."""

import numpy as np
import pandas as pd

from eigenvote.classifiers.estimates import Estimates
from eigenvote.classifiers.interface import Prediction, Profiles
from eigenvote.model.model import Features
from eigenvote.model.module_projection import ModuleProjection
from eigenvote.model.outcomes.interface import Outcome
from eigenvote.model.projection import Explanation, Projection
from eigenvote.modules.eigengenes import Eigengenes

SHOWN = 3
SMALLEST = 0.05  # worth naming, in log odds or another outcome's unit
SLIGHT, CLEAR = 0.1, 0.5  # standard deviations of a module's level
THIN = 0.3  # of a module's genes


def module_levels(projection: Projection, profiles: Profiles) -> pd.DataFrame:
    """Samples x modules: what the network reads, in training deviations and rising with the eigengene."""
    if profiles.nodes is None or not isinstance(projection, ModuleProjection):
        return profiles.eigengenes
    weights = projection.signature.members.query("node == module")
    terms = weights.merge(projection.eigengenes.members[["module", "gene", "kme"]])
    # Each gene is taken to be its kME times the eigengene, plus noise of its own.
    shared = (terms["weight"] * terms["kme"]).groupby(terms["module"]).sum()
    noise = (terms["weight"] ** 2 * (1 - terms["kme"] ** 2)).groupby(terms["module"]).sum()
    return profiles.nodes[shared.index] / np.copysign(np.sqrt(shared**2 + noise).clip(lower=1e-12), shared)


def name_drivers(explanation: Explanation, features: Features, answers: Prediction | Estimates) -> list[str]:
    """For each sample, text such as "For AML: ME3 (HOXA9, MEIS1) is high, +2.1. For MDS: ME1 ...".

    `answers` are the network's.
    """
    levels = explanation.levels
    assert levels is not None
    if not explanation.has_signal:
        return [""] * len(levels)
    names, genes = explanation.contributions.columns.tolist(), leading_genes(features.eigengenes, 2)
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
        for side, sign in sides(explanation, row, features.outcome, answers):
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
    explanation: Explanation, row: int, outcome: Outcome, answers: Prediction | Estimates
) -> list[tuple[str, int]]:
    """What contributions of each sign speak for, the call's side first."""
    if isinstance(answers, Estimates):
        return [(f"Raising the {outcome.score}", 1), (f"Lowering the {outcome.score}", -1)]
    call, class_names = answers.calls[row], outcome.class_names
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


def level(value: float) -> str:
    if np.isnan(value):
        return "not measured"
    if abs(value) < SLIGHT:
        return "average"
    return "slightly " * bool(abs(value) < CLEAR) + ("high" if value > 0 else "low")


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
