"""Name the samples' pages, and write them."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from eigenvote import __version__
from eigenvote.errors import InputError
from eigenvote.io.writing import check_targets, replacing
from eigenvote.report.patient.content import Pages
from eigenvote.report.templating import TEMPLATES

LONGEST_NAME = 100
DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows
MARK = b'<meta name="generator" content="eigenvote sample page">'


def file_names(samples: Sequence[str]) -> list[str]:
    """An id that is a safe name on every system stays as it is. Any other ends in a digest of itself."""
    uses = Counter(sample.lower() for sample in samples)
    names = []
    for sample in samples:
        name = re.sub(r"^[.-]+|[^A-Za-z0-9._-]+", "_", sample)[:LONGEST_NAME]
        name = f"_{name}" if DEVICES.match(name) else name
        if name != sample or not name or uses[sample.lower()] > 1:
            name += f"_{sha256(sample.encode(errors='replace')).hexdigest()[:8]}"
        names.append(f"{name}.html")
    return names


def write_pages(pages: Pages, folder: Path, *, others: Sequence[Path | None]) -> None:
    """Replace earlier pages of these samples, but no other file. `others` are the command's own files."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --pages a folder.")
    if any(path and path.is_dir() and folder.resolve().is_relative_to(path.resolve()) for path in others):
        raise InputError(f"{folder} lies in a folder of inputs. Give --pages one outside it.")
    folder.mkdir(parents=True, exist_ok=True)
    targets = [folder / name for name in file_names(pages.samples)]
    check_targets(targets, inputs=others)
    for target in targets:
        if target.exists() and not (target.is_file() and MARK in target.read_bytes()):
            raise InputError(f"{target} is no sample's page, and would be lost. Give --pages another folder.")
    template = TEMPLATES.get_template("patient.html")
    for row, target in enumerate(targets):
        with replacing(target) as scratch:
            scratch.write_text(template.render(page=pages.page(row), version=__version__))
