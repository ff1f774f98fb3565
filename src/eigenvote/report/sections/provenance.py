"""What it takes to repeat the run."""

import json
import platform
from collections.abc import Iterator
from importlib.metadata import distributions

import pandas as pd
import yaml

from eigenvote import __version__
from eigenvote.report.blocks import Block, Bullets, Code, Fold, Heading, Paragraph, Table
from eigenvote.report.redaction import without_secrets
from eigenvote.report.run import Run
from eigenvote.report.sections.methods import methods, references

LIBRARIES = (
    "snakemake",
    "numpy",
    "pandas",
    "scipy",
    "numba",
    "scikit-learn",
    "matplotlib",
    "pgmpy",
    "GEOparse",
)


def provenance_section(run: Run) -> Iterator[Block]:
    yield Heading("Methods")
    yield Paragraph(text := methods(run))
    yield Heading("References")
    yield Bullets(references(text))
    yield Heading("Inputs, versions and settings")
    sources = {name: cohort.checksums for name, cohort in run.cohorts.items()} | {"": run.checksums}
    rows = [
        (name, without_secrets(file), digest) for name in sources for file, digest in sources[name].items()
    ]
    note = "Addresses are shown without any user, password or query."
    yield Table("Input files", pd.DataFrame(rows, columns=["cohort", "file", "sha256"]), note)

    versions = [("eigenvote", __version__), ("Python", platform.python_version())]
    # A job's conda environment need not hold Snakemake.
    versions += [(name, each.version) for name in LIBRARIES for each in list(distributions(name=name))[:1]]
    yield Table("Versions", pd.DataFrame(versions, columns=["program", "version"]), folded=True)

    # Through JSON, so that settings that share one object are not written as YAML anchors.
    text = yaml.safe_dump(
        json.loads(json.dumps(run.study.written_out, default=str)), sort_keys=False, allow_unicode=True
    )
    yield Fold(
        "Settings", [Code(without_secrets(text))], f"with every default; the seed was {run.study.seed}"
    )
