"""Compile the bytecode that studies use, by importing it once. It is a fraction of all that is installed."""

import pkgutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import eigenvote

# What is loaded by name, and so by no import of the library's.
LOADED_BY_NAME = ["snakemake.cli", "snakemake.workflow", "matplotlib.backends.backend_svg"]


def import_eagerly(names: list[str]) -> None:
    sys.dont_write_bytecode = False
    sys.set_lazy_imports_filter(lambda importer, *_: not importer.startswith("eigenvote"))
    for name in names:
        import_module(name)


if __name__ == "__main__":
    library = [module.name for module in pkgutil.walk_packages(eigenvote.__path__, "eigenvote.")]
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(import_eagerly, [library, LOADED_BY_NAME]))
