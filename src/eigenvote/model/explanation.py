"""Why a sample got its call, in a line."""

import numpy as np

from eigenvote.model.projection import Explanation

SHOWN = 3
SMALLEST = 0.05  # worth naming, in log odds or another outcome's unit


def name_drivers(explanation: Explanation, class_names: tuple[str, ...]) -> list[str]:
    """For each sample, text such as "ME3 +2.1 (44% of genes); ME1 -0.6 (38% of genes)", the largest first."""
    if not explanation.has_signal:
        return [""] * len(explanation.contributions)
    names = explanation.contributions.columns.tolist()
    decimals = max(0, 1 - int(np.floor(np.log10(explanation.unit))))
    drivers = [
        [
            f"{names[module]} {moves[module]:+.{decimals}f} ({shares[module]:.0%} of genes)"
            for module in np.argsort(-np.abs(moves), kind="stable")[:SHOWN]
            if abs(moves[module]) >= SMALLEST * explanation.unit
        ]
        for moves, shares in zip(
            explanation.contributions.to_numpy(), explanation.coverage[names].to_numpy(), strict=True
        )
    ]
    if explanation.baselines is not None and explanation.runners_up is not None:
        for parts, start, rival in zip(drivers, explanation.baselines, explanation.runners_up, strict=True):
            parts.append(f"start {start:+.1f} against {class_names[rival]}")
    return ["; ".join(parts) for parts in drivers]
