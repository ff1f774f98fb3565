"""Keep results/NAME/ honest: no user's file lost, no stale file left, and a sign while a run is unfinished.

The Snakefile runs this file by its path, so it imports nothing of eigenvote.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

UNFINISHED = "UNFINISHED.txt"
FINISHED = "work/finished"
LEDGER = ".written"  # all that eigenvote has written; it deletes nothing else
LISTING = ".listing"  # of a folder whose files are not known beforehand
PRIVATE = ("work", "logs")
NOTICE = """This run is under way, or it was stopped, failed or asked for some files only.
The files here may not belong together. Run the study again to finish it; this file then goes away.
"""


def folder_problems(folder: Path, outputs: Iterable[str], inputs: Iterable[str]) -> Iterator[str]:
    """Why a run must not start. Snakemake deletes a job's outputs before the job could object."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield f"{nearest} is not a folder that can be written to. Run the study from another folder."
    written = {path.resolve() for path in [*map(Path, outputs), folder / UNFINISHED]}
    filled = [path.parent for path in written if path.name == LISTING]
    filled += [(folder / name).resolve() for name in PRIVATE]
    for name in inputs:
        path = Path(name).expanduser().resolve()
        if path in written or folder.resolve() == path or any(map(path.is_relative_to, filled)):
            yield f"{name} is an input, and lies where the run writes. Move it, or change the study's `name`."


def begin(folder: Path, outputs: Iterable[str]) -> None:
    """Call before a job writes anything."""
    (folder / UNFINISHED).write_text(NOTICE)
    (folder / FINISHED).unlink(missing_ok=True)
    _enter(folder, outputs)


def publish(source: Path, listing: Path) -> None:
    """Copy a job's files into the folder of `listing`, beside whatever the user keeps there."""
    targets = {file: listing.with_name(file.name) for file in sorted(source.iterdir())}
    _enter(listing.parents[1], targets.values())
    for file, target in targets.items():
        shutil.copyfile(file, target)
    listing.write_text("".join(f"{file.name}\n" for file in targets), "utf-8")


def finish(folder: Path, outputs: Iterable[str], inputs: Iterable[str]) -> None:
    """Delete what only earlier settings asked for, unless it has become an input."""
    current = set(map(Path, outputs))
    for listing in [path for path in current if path.name == LISTING]:
        current.update(map(listing.with_name, listing.read_text("utf-8").splitlines()))
    spared = {Path(name).expanduser().resolve() for name in inputs}
    written = {folder / line for line in (folder / LEDGER).read_text("utf-8").splitlines()}
    for path in written - current:
        if path.resolve() in spared or not path.resolve().is_relative_to(folder.resolve()):
            continue
        if not path.is_dir():
            path.unlink(missing_ok=True)
        elif path.parent == folder / "work":
            shutil.rmtree(path)
    (folder / LEDGER).write_text(_lines(folder, sorted(written & current)), "utf-8")
    (folder / FINISHED).touch()
    (folder / UNFINISHED).unlink()


def _enter(folder: Path, paths: Iterable[str | Path]) -> None:
    with (folder / LEDGER).open("a", encoding="utf-8") as ledger:
        ledger.write(_lines(folder, paths))


def _lines(folder: Path, paths: Iterable[str | Path]) -> str:
    return "".join(f"{Path(path).relative_to(folder)}\n" for path in paths)
