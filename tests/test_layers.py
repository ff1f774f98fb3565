"""import-linter keeps the folders in order. These keep what relies on that."""

import re
import subprocess
import sys
import tomllib

from eigenvote.settings.schema import WORKFLOW


def test_the_rules_hash_the_library_in_the_order_of_its_imports():
    rules = (WORKFLOW / "workflow/rules/study.smk").read_text()
    hashed = re.search(r'LAYERS = """(.*?)"""', rules, re.DOTALL)[1].split()
    contracts = tomllib.loads((WORKFLOW / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    folders = [name for name in contracts[0]["layers"] if (WORKFLOW / "src/eigenvote" / name).is_dir()]
    assert [*hashed, "plots", "cli"] == folders[::-1]


def test_importing_the_package_loads_nothing_heavy():
    subprocess.run(
        [sys.executable, "-c", "import sys, eigenvote; assert 'numpy' not in sys.modules"], check=True
    )
