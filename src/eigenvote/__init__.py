"""Disease classifiers from gene expression that keep working on another platform."""

# Loaded on first use, so that a job or a prediction pays only for what it needs.
lazy import eigenvote.plots as plots
lazy from eigenvote.errors import InputError
lazy from eigenvote.io.expression import read_expression
lazy from eigenvote.model.estimators import EigengeneClassifier, TranscriptionalNetworkClassifier
lazy from eigenvote.model.saved_model import load_model
lazy from eigenvote.model.transformer import EigengeneTransformer
lazy from eigenvote.modules.detection import find_modules
lazy from eigenvote.networks.bootstrap import bootstrap_networks
lazy from eigenvote.selection.select import select_on_network
lazy from eigenvote.study.results import read_results
lazy from eigenvote.study.simulated import simulated_cohort

__version__ = "0.2.0"
__all__ = [
    "EigengeneClassifier",
    "EigengeneTransformer",
    "InputError",
    "TranscriptionalNetworkClassifier",
    "bootstrap_networks",
    "find_modules",
    "load_model",
    "plots",
    "read_expression",
    "read_results",
    "select_on_network",
    "simulated_cohort",
]
