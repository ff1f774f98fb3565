"""Draw the page's figures, on several cores if there are any."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import get_context

from eigenvote.report.blocks import Figure
from eigenvote.report.figures.sheet import drawing_style

MOST_PROCESSES = 4

# Forked processes inherit these, so neither the figures' data nor matplotlib is loaded again.
_figures: list[Figure] = []


@contextmanager
def drawings(figures: Sequence[Figure], *, threads: int) -> Iterator[Callable[[Figure], str]]:
    """Yield a function from a figure to its SVG. Drawing goes on while the caller does other work."""
    numbers = {figure.name: number for number, figure in enumerate(figures)}
    _figures[:] = figures
    try:
        # Only Linux forks safely, and a fresh process would spend more on imports than it saves.
        if threads < 2 or sys.platform != "linux":
            drawn = cache(_svg)
            yield lambda figure: drawn(numbers[figure.name])
            return
        with ProcessPoolExecutor(min(threads, MOST_PROCESSES), get_context("fork")) as pool:
            # Python warns of BLAS's idle threads, which drawing does not wait for.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pending = [pool.submit(_svg, number) for number in range(len(figures))]
            yield lambda figure: pending[numbers[figure.name]].result()
    finally:
        _figures.clear()


def _svg(number: int) -> str:
    with drawing_style():
        drawn = _figures[number].draw()
        return drawn if isinstance(drawn, str) else drawn.svg()
