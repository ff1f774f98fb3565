"""What the jobs of one run hand to each other, and how a job runs every split.

These files never leave results/NAME/work, and are redone when the library changes, so pickle serves.
"""

import mmap
import multiprocessing
import pickle
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from pathlib import Path
from typing import Any

from eigenvote.io.writing import replacing
from eigenvote.model.fitting import assemble
from eigenvote.model.model import Model
from eigenvote.model.splits import WHOLE, Split
from eigenvote.parallel import with_progress
from eigenvote.settings.study import Study

ALIGNMENT = 64  # bytes, as vector instructions like their arrays

_task: Callable[[int], Any]


def save(content: Any, path: str | Path) -> None:
    """Arrays follow the pickle as raw bytes, so that `load` need not read those that a job never uses."""
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(content, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append)
    with replacing(path) as scratch, scratch.open("wb") as file:
        pickle.dump((rest, [array.raw().nbytes for array in arrays]), file)
        for array in arrays:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(array.raw())


def load(path: str | Path) -> Any:
    with Path(path).open("rb") as file:
        rest, sizes = pickle.load(file)
        end, mapped = (
            file.tell(),
            memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY, trackfd=False)),
        )
    arrays = []
    for size in sizes:
        start = end + -end % ALIGNMENT
        arrays.append(mapped[start : (end := start + size)])
    return pickle.loads(rest, buffers=arrays)


def load_split(folder: str, name: str = WHOLE) -> Any:
    return load(Path(folder, f"{name}.pickle"))


def load_model(inputs: Any, study: Study, name: str = WHOLE) -> Model:
    """A split's model with every classifier. Only the whole one meets other gene ids."""
    classifiers = dict(pair for folder in inputs.classifiers for pair in load_split(folder, name).items())
    model = assemble(load_split(inputs.features, name), classifiers, study)
    return replace(model, dictionary=load(inputs.dictionary)) if name == WHOLE else model


def save_splits(
    work: Callable[[Split, int], Any], splits: Sequence[Split], folder: str, *, threads: int, title: str
) -> None:
    """Save each split's result in `folder`."""
    Path(folder).mkdir(exist_ok=True)
    map_splits(
        lambda split, own: save(work(split, own), Path(folder, f"{split.name}.pickle")),
        splits,
        threads=threads,
        title=title,
    )


def map_splits(
    work: Callable[[Split, int], Any], splits: Sequence[Split], *, threads: int, title: str
) -> list:
    """Call `work` with each split and its share of the threads.

    Splits side by side beat each in turn on every core. Forked workers need not import anything again.
    """
    global _task
    workers = min(threads, len(splits))
    _task = lambda number: work(splits[number], threads // workers)  # noqa: E731
    if workers == 1:
        return with_progress(map(_task, range(len(splits))), len(splits), title)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"))
    try:
        return with_progress(pool.map(_run_task, range(len(splits))), len(splits), title)
    except BrokenProcessPool:
        # The system kills a worker that takes too much memory.
        raise MemoryError from None
    finally:
        pool.shutdown(cancel_futures=True)


def _run_task(number: int) -> Any:
    return _task(number)
