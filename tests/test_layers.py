import ast
import subprocess
import sys

import pytest

from eigenvote.settings.schema import LIBRARY

LAYERS = [
    "cohorts",
    "genes",
    "modules",
    "selection",
    "platforms",
    "networks",
    "classifiers",
    "evaluation",
    "report",
]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_backwards(layer):
    """The rules' hashes of the library rely on this."""
    nodes = (
        node for file in (LIBRARY / layer).rglob("*.py") for node in ast.walk(ast.parse(file.read_text()))
    )
    imported = {".".join(node.module.split(".")[:2]) for node in nodes if isinstance(node, ast.ImportFrom)}
    assert imported.isdisjoint(f"eigenvote.{later}" for later in [*LAYERS[LAYERS.index(layer) + 1 :], "cli"])


def test_importing_the_package_loads_nothing_heavy():
    subprocess.run(
        [sys.executable, "-c", "import sys, eigenvote; assert 'numpy' not in sys.modules"], check=True
    )
