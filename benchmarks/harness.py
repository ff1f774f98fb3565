"""What the benchmarks share: a row of the table, and ways to time a call or a process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("BENCHMARK_DATA", ROOT.parent / "shared" / "data"))
SCRATCH = ROOT / "results" / "benchmarks"

# Where the peers are: R with WGCNA, limma, e1071 and GEOquery; R with bnlearn; Python with PyBNesian.
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
RSCRIPT_BNLEARN = os.environ.get("RSCRIPT_BNLEARN", RSCRIPT)
PEER_PYTHON = os.environ.get("PEER_PYTHON", sys.executable)


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    gigabytes: float | None = None
    peer_gigabytes: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Finished:
    seconds: float
    gigabytes: float
    """Peak resident memory of the largest process."""
    output: str
    cpu_seconds: float


def best_seconds(call: Callable[[], object], *, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(command: Sequence[str | Path], *, folder: Path | None = None) -> Finished:
    """Run a command under GNU time, whose small process keeps our own memory out of the peak."""
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "-f", "%M %U %S", *map(str, command)], cwd=folder, capture_output=True, text=True
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    kibibytes, user, system = map(float, done.stderr.split()[-3:])
    return Finished(seconds, kibibytes * 1024 / 1e9, done.stdout, user + system)
