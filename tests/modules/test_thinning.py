import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from eigenvote import find_modules
from eigenvote.model.coexpression import fit_modules
from eigenvote.model.fitting import fit_genes
from eigenvote.model.outcomes.classes import Classes
from eigenvote.modules import thinning
from eigenvote.settings.study import Study


def test_a_small_network_is_always_exact(simulated):
    assert np.array_equal(find_modules(simulated, 4, exact=False).linkage, find_modules(simulated, 4).linkage)


@pytest.mark.parametrize("cohorts", [1, 2])
def test_a_third_of_the_genes_finds_planted_modules(cohorts, monkeypatch):
    monkeypatch.setattr(thinning, "MAX_CLUSTERED", 300)
    random = np.random.default_rng(1)
    planted = random.choice(5, 900, p=[0.4, 0.2, 0.2, 0.1, 0.1])
    signal = 1.5 * random.normal(size=(160, 5))[:, planted] * (planted > 0)
    x = pd.DataFrame(signal + random.normal(size=signal.shape))
    modules = find_modules([x[start::cohorts] for start in range(cohorts)], 6, exact=False)
    assert len(modules.clustered) == len(modules.linkage) + 1 == 300
    assert "300 of the 900 genes" in modules.notes[0]
    assert adjusted_rand_score(modules.labels, planted) > 0.9


@pytest.mark.parametrize(
    ("settings", "clustered"), [({}, 100), ({"modules": {"exact": True}}, 150), ({"protocol": "paper"}, 150)]
)
def test_only_the_default_protocol_thins(simulate_cohort, monkeypatch, settings, clustered):
    monkeypatch.setattr(thinning, "MAX_CLUSTERED", 100)
    study = Study.in_memory(genes={"keep": 0.5}, **settings)
    training = fit_genes([simulate_cohort()], Classes(("a", "b")), study)
    assert len(fit_modules(training, study, threads=1).clustered) == clustered
