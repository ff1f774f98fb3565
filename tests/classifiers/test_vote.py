from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eigenvote.classifiers.interface import Examples, Profiles
from eigenvote.classifiers.vote import fit_vote
from eigenvote.errors import InputError
from eigenvote.io import archive
from eigenvote.networks.tables import Table


def profiles_of(eigengenes):
    return Profiles(eigengenes[[]], eigengenes)


def simulate(seed, *, samples=300, class_count=2):
    """The class follows ME1, and ME2 is a noisy copy of ME1. The rest is noise."""
    random = np.random.default_rng(seed)
    values = pd.DataFrame(random.normal(size=(samples, 8)), columns=[f"ME{number}" for number in range(1, 9)])
    classes = np.arange(samples) % class_count
    values["ME1"] += 4 * classes
    values["ME2"] += values["ME1"]
    return Examples(profiles_of(values), classes)


def fit(examples, **settings):
    return fit_vote(examples, **{"count": 30, "seed": 1, "threads": 1, **settings})


@pytest.fixture(scope="module")
def vote():
    return fit(simulate(1))


@pytest.mark.parametrize("class_count", [2, 3])
def test_new_samples_are_called_from_the_planted_module(class_count):
    vote, new = fit(simulate(1, class_count=class_count)), simulate(2, class_count=class_count)
    prediction = vote.predict(new.profiles)
    assert all("ME1" in voter.parents for voter in vote.voters)
    assert ["ME1", "Effect"] in vote.arcs[["source", "target"]].to_numpy().tolist()
    assert (prediction.calls == new.classes).mean() > 0.8
    each = [voter.probabilities for voter in vote.predict_each(new.profiles)]
    np.testing.assert_allclose(prediction.probabilities, np.mean(each, axis=0))


@pytest.mark.parametrize(
    ("counts", "call"),
    [([(49, 51), (49, 51), (99, 1)], 1), ([(49, 51), (99, 1)], 0), ([(51, 49), (1, 99)], 1)],
)
def test_the_majority_decides_and_the_posterior_breaks_ties(vote, counts, call):
    first = vote.voters[0]
    voters = [replace(first, tables=(*first.tables[:-1], Table((8,), (2,), (0, 1), own))) for own in counts]
    assert set(replace(vote, voters=tuple(voters)).predict(simulate(2).profiles).calls) == {call}


def test_a_missing_parent_is_inferred_from_its_neighbour(vote):
    new = simulate(2)
    prediction = vote.predict(profiles_of(new.profiles.eigengenes.assign(ME1=np.nan)))
    assert (prediction.calls == new.classes).mean() > 0.85
    nothing = vote.predict(profiles_of(new.profiles.eigengenes * np.nan))
    np.testing.assert_allclose(nothing.probabilities, 0.5, atol=0.03)


def test_each_sample_is_scored_alone(vote):
    values = simulate(2, samples=12).profiles.eigengenes
    profiles = profiles_of(values.mask(np.random.default_rng(1).random(values.shape) < 0.4))
    alone = [vote.predict(profiles.take([row])).probabilities[0] for row in range(12)]
    np.testing.assert_allclose(vote.predict(profiles).probabilities, alone)


def test_without_parents_the_classes_keep_their_frequencies():
    examples = Examples(profiles_of(pd.DataFrame({"ME1": np.zeros(100)})), np.repeat([0, 1], [80, 20]))
    vote = fit(examples)
    assert vote.arcs.empty
    np.testing.assert_allclose(vote.predict(examples.profiles).probabilities[:, 1], 0.2, atol=0.01)
    assert not vote.contributions(examples.profiles).any(axis=None)


def test_a_contribution_is_the_log_odds_lost_by_hiding_the_module():
    vote, profiles = fit(simulate(1), voters=1), simulate(2).profiles
    known, contributions = vote.predict(profiles), vote.contributions(profiles)
    hidden = vote.predict(profiles_of(profiles.eigengenes.assign(ME1=np.nan)))
    for_second = np.diff(np.log(known.probabilities / hidden.probabilities))[:, 0]
    np.testing.assert_allclose(contributions["ME1"], np.where(known.calls, for_second, -for_second))
    assert set(contributions.columns[contributions.any()]) == set(vote.voters[0].parents)


def test_each_patient_is_held_out_whole_by_one_voter():
    vote = fit(replace(simulate(1), patients=np.arange(300) // 2), voters=3, count=7)
    held_out = np.array([voter.held_out for voter in vote.voters])
    assert (held_out.sum(axis=0) == 1).all()
    np.testing.assert_array_equal(held_out[:, ::2], held_out[:, 1::2])
    assert [len(voter.scores) for voter in vote.voters] == [7, 7, 7]


def test_a_voter_never_sees_the_labels_of_its_fold():
    examples, folds = simulate(1), np.arange(300) // 100 + 1
    flipped = replace(examples, classes=np.where(folds == 1, 1 - examples.classes, examples.classes))
    honest, misled = fit(examples, folds=folds), fit(flipped, folds=folds)
    np.testing.assert_array_equal(honest.voters[0].held_out, folds == 1)
    assert honest.voters[0].tables == misled.voters[0].tables
    assert honest.voters[1].tables != misled.voters[1].tables


def test_a_lone_voter_learns_from_everything():
    (voter,) = fit(simulate(1), voters=1).voters
    assert not voter.held_out.any()
    assert sum(voter.tables[-1].counts) == 300


def test_threads_do_not_change_the_saved_vote(vote, tmp_path):
    archive.save(vote, tmp_path / "one", header={})
    archive.save(fit(simulate(1), threads=2), tmp_path / "two", header={})
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_a_saved_vote_predicts_the_same(vote, reopened):
    profiles = profiles_of(simulate(2).profiles.eigengenes.assign(ME1=np.nan))
    found, expected = (each.predict(profiles).probabilities for each in (reopened(vote), vote))
    np.testing.assert_array_equal(found, expected)


def test_unusable_examples_are_refused():
    examples = simulate(1, samples=4)
    with pytest.raises(InputError, match="4 patients cannot fill 5 folds"):
        fit(examples)
    with pytest.raises(InputError, match="voters must be"):
        fit(examples, voters=0)
    with pytest.raises(InputError, match="one fold for each of the 4"):
        fit(examples, folds=np.arange(3))
    with pytest.raises(InputError, match="all of one class"):
        fit(examples.take([1, 3]))
    renamed = profiles_of(examples.profiles.eigengenes.rename(columns={"ME1": "Effect"}))
    with pytest.raises(InputError, match="named 'Effect'"):
        fit(replace(examples, profiles=renamed))


@pytest.mark.parametrize("fixed_folds", [False, True])
def test_the_papers_table_1(shared_data, fixed_folds):
    def read(name):
        return pd.read_csv(shared_data / "mile" / name, sep="\t", index_col=0)

    values = read("paper_eigengenes.tsv.gz").drop(columns="ME0")
    classes = (read("samples.tsv")["disease"][values.index] == "AML").to_numpy(dtype=int)
    folds = read("folds.tsv")["fold"][values.index].to_numpy() if fixed_folds else None
    vote = fit(Examples(profiles_of(values), classes), count=500, folds=folds)
    right = np.array([voter.calls == classes for voter in vote.predict_each(profiles_of(values))])
    held_out = np.array([voter.held_out for voter in vote.voters])
    assert 0.91 <= right.mean(axis=1, where=~held_out).mean() <= 0.96
    assert 0.85 <= right.mean(axis=1, where=held_out).mean() <= 0.92
    assert sum("ME12" in voter.parents for voter in vote.voters) >= 4
