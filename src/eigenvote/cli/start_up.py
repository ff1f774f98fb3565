"""Make a job start quickly: a small study spends more time importing than computing."""

import gc
import os
import sys

# Their modules import much that one job never reaches. An SVM alone would load all of scipy.stats.
LAZY_IMPORTERS = ("eigenvote", "scipy", "sklearn")
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def prepare_process() -> None:
    """For a process that runs one job, before it imports the science."""
    sys.set_lazy_imports_filter(lambda importer, *_: str(importer).partition(".")[0] in LAZY_IMPORTERS)
    sys.set_lazy_imports("all")
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    # For a BLAS that loads after the job has set its limit of one thread.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))
