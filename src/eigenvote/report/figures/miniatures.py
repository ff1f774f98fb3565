"""Small drawings that come in great numbers, and so from templates: matplotlib takes 50 ms for each."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from eigenvote.report.figures.heatmaps import REACH
from eigenvote.report.figures.palette import GREY, colour, short
from eigenvote.report.figures.sheet import DIVERGING, widest
from eigenvote.report.templating import TEMPLATES

SHADES = 31
PALETTE = DIVERGING(np.append(np.linspace(0, 1, SHADES), np.nan), bytes=True)[:, :3]
MOST_SAMPLES = 400


def box_plots(groups: Sequence[tuple[str, str, int]], percentiles: np.ndarray) -> str:
    """A box for each cohort, class and class code, from groups x the 5th, 25th, 50th, 75th and 95th."""
    labels = [f"{short(cohort, 20)}: {short(name, 20)}" for cohort, name, _ in groups]
    left, width = round(widest(labels)) + 14, 240
    reach = int(np.ceil(np.nan_to_num(np.abs(percentiles)).max().clip(1)))
    places = (left + width * (percentiles + reach) / (2 * reach)).round(1)
    return TEMPLATES.get_template("boxes.svg").render(
        boxes=[
            (label, colour(code) if code >= 0 else GREY, None if np.isnan(row).any() else row.tolist())
            for label, (_, _, code), row in zip(labels, groups, places, strict=True)
        ],
        left=left,
        width=width,
        reach=reach,
    )


def gene_heatmap(
    values: np.ndarray, genes: Sequence[str], classes: np.ndarray, class_names: Sequence[str]
) -> str:
    """From samples x standardised genes, the samples in order of class. Of many, an even choice is drawn."""
    drawn = np.linspace(0, len(values) - 1, min(len(values), MOST_SAMPLES)).round().astype(int)
    levels = np.rint((values[drawn].T.clip(-REACH, REACH) / REACH + 1) * (SHADES - 1) / 2)
    image = Image.fromarray(np.nan_to_num(levels, nan=SHADES).astype(np.uint8))
    image.putpalette(PALETTE.tobytes())
    png = BytesIO()
    image.save(png, "PNG")
    width, labels = 260, list(map(short, class_names))
    edges = (
        width * np.append(0, np.bincount(classes[drawn], minlength=len(labels)).cumsum()) / len(drawn)
    ).round(1)
    return TEMPLATES.get_template("genes.svg").render(
        png=png.getvalue(),
        genes=[short(gene, 16) for gene in genes],
        classes=[(label, colour(code), *edges[code : code + 2]) for code, label in enumerate(labels)],
        left=8 + 7 * max(len(short(gene, 16)) for gene in genes),
        width=width,
        room=round(widest(labels)) + 30,
    )
