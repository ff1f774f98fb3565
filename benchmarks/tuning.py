"""How much the contest's figures owe to tuning: choose among settings with each task left out in turn.

Run `python benchmarks/tuning.py`; each setting takes about a minute on one core.
"""

from contextlib import ExitStack
from unittest.mock import patch

import pandas as pd
from contest import FIGURES, model_of, transfers

# Each changes one constant. Those of the fit come last, as the others can share the default's models.
SETTINGS = {
    "default": {},
    "no weight by agreement": {"platforms.reliability.AGREEMENT_POWER": 0},
    "more weight by agreement": {"platforms.reliability.AGREEMENT_POWER": 3},
    "half the noise": {"modules.signature.NOISE": 1},
    "twice the noise": {"modules.signature.NOISE": 4},
    "half the fudge": {"genes.effects.FUDGE": 0.5},
    "half as many genes count": {"modules.signature.EFFECTIVE_SHARE": 1 / 6},
}


def by_task(constants: dict[str, float]) -> pd.DataFrame:
    if any(not name.startswith("platforms.reliability") for name in constants):
        model_of.cache_clear()
    with ExitStack() as changes:
        for name, value in constants.items():
            changes.enter_context(patch(f"eigenvote.{name}", value))
        return pd.DataFrame(transfers()).groupby("task")[FIGURES].mean()


if __name__ == "__main__":
    figures = pd.concat({name: by_task(constants) for name, constants in SETTINGS.items()}, names=["setting"])
    print(figures.groupby("setting", sort=False).mean().round(4))
    merit = figures.sum(axis=1).unstack("task")
    chosen = [(merit.drop(columns=task).mean(axis=1).idxmax(), task) for task in merit]
    print("Chosen on the other tasks:", figures.loc[chosen].mean().round(4).to_dict())
