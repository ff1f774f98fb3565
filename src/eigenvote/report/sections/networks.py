"""The network of modules, as each protocol learns it, and then the networks of genes."""

from collections.abc import Iterator

from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.report.blocks import Block
from eigenvote.report.run import Run
from eigenvote.report.sections import module_network
from eigenvote.report.sections.gene_networks import subnetworks, transcriptional_network
lazy from eigenvote.report.sections import voters


def networks_section(run: Run) -> Iterator[Block]:
    if isinstance(network := run.model.network, ModuleNetwork):
        yield from module_network.blocks(run, network)
    elif network is not None:
        yield from voters.blocks(run, network)
    yield from transcriptional_network(run)
    yield from subnetworks(run)


def network_sentences(run: Run) -> Iterator[str]:
    if isinstance(network := run.model.network, ModuleNetwork):
        yield from module_network.sentences(run, network)
    elif network is not None:
        yield voters.sentence(run)
