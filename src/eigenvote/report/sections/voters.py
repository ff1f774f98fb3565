"""The paper protocol's vote of Bayesian networks."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from eigenvote.classifiers.interface import Network
from eigenvote.errors import listing
from eigenvote.networks.voter import EFFECT
from eigenvote.report.blocks import Block, Figure, Heading, Paragraph, Table
from eigenvote.report.cells import counted
from eigenvote.report.figures.graphs import MOST_NODES, class_network, search_progress
from eigenvote.report.run import Run
from eigenvote.report.sections.concerns import absent_tests
from eigenvote.report.statements import Concern
from eigenvote.settings.schema import NETWORK

VOTER_FIGURES = ["accuracy", "precision", "recall"]
STEPS = 40


def blocks(run: Run, network: Network) -> Iterator[Block]:
    yield from (Paragraph(str(warning), warns=True) for warning in parentless(run))
    yield _consensus(run, network)
    yield from _voters(run)
    yield from parents_of_effect(run, network)
    yield _progress(network)


def parentless(run: Run) -> Iterator[Concern]:
    voters = run.model.network.voters if run.model.network else ()
    if count := sum(not voter.parents for voter in voters):
        yield Concern(
            f"Effect has no parent in {count} of {counted(len(voters), 'voter')}.",
            "Such a voter reads no module, and calls every sample the commonest training class.",
            "The default protocol, `protocol: robust`, can use weaker signals.",
        )


def sentence(run: Run) -> str:
    settings = run.study.networks
    return (
        "Following Agrahari et al. (2018), eigengenes were cut into three levels (Hartemink 2001), and "
        "Bayesian networks were learned by hill climbing on the BDe score. The call was the majority of "
        f"{counted(settings.voters, 'voter')}, each the consensus of the best third of "
        f"{counted(settings.count, 'bootstrap network')}."
    )


def _consensus(run: Run, network: Network) -> Figure:
    arcs = network.arcs
    parents = list(arcs["source"][arcs["target"] == EFFECT])
    names = list(dict.fromkeys([*parents, *run.overview.index]))
    remarks = [
        "" if parents else "No module is a parent of Effect in this consensus.",
        f"The first {MOST_NODES} eigengenes are drawn." if len(names) > MOST_NODES else "",
    ]
    return Figure(
        "network",
        "The consensus network (Agrahari's Figure 3)",
        "An arrow says that one eigengene helps to predict another, not that it causes it; thicker arrows "
        "were found in more bootstrap networks. Effect is the class, and its parents are orange. "
        f"{' '.join(filter(None, remarks))} This pools all voters; each votes with a network of its own.",
        partial(class_network, arcs, names),
        arcs,
    )


def _voters(run: Run) -> Iterator[Block]:
    yield Heading("The voters")
    voters = run.tables["voters"]
    partitions = dict(iter(voters.set_index("voter").groupby("partition")))
    table = pd.DataFrame(
        {
            f"{partition}_{name}": rows[name]
            for partition, rows in partitions.items()
            for name in VOTER_FIGURES
        }
    )
    table.loc["mean"] = table.mean()
    instead = f": quote {listing(run.unseen)} instead" * bool(run.unseen)
    yield Table(
        "Voters on the training cohort, optimistic (Agrahari's Table 1)",
        table.rename_axis("voter").reset_index(),
        "Each voter learned from all training folds but its validation fold. Genes and modules had already "
        f"seen every label, so even the validation figures are optimistic{instead}."
        if "validation" in partitions
        else f"The one voter learned from every training sample{instead}.",
    )

    yield from (Paragraph(str(absent), warns=True) for absent in absent_tests(run))
    if len(on_tests := run.tables["voters_on_tests"]):
        metrics = run.tables["metrics"]
        votes = metrics[(metrics["classifier"] == NETWORK) & metrics["cohort"].isin(run.tests)]
        table = pd.concat([on_tests, votes.assign(voter="majority vote")]).sort_values(
            "cohort", kind="stable"
        )
        yield Table(
            "Voters on the test cohorts (Agrahari's Table 2)", table[["cohort", "voter", *VOTER_FIGURES]]
        )


def parents_of_effect(run: Run, network: Network) -> Iterator[Block]:
    chosen: dict[str, list[str]] = {}
    for number, voter in enumerate(network.voters, start=1):
        for parent in voter.parents:
            chosen.setdefault(parent, []).append(str(number))
    papers = {entry["source"]: entry["parents"] for entry in run.study.published if "parents" in entry}
    rows = [
        {"module": name, "frequency": len(chosen.get(name, ()))}
        | {f"Published ({source})": counts.get(name, 0) for source, counts in papers.items()}
        | {"voters": ", ".join(chosen.get(name, ()))}
        for name in dict.fromkeys(chain(chosen, *papers.values()))
    ]
    if rows:
        yield Table(
            "Parents of Effect (Agrahari's Table 4)",
            pd.DataFrame(rows).sort_values("frequency", ascending=False, kind="stable"),
            "The number of voters in which each eigengene bears directly on the class."
            + " Published counts are matched by the eigengene's name." * bool(papers),
        )


def _progress(network: Network) -> Figure:
    scores = np.array([voter.scores for voter in network.voters])
    counts = np.unique(np.linspace(1, scores.shape[1], STEPS).round().astype(int))
    means = [np.sort(scores[:, :count])[:, 2 * count // 3 :].mean(axis=1) for count in counts]
    table = pd.DataFrame(means, pd.Index(counts, name="networks"), range(1, len(scores) + 1))
    return Figure(
        "network_scores",
        "BDe score against the number of networks",
        "The mean BDe score of the best third of the bootstrap networks drawn so "
        "far, less its final value. Lines that have settled at 0 well before the end show that "
        "networks.count was large enough. The table has the scores themselves.",
        partial(search_progress, table - table.iloc[-1], "BDe score, less its final value"),
        table.add_prefix("Voter ").reset_index(),
    )
