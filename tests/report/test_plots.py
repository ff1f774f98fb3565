"""`eigenvote.plots`, on tables as they come back from their files."""

from io import BytesIO, StringIO
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

from eigenvote import plots
from eigenvote.errors import InputError
from eigenvote.io.writing import table_text


@pytest.fixture(autouse=True)
def close_figures():
    pyplot.close("all")
    yield
    pyplot.close("all")


def results_of(run):
    tables = run.tables | {"traits": run.traits, "sample_quality": run.quality}
    return SimpleNamespace(
        **{
            name: pd.read_csv(StringIO(table_text(table)), sep="\t")
            for name, table in tables.items()
            if len(table)
        }
    )


@pytest.mark.filterwarnings("ignore:Glyph")
def test_each_plot_draws_on_its_own_ax_and_takes_names_as_text(runs):
    results, figure = results_of(runs("awkward names")), Figure()
    names = [
        "roc",
        "precision_recall",
        "calibration",
        "performance",
        "confusion",
        "samples",
        "eigengenes",
        "traits",
        "preservation",
    ]
    for name, ax in zip(names, figure.subplots(3, 3).flat, strict=True):
        assert getattr(plots, name)(results, ax=ax) is figure
        assert ax.has_data() or ax.texts
    assert len(figure.axes) == len(names)
    assert not figure.texts + pyplot.get_fignums()
    figure.savefig(BytesIO(), format="svg")


def test_roc_curves_enclose_scikit_learns_areas_and_name_their_cohort(runs):
    calls = results_of(runs("five classes")).predictions
    (ax,) = plots.roc(calls, classifiers=["tnc"]).axes
    own = calls.query("classifier == 'tnc' and cohort == 'cohort1'")
    areas = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines[1:]]
    assert areas == pytest.approx(
        [roc_auc_score(own["truth"] == name, own[f"probability_{name}"]) for name in "abcd"]
    )
    assert ax.get_title() == "ROC: cohort1"


def test_other_outcomes_and_several_cohorts_have_their_figures(runs):
    hazards, numbers, cohorts = (results_of(runs(name)) for name in ("survival", "continuous", "cohorts"))
    at_start = [text.get_text() for text in plots.survival(hazards).axes[0].texts if text.xy[0] == 0]
    assert sum(int(text) for text in at_start if text.isdigit()) == 100
    assert len(plots.predicted(numbers).axes[0].lines[1].get_xdata()) == 100
    assert plots.forest(cohorts).axes[0].texts[4].get_text() == "all, pooled"
    assert plots.shares(cohorts).axes[0].texts[0].get_text() == cohorts.network_modules["module"][0]
    with pytest.raises(InputError, match="for classes"):
        plots.roc(hazards)


def test_a_mistyped_name_is_answered_with_the_right_one(runs):
    results = results_of(runs("full"))
    with pytest.raises(InputError, match="Did you mean 'cohort1'"):
        plots.roc(results, "Cohort1")
    with pytest.raises(InputError, match="Did you mean 'auc'"):
        plots.performance(results.metrics, "AUC")
