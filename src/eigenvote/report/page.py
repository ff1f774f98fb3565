"""Put the page together, and write it with its figures' files."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from eigenvote import __version__
from eigenvote.io.writing import replacing
from eigenvote.report.blocks import Block, Figure, Fold
from eigenvote.report.drawing import Drawings
from eigenvote.report.run import Run
from eigenvote.report.sections.across_cohorts import across_cohorts_section
from eigenvote.report.sections.clinical import clinical_section
from eigenvote.report.sections.data import data_section
from eigenvote.report.sections.first_screen import first_screen
from eigenvote.report.sections.module_pages import module_anchors, module_pages
from eigenvote.report.sections.modules import modules_section
from eigenvote.report.sections.provenance import provenance_section
from eigenvote.report.templating import TEMPLATES


def write_report(run: Run, page: str | Path, figures: str | Path, *, threads: int = 1) -> None:
    """Write the page, which needs no other file, and each figure's SVG and table into `figures`."""
    parts = {
        "Across cohorts": across_cohorts_section,
        "Clinic": clinical_section,
        "Data": data_section,
        "Modules": modules_section,
        **run.outcome.sections,
        "Module pages": module_pages,
        "Provenance": provenance_section,
    }
    sections: dict[str, list[Block]] = {}
    wanted: list[Figure] = []
    folder, assets = Path(figures), Path(__file__).with_name("templates")
    folder.mkdir(parents=True, exist_ok=True)
    with Drawings(threads) as drawings:
        for title, section in parts.items():
            for block in section(run):
                sections.setdefault(title, []).append(block)
                for figure in _figures([block]):
                    drawings.begin(figure)
                    wanted.append(figure)
        # From the last, to meet the workers halfway.
        for figure in reversed(wanted):
            (folder / f"{figure.name}.tsv").write_text(figure.table.text)
            (folder / f"{figure.name}.svg").write_text(drawings.svg(figure))
        script = (assets / "page.js").read_text()
        html = TEMPLATES.get_template("page.html").render(
            run=run,
            screen=first_screen(run),
            sections=sections,
            drawing=drawings.svg,
            anchors=module_anchors(run),
            version=__version__,
            style=Markup((assets / "page.css").read_text()),
            script=Markup(script),
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    with replacing(page) as scratch:
        scratch.write_text(html)


def _figures(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Fold):
            yield from _figures(block.blocks)
        elif isinstance(block, Figure):
            yield block
