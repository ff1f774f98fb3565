"""A matplotlib figure laid out by hand, in points from its top left corner.

Room for labels is measured beforehand. That keeps them apart, and costs far less than a layout engine.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from io import StringIO
from typing import Any, cast

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from eigenvote.report.figures.palette import INK, colour

MARKS, DASHES = "o^sDv", ("-", "--", "-.", ":")
DIVERGING = colormaps["RdBu_r"].with_extremes(bad="#cccccc")

Legend = dict[str, dict[str, Any]]  # each entry's label and line style

FONT_SIZE, LINE = 9, 13
WIDTH = 780
STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "eigenvote",
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
}


@contextmanager
def drawing_style() -> Iterator[None]:
    with rc_context(STYLE), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts draw what ours lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


GUIDE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 0.8}


def line_style(number: int) -> dict[str, Any]:
    return {"color": colour(number), "linestyle": DASHES[number % len(DASHES)]}


def mark_style(number: int) -> dict[str, Any]:
    return {
        "color": colour(number),
        "marker": MARKS[number % len(MARKS)],
        "linestyle": "",
        "markeredgewidth": 0,
    }


def text_width(text: str) -> float:
    """In the widest of the fonts that may draw it."""
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    font = get_font(findfont("DejaVu Sans"))
    font.set_size(FONT_SIZE, 72)
    return (
        font.load_char(ord(letter)).linearHoriAdvance / 65536
        if font.get_char_index(ord(letter))
        else FONT_SIZE
    )


def widest(labels: Sequence[str]) -> float:
    return max(map(text_width, labels), default=0)


class Sheet:
    """A figure of its own, or else the inside of `ax`, shrunk to fit."""

    def __init__(self, width: float, height: float, ax: Axes | None = None) -> None:
        self.width, self.height, self.font_size = width, height, float(FONT_SIZE)
        self.parent: Any = ax
        if ax is None:
            self.parent = self.figure = Figure((width / 72, height / 72), dpi=72)
            self.figure.set_layout_engine("none")
            self.points: Transform = (
                Affine2D().scale(1 / 72, -1 / 72).translate(0, height / 72) + self.figure.dpi_scale_trans
            )
            return
        self.figure = cast(Figure, ax.get_figure(root=True))
        room = np.array(ax.get_window_extent().size) * 72 / self.figure.dpi
        self.font_size *= min(room[0] / width, room[1] / height, 1.3)
        ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
        ax.set_axis_off()
        self.points = ax.transData

    def panel(
        self, left: float, top: float, width: float, height: float, *, x: str = "", y: str = ""
    ) -> Axes:
        """Axes with their titles. They need 50 points on their left and 36 below."""
        axes = self.figure.add_axes(self._box(left, top, width, height), xlabel=x, ylabel=y)
        axes.set_title("", y=1)  # spares the search for a place above the ticks
        axes.locator_params(nbins=5)
        inches = self.figure.dpi_scale_trans
        axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + ScaledTranslation(0, -22 / 72, inches))
        axes.yaxis.set_label_coords(0, 0.5, axes.transAxes + ScaledTranslation(-36 / 72, 0, inches))
        return axes

    def text(self, x: float, y: float, text: str, *, va: str = "center", **style: Any) -> None:
        self.parent.text(x, y, text, transform=self.points, va=va, size=self.font_size, **style)

    def line(self, x: Any, y: Any, **style: Any) -> None:
        self.add(Line2D(x, y, **style))

    def add(self, artist: Any) -> None:
        artist.set_transform(self.points)
        artist.set_clip_on(False)
        self.parent.add_artist(artist)

    def image(self, box: tuple[float, float, float, float], pixels: np.ndarray) -> None:
        """Rows x columns x RGBA bytes, stretched over left, top, width and height without smoothing."""
        left, top, width, height = box
        extent = (left, left + width, top + height, top)
        self._canvas.imshow(pixels, extent=extent, aspect=self._canvas.get_aspect(), interpolation="none")

    @cached_property
    def _canvas(self) -> Axes:
        """Bare axes over the whole sheet: only axes can hand an image to the SVG pixel for pixel."""
        if isinstance(self.parent, Axes):
            return self.parent
        axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0), zorder=-1)
        axes.set_title("", y=1)
        axes.set_axis_off()
        return axes

    def legend(self, left: float, top: float, entries: Legend) -> None:
        """A line for each entry. It needs `legend_width` points."""
        for row, (label, style) in enumerate(entries.items()):
            y = top + LINE * (row + 0.5)
            self.line([left, left + 10, left + 20], [y] * 3, **(style | {"markevery": [1], "markersize": 6}))
            self.text(left + 25, y, label)

    def scale(self, left: float, top: float, title: str, ends: Sequence[str], shades: Colormap) -> None:
        """A colour scale, 90 points wide and 36 high."""
        self.text(left, top + 5, title)
        self.image((left, top + 13, 90, 9), shades(np.linspace(0, 1, 64)[None], bytes=True))
        self.text(left, top + 31, ends[0])
        self.text(left + 90, top + 31, ends[1], ha="right")

    def svg(self) -> str:
        text = StringIO()
        FigureCanvasSVG(self.figure).print_svg(
            text, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
        # Without indents, and with places to a hundredth of a point, the file is a third smaller.
        compact = re.sub(r" ?\n *", "\n", text.getvalue())
        return re.sub(r"<(?:path d|use) ?[^>]*", lambda tag: re.sub(r"(\.\d\d)\d+", r"\1", tag[0]), compact)

    def _box(self, left: float, top: float, width: float, height: float) -> tuple[float, float, float, float]:
        return left / self.width, 1 - (top + height) / self.height, width / self.width, height / self.height


def legend_width(labels: Sequence[str]) -> float:
    return widest(labels) + 35
