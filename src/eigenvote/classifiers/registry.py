"""The learners of registry.yaml."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, is_dataclass
from importlib import import_module
from typing import Any

from eigenvote.classifiers.interface import Classifier, Examples
from eigenvote.settings.schema import load_registry
from eigenvote.settings.study import Study


@dataclass(frozen=True)
class Learner:
    description: str
    reads: str
    fit: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    settings: Sequence[str] = ()
    holds_samples: bool = False

    def load(self) -> Callable[..., Classifier]:
        """Import the learner's file, which also makes its records known to the model file."""
        module, function = self.fit.split(".")
        return getattr(import_module(f"eigenvote.classifiers.{module}"), function)


LEARNERS = {name: Learner(**line) for name, line in load_registry().items()}


def fit_comparator(name: str, examples: Examples, study: Study) -> Classifier:
    """Any classifier but the network, by its name in a study."""
    learner = LEARNERS[name]
    keywords = dict(learner.options)
    for key in learner.settings:
        setting: Any = getattr(study, key)
        keywords |= asdict(setting) if is_dataclass(type(setting)) else {key: setting}
    return learner.load()(examples, **keywords)
