"""Disease classifiers from gene expression that keep working on another platform."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that a job or a prediction pays only for what it needs.
_HOMES = {
    "EigengeneClassifier": "model.estimators",
    "InputError": "errors",
    "TranscriptionalNetworkClassifier": "model.estimators",
    "bootstrap_networks": "networks.bootstrap",
    "find_modules": "modules.detection",
    "load_model": "model.saved_model",
    "read_expression": "io.expression",
    "simulated_cohort": "study.simulated",
    "select_on_network": "selection.select",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eigenvote' has no attribute {name!r}")
    return getattr(import_module(f"eigenvote.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
