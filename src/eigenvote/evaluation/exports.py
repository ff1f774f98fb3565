"""The networks of a run as files for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from eigenvote.classifiers.module_network import ModuleNetwork
from eigenvote.io.writing import write_table
from eigenvote.model.model import Model
from eigenvote.model.network_file import write_network
from eigenvote.networks.export import write_bif, write_graphml
from eigenvote.networks.voter import EFFECT
lazy from eigenvote.selection import graphml

if TYPE_CHECKING:
    from eigenvote.selection.select import Selection


def export_networks(model: Model, selection: Selection | None, folder: str | Path) -> None:
    """Every network of the run as GraphML, a module network as JSON too, and discrete voters as BIF."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if selection is not None:
        graphml.write_graphml(selection, folder / "subnetworks.graphml")
        write_table(selection.genes.rename_axis("gene").reset_index(), folder / "selection.tsv")
    transcriptional: Any = model.classifiers.get("tnc")
    if transcriptional is not None:
        write_graphml(transcriptional.arcs, folder / "tnc.graphml")
    if model.network is None:
        return
    if isinstance(model.network, ModuleNetwork):
        write_graphml(model.network.arcs, folder / "consensus.graphml")
        write_network(model, folder / "network.json")
        return
    nodes = [*model.features.eigengenes.names, EFFECT]
    write_graphml(model.network.arcs, folder / "consensus.graphml", nodes=nodes)
    for number, voter in enumerate(model.network.voters, start=1):
        write_graphml(voter.arcs, folder / f"voter{number}.graphml", nodes=nodes)
        write_bif(voter, model.features.class_names, folder / f"voter{number}.bif")
