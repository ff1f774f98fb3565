"""What every workflow script runs inside."""

import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

lazy from threadpoolctl import threadpool_limits

from eigenvote.cli.job_server import hand_over
from eigenvote.cli.start_up import prepare_process
lazy from eigenvote.errors import InputError, system_message
lazy from eigenvote.settings.study import Study
lazy from eigenvote.study import results_folder

log = logging.getLogger("eigenvote")

# A script imports this file before the rest of the library.
if hasattr(sys.modules["__main__"], "snakemake"):
    hand_over()
    prepare_process()


@contextmanager
def job(snakemake: Any) -> Iterator[Study]:
    """Yield the settings that the rule declares. Log to its file; bad input gives no traceback."""
    log_file = Path(snakemake.log[0])
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logging.raiseExceptions = False  # on a full disk the log fails too
    logging.basicConfig(format="%(message)s", handlers=[terminal])
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    try:
        logging.root.addHandler(logging.FileHandler(log_file, "w", "utf-8"))
        if log_file.parent.name == "logs":
            results_folder.begin(log_file.parents[1], [*snakemake.output, *snakemake.log])
        # Threaded BLAS changes the last bits, and results must not depend on --cores.
        with threadpool_limits(1, user_api="blas"):
            yield Study.of(snakemake.params.get("study", {}) | snakemake.params.get("untracked", {}))
    except (InputError, OSError, MemoryError) as error:
        log.error("\nError: %s\n", system_message(error))
        sys.exit(1)
    except Exception:
        log.exception("This is a fault in eigenvote:")
        sys.exit(1)
    log.info("Done.")
    # Python's last garbage collection would take longer than many a job.
    gc.freeze()
