"""Make a job start quickly: a small study spends more time importing than computing.

Run as a program, this is the job server.
"""

import gc
import os
import pkgutil
import socket
import sys
from collections.abc import Iterator

from eigenvote.cli.job_server import serve

# Their modules import much that one job never reaches. An SVM alone would load all of scipy.stats.
LAZY_IMPORTERS = ("eigenvote", "scipy", "sklearn")
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")

# What most studies use, in the order in which they come to need it.
FIRST = ["eigenvote.cli.job", "eigenvote.cli.work_files", "snakemake.io", "threadpoolctl", "pandas"]
LATER = """
    eigenvote.settings.* eigenvote.io.* eigenvote.cohorts.* eigenvote.study.* scipy.special eigenvote.genes.*
    eigenvote.platforms.* eigenvote.modules.detection scipy.spatial.distance scipy.cluster.hierarchy tqdm
    eigenvote.classifiers.* eigenvote.model.* sklearn.svm:SVC sklearn.tree:DecisionTreeClassifier scipy.sparse
    eigenvote.evaluation.* networkx matplotlib.figure matplotlib.backends.backend_svg jinja2
    eigenvote.report.* eigenvote.report.sections.* eigenvote.report.figures.*
""".split()  # noqa: SIM905


def prepare_process() -> None:
    """For a process that runs jobs, before it imports the science."""
    sys.set_lazy_imports_filter(lambda importer, *_: str(importer).partition(".")[0] in LAZY_IMPORTERS)
    sys.set_lazy_imports("all")
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    # For a BLAS that loads after the job has set its limit of one thread.
    os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))


def preload(names: list[str]) -> Iterator[object]:
    """Import one at a time. `.*` stands for every file of a folder."""
    for name in names:
        yield (loaded := pkgutil.resolve_name(name.removesuffix(".*")))
        if name.endswith(".*"):
            for file in pkgutil.iter_modules(loaded.__path__):
                yield pkgutil.resolve_name(name.replace("*", file.name))
        gc.freeze()  # so that no fork copies these objects to collect them


if __name__ == "__main__":
    prepare_process()
    list(preload(FIRST))
    serve(socket.socket(fileno=int(sys.argv[1])), preload(LATER))
    os._exit(0)
