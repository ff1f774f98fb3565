"""Set finished runs side by side, from their tables alone."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product

import pandas as pd

from eigenvote.errors import InputError, suggestion
from eigenvote.evaluation.judges import JUDGES
from eigenvote.settings.schema import NETWORK, TRAIN
from eigenvote.study.results import Results

FEWEST_SHARED = 10  # fewer ids could agree in their labels by chance


def side_by_side(runs: Mapping[str, Results], classifier: str | None) -> pd.DataFrame:
    """Each run's metrics on the samples that it did not learn from, cohort by cohort."""
    table = pd.concat(_unseen(run, "metrics", classifier).assign(run=name) for name, run in runs.items())
    order = table.groupby("cohort", sort=False).ngroup().to_numpy().argsort(stable=True)
    headline = [column for judge in JUDGES.values() for column in judge.metrics]
    return table.iloc[order].filter(["cohort", "run", "classifier", "n", "withheld", *headline])


def paired_tests(runs: Mapping[str, Results], classifier: str | None) -> pd.DataFrame:
    """A row for each two runs and set of samples that both judged, whatever each calls that cohort."""
    predictions = {name: _unseen(run, "predictions", classifier) for name, run in runs.items()}
    return pd.DataFrame(
        {"run": first, "other": second} | row
        for first, second in combinations(runs, 2)
        for row in _compared(predictions[first], predictions[second])
    )


def _unseen(run: Results, name: str, classifier: str | None) -> pd.DataFrame:
    if name not in run.tables:
        raise InputError(f"{run.folder} has no {name}.tsv. Only runs that predict something can be compared.")
    table = getattr(run, name)
    present = table["classifier"].unique().tolist()
    chosen = classifier or (NETWORK if NETWORK in present else present[0])
    if chosen not in present:
        raise InputError(f"{run.folder} has no classifier '{chosen}'. {suggestion(chosen, present)}")
    return table[(table["classifier"] == chosen) & (table["cohort"] != TRAIN)]


def _compared(ours: pd.DataFrame, theirs: pd.DataFrame) -> Iterator[dict[str, object]]:
    judges = [judge for judge in JUDGES.values() if judge.mark in ours and judge.mark in theirs]
    pairs = product(ours.groupby("cohort", sort=False), theirs.groupby("cohort", sort=False))
    for judge, ((cohort, first), (other_cohort, second)) in product(judges, pairs):
        known = first.columns.intersection(["truth", "time", "event"])
        first, second = (rows.dropna(subset=known).set_index("sample") for rows in (first, second))
        # A withheld sample has no probabilities to compare.
        first, second = (rows[rows[judge.mark].notna()] for rows in (first, second))
        first, second = first.align(second, join="inner", axis=0)
        # Ids such as S1 recur in unrelated cohorts, but not with the same outcomes.
        if len(first) >= FEWEST_SHARED and first[known].equals(second[known]):
            truth, predictions = judge.read_back({"run": first, "other": second})
            if predictions:
                row = judge.compare(truth, predictions)[0]
                shared = {"cohort": cohort, "other_cohort": other_cohort, "shared": len(first)}
                yield shared | {column: row[column] for column in judge.comparisons}
