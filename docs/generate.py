"""Write api.md, the tables of formats.md and rules.svg from the code. The last needs Graphviz."""

import inspect
import re
import subprocess
import sys
from annotationlib import Format
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import eigenvote
from eigenvote import plots
from eigenvote.io.foreign import FOREIGN
from eigenvote.io.formats.catalogue import FILES, FOLDERS
from eigenvote.model.saved_model import SavedModel
from eigenvote.study.results import Results

DOCS = Path(__file__).resolve().parent
LISTS = ("Parameters", "Returns", "Attributes", "Raises", "Warns")


def reference() -> str:
    public = {f"eigenvote.{name}": getattr(eigenvote, name) for name in eigenvote.__all__ if name != "plots"}
    public |= {kind.__name__: kind for kind in (SavedModel, Results)}
    public |= {f"eigenvote.plots.{name}": getattr(plots, name) for name in plots.__all__}
    contents = ", ".join(
        f"[{name.removeprefix('eigenvote.')}](#{name.lower().replace('.', '')})" for name in public
    )
    head = ["# Python reference", "<!-- Written by docs/generate.py from the docstrings. -->", contents]
    return (
        "\n\n".join([*head, *(part for name, item in public.items() for part in _entry(name, item, "##"))])
        + "\n"
    )


def _entry(name: str, item: Any, level: str) -> Iterator[str]:
    yield f"{level} {name}"
    if item not in (SavedModel, Results, eigenvote.InputError):
        parameters = inspect.signature(item, annotation_format=Format.STRING).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
        yield f"`{name.rpartition('.')[2]}{inspect.Signature(bare)}`"
    summary, *sections = re.split(r"\n\n(\w[\w ]+)\n-{3,}\n", inspect.getdoc(item) or "")
    yield summary
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        yield f"**{title}**"
        yield (
            _as_list(text) if title in LISTS else re.sub(r"(?m)^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", text)
        )
    for method, function in inspect.getmembers(item, inspect.isfunction) if inspect.isclass(item) else ():
        if not method.startswith("_") and "\n---" in (function.__doc__ or "") and _is_ours(function):
            yield from _entry(f"{item.__name__}.{method}", function, "###")


def _is_ours(function: Any) -> bool:
    return function.__module__.startswith("eigenvote")


def _as_list(text: str) -> str:
    entries = (entry.partition("\n") for entry in re.split(r"\n(?=\S)", text))
    return "\n".join(f"- `{head}`: {' '.join(body.split())}".removesuffix(": ") for head, _, body in entries)


def rule_graph() -> str:
    """Of the built-in study, in the language of Graphviz."""
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(DOCS.parent / "Snakefile"),
        "--rulegraph",
    ]
    with TemporaryDirectory() as folder:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def formats() -> str:
    """formats.md, with the rows of its two tables of formats written anew."""
    tables = {
        "| Format | Known by | What is read |": [
            (each.name, each.signature, each.reading) for each in (*FOLDERS, *FILES)
        ],
        "| The file is | What to do |": list(FOREIGN.values()),
    }
    page = (DOCS / "formats.md").read_text()
    for header, rows in tables.items():
        before, after = page.split(header)
        lines = [header, "|---" * len(rows[0]) + "|", *(f"| {' | '.join(row)} |" for row in rows)]
        page = before + "\n".join(lines) + "\n\n" + after.partition("\n\n")[2]
    return page


if __name__ == "__main__":
    (DOCS / "formats.md").write_text(formats())
    (DOCS / "api.md").write_text(reference())
    # Without the arrows that others imply.
    reduced = subprocess.run(["tred"], input=rule_graph(), capture_output=True, text=True, check=True).stdout
    subprocess.run(["dot", "-Tsvg", "-o", DOCS / "rules.svg"], input=reduced, text=True, check=True)
