from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote.cohorts.measures import read_follow_up, read_value


@pytest.fixture(scope="session")
def with_outcome(simulate_cohort):
    """A simulated cohort whose survival, or number, follows the third of its modules."""

    def simulate(outcome, size=100, *, seed=0, signal=1.0, **options):
        cohort, draws = (
            simulate_cohort((size // 2,) * 2, seed=seed, **options),
            np.random.default_rng(seed + 50),
        )
        level = cohort.values.iloc[:, 70:100].mean(axis=1)
        driver = signal * (level - level.mean()) / level.std()
        death, end = draws.exponential(30 / np.exp(1.2 * driver)), draws.uniform(10, 80, size)
        fields = pd.DataFrame({"size": 50 + 10 * driver + draws.normal(0, 5, size)})
        fields = fields.assign(time=np.minimum(death, end), event=death < end).astype("str")
        labels, measures = {
            "survival": read_follow_up(fields["time"], fields["event"]),
            "continuous": read_value(fields["size"]),
            "none": (pd.Series("sample", fields.index), None),
        }[outcome]
        return replace(cohort, samples=cohort.samples.join(fields), labels=labels, measures=measures)

    return simulate
