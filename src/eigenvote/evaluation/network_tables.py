"""The tables that lay open a module network. Each has only its header for any other model."""

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.evaluation.metrics import Z95, measure
from eigenvote.model.fitting import FeatureFit
from eigenvote.model.model import Model
from eigenvote.model.module_projection import ModuleProjection
from eigenvote.model.scoring import Scores
from eigenvote.modules.eigengenes import module_name

HEADERS = {
    "network_modules": ["module", "share", "genes", "coherence", "background", "origin", "effect", "towards"],
    "node_weights": ["node", "module", "gene", "weight"],
    "contributions": ["cohort", "sample", "score", "baseline", "favours", "against"],
    "nodes": ["cohort", "sample"],
    "module_effects": ["module", "cohort", "effect", "low", "high"],
}


def network_tables(model: Model, fitted: FeatureFit, cohorts: dict[str, Scores]) -> dict[str, pd.DataFrame]:
    network, projection = model.network, model.features.projection
    if not (isinstance(network, ModuleNetwork) and isinstance(projection, ModuleProjection)):
        return {name: pd.DataFrame(columns=columns) for name, columns in HEADERS.items()}
    names = np.array(model.features.class_names)
    modules = network.modules.assign(towards=names[network.modules["towards"]])
    return {
        "network_modules": modules.rename_axis("module").reset_index(),
        "node_weights": projection.signature.members,
        "contributions": _contributions(cohorts, names),
        "nodes": _nodes(cohorts),
        "module_effects": module_effects(model, fitted.examples),
    }


def _contributions(cohorts: dict[str, Scores], names: np.ndarray) -> pd.DataFrame:
    """Of the cohorts that the model itself scored: other splits have other modules."""
    parts = [pd.DataFrame(columns=HEADERS["contributions"])]
    for cohort, scores in cohorts.items():
        if (why := scores.explanation) is not None:
            first = {
                "cohort": cohort,
                "sample": why.contributions.index,
                "score": why.contributions.sum(axis=1).to_numpy() + why.baselines,
                "baseline": why.baselines,
            }
            if why.favours is not None:
                first |= {"favours": names[why.favours], "against": names[why.runners_up]}
            parts.append(pd.DataFrame(first).join(why.contributions.reset_index(drop=True))[scores.ranked])
    return pd.concat(parts[1:] or parts, ignore_index=True)


def _nodes(cohorts: dict[str, Scores]) -> pd.DataFrame:
    """What the network read of the same samples, from which network.json gives their scores."""
    parts = {
        cohort: why.nodes[scores.ranked]
        for cohort, scores in cohorts.items()
        if (why := scores.explanation) is not None and why.nodes is not None
    }
    return pd.concat(parts, names=HEADERS["nodes"]).reset_index()


def module_effects(model: Model, examples: Examples) -> pd.DataFrame:
    """Each module's standardised difference in each training cohort, with its 95% interval.

    It compares the class that the module rises in with the rest, so a cohort that disagrees lies below 0.
    These are the samples that chose the genes, so the effects are too large. A cohort has no row for a
    module of which it has no gene.
    """
    assert isinstance(model.network, ModuleNetwork)
    assert examples.held_out is not None
    assert examples.profiles.nodes is not None
    rows = []
    for module, towards in model.network.modules["towards"].items():
        for number, platform in enumerate(model.features.platforms):
            own = examples.held_out.cohorts == number
            node, inside = examples.profiles.nodes[module].to_numpy()[own], examples.classes[own] == towards
            high, low = node[inside], node[~inside]
            if len(high) and len(low) and (scatter := len(high) * high.var() + len(low) * low.var()):
                effect = (high.mean() - low.mean()) / np.sqrt(scatter / (len(node) - 2))
                reach = Z95 * np.sqrt(1 / len(high) + 1 / len(low) + effect**2 / (2 * len(node)))
                rows.append((module, platform.name, effect, effect - reach, effect + reach))
    return pd.DataFrame(rows, columns=HEADERS["module_effects"])


def refit_rows(network: ModuleNetwork, fitted: FeatureFit) -> list[dict]:
    """The rows of voters.tsv: each inner fold's refit, with the modules that carry half of its weight."""
    held_out, classes, rows = fitted.examples.held_out, fitted.examples.classes, []
    assert held_out is not None
    for number, (scores, weights) in enumerate(zip(held_out.refits, held_out.weights, strict=True)):
        if fitted.labels is not None:
            weights = weights.groupby(fitted.labels[fitted.labels > 0].map(module_name)).sum()
        weights = weights.sort_values(ascending=False, kind="stable")
        leading = weights.index[weights.cumsum() - weights < weights.sum() / 2]
        for partition, samples, estimate in (
            ("training", held_out.folds != number, "optimistic"),
            ("validation", held_out.folds == number, "held out"),
        ):
            figures = measure(classes[samples], network.calibration.predict(scores[samples]))
            rows.append(
                {
                    "voter": number + 1,
                    "partition": partition,
                    "parents": ",".join(leading),
                    "estimate": estimate,
                }
                | figures
            )
    return rows
