import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from eigenvote.cli.job_server import ADDRESS

HOST = """
import os, sys
from eigenvote.cli import job_server
job_server.start()
print(os.environ[job_server.ADDRESS], flush=True)
sys.stdin.read()
"""
SCRIPT = "import os, sys, time\nsnakemake = None\nimport eigenvote.cli.job\n"


@pytest.fixture(scope="module")
def host():
    """Stands for Snakemake. Its output is also that of the jobs."""
    command = [sys.executable, "-c", HOST]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.address = process.stdout.readline().strip()
        yield process
    assert not Path(process.address).exists()


@pytest.fixture
def start(host, tmp_path):
    def started(body, address=host.address):
        (script := tmp_path / "job.py").write_text(SCRIPT + body)
        return subprocess.Popen([sys.executable, script], env=os.environ | {ADDRESS: address, "MARK": "own"})

    return started


@pytest.mark.parametrize(
    ("ending", "status"), [("", 0), ("sys.exit(1)", 1), ("1 / 0", 1), ("os._exit(0)", 1)]
)
def test_a_job_runs_in_the_server_and_its_script_ends_as_it_does(host, start, ending, status):
    script = start(f"print(os.getpid(), os.environ['MARK'], flush=True)\n{ending}")
    pid, mark = host.stdout.readline().split()
    assert (script.wait(), mark) == (status, "own")
    assert int(pid) != script.pid


def test_a_job_and_its_workers_end_with_its_script(host, start):
    script = start(
        "from eigenvote.cli.work_files import map_splits\n"
        "def work(split, threads): os.write(1, b'%d\\n' % os.getpid()); time.sleep(600)\n"
        "map_splits(work, [1, 2], threads=2, title='')"
    )
    workers = [psutil.Process(int(host.stdout.readline())) for _ in range(2)]
    script.send_signal(signal.SIGKILL)
    script.wait()
    assert not psutil.wait_procs(workers, timeout=60)[1]


def test_without_a_server_the_script_runs_itself(start, tmp_path):
    assert start("sys.exit(7)", address=str(tmp_path / "gone")).wait() == 7
