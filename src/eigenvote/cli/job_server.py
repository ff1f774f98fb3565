"""Run a study's local jobs as forks of one process that has already imported the libraries.

A small study would otherwise spend half its time importing. Snakemake still starts each script, which hands
itself over and waits. On a cluster or under conda there is no server, and the script just runs.

The Snakefile runs this file by path, so it imports only the standard library.
"""

import atexit
import fcntl
import os
import runpy
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import active_children
from multiprocessing.connection import Client, Connection, arbitrary_address, wait  # type: ignore[attr-defined]

ADDRESS = "EIGENVOTE_JOB_SERVER"


def start() -> None:
    """Serve this process's jobs until it ends. The socket lies in a folder that only the user can enter."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := arbitrary_address("AF_UNIX"))
        listener.listen()
        command = [sys.executable, "-P", "-m", "eigenvote.cli.start_up", str(listener.fileno())]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
        atexit.register(server.communicate)
        os.environ[ADDRESS] = address


def hand_over() -> None:
    """Have the server run this script, and exit as that does. Without a server, return."""
    try:
        server = Client(os.environ.pop(ADDRESS))
        server.recv()
    except (KeyError, OSError, EOFError):
        return
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        server.send((sys.argv[0], dict(os.environ)))
        os._exit(server.recv())
    except (OSError, EOFError):
        sys.exit("Error: The job was killed, perhaps because the memory ran out.")


def serve(listener: socket.socket, preloading: Iterator[object]) -> None:
    """Fork for each job, and between jobs take a step of `preloading`. End when the standard input does."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    timeout: int | None = 0
    while sys.stdin not in (ready := wait([listener, sys.stdin], timeout)):  # type: ignore[list-item]
        if ready:
            with Connection(listener.accept()[0].detach()) as script:
                if not os.fork():
                    listener.close()
                    try:
                        script.send(_run(script))
                    finally:
                        os._exit(0)
        elif next(preloading, None) is None:
            timeout = None
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _run(script: Connection) -> int:
    """The job's exit status. Of the job and its waiting script, neither outlives the other."""
    script.send("ready")
    path, environment = script.recv()
    os.environ.update(environment)
    os.register_at_fork(after_in_child=script.close)
    signal.signal(signal.SIGINT, _stop)
    # The script sends nothing more, so the next event is its end, which this turns into a signal.
    signal.signal(signal.SIGIO, _stop)
    fcntl.fcntl(script, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(script, fcntl.F_SETFL, os.O_ASYNC)
    try:
        runpy.run_path(path, run_name="__main__")
    except SystemExit:  # `job` has said why
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


def _stop(*_: object) -> None:
    """End the job's workers, which would wait for ever, and let the job remove its scratch files."""
    for number in (signal.SIGINT, signal.SIGIO):
        signal.signal(number, signal.SIG_IGN)
    for worker in active_children():
        worker.kill()
    sys.exit(1)
