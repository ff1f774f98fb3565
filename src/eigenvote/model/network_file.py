"""A module network as JSON, with every parameter from log values to probabilities."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from eigenvote.classifiers.estimates import ScoreEffect
from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.genes.effects import WINSOR
from eigenvote.io.writing import replacing
from eigenvote.model.model import Model
from eigenvote.model.module_projection import ModuleProjection
from eigenvote.networks.voter import EFFECT

LEVELS = ("-1", "+1")  # of an Effect that is a number, in its deviations


def network_parameters(model: Model) -> dict[str, Any]:
    """What networks/network.json holds; docs/networks.md gives the formulas."""
    network, projection, classes = model.network, model.features.projection, model.features.class_names
    assert isinstance(network, ModuleNetwork)
    assert isinstance(projection, ModuleProjection)
    if is_measured := isinstance(network.calibration, ScoreEffect):
        classes = LEVELS
    gaussian, names = network.gaussian, network.node_modules.index
    weights = projection.signature.members.set_index("gene").groupby("node")["weight"]
    return {
        "root": EFFECT,
        "outcome": model.features.outcome.name,
        "classes": classes,
        "platforms": {
            platform.name: {"quantile_normalised": scale.ranked, "genes": scale.moments.index.tolist()}
            | scale.moments.to_dict("list")
            for platform, scale in zip(model.features.platforms, projection.scales, strict=True)
        },
        "z_limit": WINSOR,
        "gene_shares": projection.signature.shares.to_dict(),
        "nodes": {
            node: {
                "module": module,
                "weights": weights.get_group(node).to_dict(),
                "intercepts": dict(zip(classes, gaussian.offsets[:, position].tolist(), strict=True)),
                "parents": {
                    names[parent]: float(coefficient)
                    for (parent, child), coefficient in zip(gaussian.arcs, gaussian.coefficients, strict=True)
                    if child == position
                },
                "variance": float(gaussian.variances[position]),
            }
            for position, (node, module) in enumerate(network.node_modules.items())
        },
        "calibration": asdict(network.calibration.effect)
        if is_measured
        else {
            "slope": network.calibration.slope,
            "prior": dict(zip(classes, network.calibration.prior.tolist(), strict=True)),
        },
    }


def write_network(model: Model, path: str | Path) -> None:
    with replacing(path) as scratch:
        Path(scratch).write_text(
            json.dumps(network_parameters(model), allow_nan=False, default=np.ndarray.tolist)
        )
