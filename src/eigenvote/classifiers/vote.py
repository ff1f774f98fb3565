"""The paper's classifier: a majority vote of consensus Bayesian networks on the levels of eigengenes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Examples, Prediction, Profiles
from eigenvote.classifiers.voting import held_out_partitions, majority
from eigenvote.errors import InputError, check_number
from eigenvote.networks.consensus import consensus_arcs
from eigenvote.networks.inference import posterior
from eigenvote.networks.levels import MISSING, Levels, fit_levels
from eigenvote.networks.tables import fit_table
from eigenvote.networks.voter import EFFECT, Voter
from eigenvote.records import saved_as
lazy from eigenvote.networks.bootstrap import bootstrap_networks


@saved_as("discrete-vote")
@dataclass(frozen=True)
class Vote:
    levels: Levels
    voters: tuple[Voter, ...]
    arcs: pd.DataFrame
    """Source, target and strength: the consensus of all voters' best networks. For display only."""

    @property
    def signature(self) -> tuple[str, ...]:
        return ()

    def predict(self, profiles: Profiles) -> Prediction:
        """The voters' mean posterior, and the class with most votes; the posterior breaks a tie."""
        return majority(self._posteriors(self._codes(profiles)))

    def predict_each(self, profiles: Profiles) -> tuple[Prediction, ...]:
        return tuple(map(Prediction.most_probable, self._posteriors(self._codes(profiles))))

    def contributions(self, profiles: Profiles) -> pd.DataFrame:
        """Samples x modules: the log odds of the called class, less what they are with the module hidden.

        Positive values speak for the call. A module counts in the voters where it is a parent of Effect.
        """
        codes = self._codes(profiles)
        posteriors = self._posteriors(codes)
        called = np.eye(posteriors.shape[2], dtype=bool)[majority(posteriors).calls]

        def log_odds(by_voter: np.ndarray) -> np.ndarray:
            mean = by_voter.mean(axis=0)
            return np.log(mean[called] / mean.sum(axis=1, where=~called))

        moves = np.zeros(codes.shape)
        for column, module in enumerate(self.voters[0].nodes[:-1]):
            hidden, without = codes.copy(), posteriors.copy()
            hidden[:, column] = MISSING
            for number, voter in enumerate(self.voters):
                if module in voter.parents:
                    without[number] = posterior(voter.tables, hidden)
            moves[:, column] = log_odds(posteriors) - log_odds(without)
        return pd.DataFrame(moves, profiles.eigengenes.index, self.levels.cuts.columns)

    def _codes(self, profiles: Profiles) -> np.ndarray:
        return self.levels.apply(profiles.eigengenes).to_numpy()

    def _posteriors(self, codes: np.ndarray) -> np.ndarray:
        """Voters x samples x classes."""
        return np.array([posterior(voter.tables, codes) for voter in self.voters])


def fit_vote(
    examples: Examples,
    *,
    count: int = 500,
    voters: int = 5,
    seed: int,
    threads: int | None,
    folds: np.ndarray | None = None,
) -> Vote:
    """Fit the levels on all examples, then each voter on `count` bootstrap networks of all folds but its own.

    `folds` gives each example's fold and so sets the number of voters. A lone voter learns from everything.
    """
    check_number("voters", voters, 1, whole=True)
    check_number("seed", seed, 0, whole=True)
    if len(np.unique(examples.classes)) < 2:
        raise InputError("The training samples are all of one class. A classifier needs at least two.")
    levels = fit_levels(examples.profiles.eigengenes)
    nodes = (*map(str, levels.cuts.columns), EFFECT)
    if EFFECT in nodes[:-1]:
        raise InputError(f"A module is named '{EFFECT}', which is the name of the class node. Rename it.")
    codes = np.column_stack([levels.apply(examples.profiles.eigengenes), examples.classes])
    sizes = np.append(levels.sizes, examples.class_count)
    partitions = held_out_partitions(examples, voters, seed, folds)
    seeds = np.random.SeedSequence(seed).generate_state(len(partitions)).tolist()

    members, shares = [], []
    for held_out, own_seed in zip(partitions, seeds, strict=True):
        training = codes[~held_out]
        networks = bootstrap_networks(pd.DataFrame(training, columns=nodes), count, EFFECT, own_seed, threads)
        shares.append(networks.shares_in_best_third())
        arcs = consensus_arcs(shares[-1], nodes)
        parents: dict[str, list[int]] = {node: [] for node in nodes}
        for source, target in zip(arcs["source"], arcs["target"], strict=True):
            parents[target].append(nodes.index(source))
        tables = tuple(fit_table(training, sizes, [*parents[node], own]) for own, node in enumerate(nodes))
        members.append(Voter(nodes, tables, arcs, held_out, networks.scores))
    return Vote(levels, tuple(members), consensus_arcs(np.mean(shares, axis=0), nodes))
