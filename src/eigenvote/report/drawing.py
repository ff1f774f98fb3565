"""Draw the page's figures, on other cores if there are any."""

import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Self

from eigenvote.report.blocks import Figure
from eigenvote.report.figures.sheet import Sheet, drawing_style


class Drawings:
    """Workers draw while the caller puts the page together, and it then draws what they have not begun."""

    def __init__(self, threads: int) -> None:
        # Only Linux forks safely, and a fresh process would spend more on imports than it saves.
        forks = threads > 1 and sys.platform == "linux"
        self._pool = ProcessPoolExecutor(threads - 1, get_context("fork")) if forks else None
        self._begun: dict[str, Future[str]] = {}
        self._drawn: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def begin(self, figure: Figure) -> None:
        if self._pool:
            # Python warns of BLAS's idle threads, which drawing does not wait for.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self._begun[figure.name] = self._pool.submit(_svg, figure.draw)

    def svg(self, figure: Figure) -> str:
        if figure.name not in self._drawn:
            begun = self._begun.get(figure.name)
            self._drawn[figure.name] = begun.result() if begun and not begun.cancel() else _svg(figure.draw)
        return self._drawn[figure.name]


def _svg(draw: Callable[[], Sheet | str]) -> str:
    with drawing_style():
        drawn = draw()
        return drawn if isinstance(drawn, str) else drawn.svg()
