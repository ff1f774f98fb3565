"""Print the table of docs/benchmarks.md: `python benchmarks/run.py [NAME ...]`, on an idle machine."""

import os
import sys
from importlib import import_module

from harness import Row

# These pin OpenBLAS to an older kernel. Without them both sides get the processor's own.
for pin in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(pin, None)

BENCHMARKS = (
    "workflow",
    "modules",
    "consensus",
    "networks",
    "reading",
    "reading:checking",
    "preservation",
    "report",
    "tnc",
    "selection",
    "outcomes",
    "compilation",
)


def cost(seconds: float | None, gigabytes: float | None) -> str:
    if seconds is None:
        return ""
    time = f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"
    return time + (f", {gigabytes:.2f} GB" if gigabytes else "")


def line(row: Row) -> str:
    ratio = f"{row.peer_seconds / row.seconds:.3g}x" if row.peer_seconds else ""
    ours, theirs = cost(row.seconds, row.gigabytes), cost(row.peer_seconds, row.peer_gigabytes)
    return f"| {row.work} | {ours} | {row.peer} | {theirs} | {ratio} | {row.note} |"


if __name__ == "__main__":
    print("| Work | eigenvote | Peer | Peer's cost | Speed-up | Note |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or BENCHMARKS:
        module, _, function = name.partition(":")
        for row in getattr(import_module(module), function or "measure")():
            print(line(row), flush=True)
