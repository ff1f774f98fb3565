"""Run fixed pieces of work on threads, so that results do not depend on how many there are."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import RLock

from threadpoolctl import threadpool_limits
lazy from tqdm import tqdm

QUIET_SECONDS = 3


def thread_count(threads: int | None) -> int:
    """The threads asked for, or else the cores that this process may use."""
    return os.process_cpu_count() or 1 if threads is None else threads


def map_pieces[Piece, Result](
    work: Callable[[Piece], Result], pieces: Sequence[Piece], *, threads: int | None, title: str
) -> list[Result]:
    """Apply `work`, which should release the GIL, to each piece, with progress if that takes long.

    BLAS keeps to one thread meanwhile, because its own threading changes the last bits.
    """
    with threadpool_limits(1, user_api="blas"), ThreadPoolExecutor(thread_count(threads)) as pool:
        return with_progress(pool.map(work, pieces), len(pieces), title)


def with_progress[Result](results: Iterable[Result], count: int, title: str) -> list[Result]:
    """Collect the results, showing the share done and the time left if that takes long."""
    return list(_bar()(results, desc=title, total=count, delay=QUIET_SECONDS, mininterval=1))


@cache
def _bar() -> type[tqdm]:
    """tqdm's own lock starts a process, and its monitor a thread, which a job that forks can do without."""
    return type("Bar", (tqdm,), {"_lock": RLock(), "monitor_interval": 0})
