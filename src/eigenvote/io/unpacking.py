"""Unpack a tar or zip archive for as long as it is read."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from eigenvote.errors import InputError
from eigenvote.io.faults import cut_off, parsing
from eigenvote.io.tables import ZIP
from eigenvote.io.text import first_bytes, open_bytes, open_seekable, refuse_expansion

BLOCK = 1 << 20


def is_tar(start: bytes) -> bool:
    return start[257:262] == b"ustar"


@contextmanager
def unpacked(path: Path, wanted: Callable[[str], bool]) -> Iterator[Path]:
    """A temporary folder of the files whose names are wanted. Messages about them name the archive."""
    with TemporaryDirectory() as scratch:
        try:
            for name, content in _files(path):
                # Only plain names are kept, so nothing lands outside the folder.
                parts = [part for part in PurePosixPath(name).parts if part not in ("/", "..")]
                if parts and parts[0] != "__MACOSX" and not parts[-1].startswith(".") and wanted(parts[-1]):
                    (target := Path(scratch, *parts)).parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as file:
                        shutil.copyfileobj(content, file, BLOCK)
        except tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError:
            raise cut_off(path) from None
        folder = Path(scratch)
        while len(entries := list(folder.iterdir())) == 1 and entries[0].is_dir():
            folder = entries[0]
        try:
            yield folder
        except InputError as error:
            raise type(error)(str(error).replace(scratch, str(path))) from None


def _files(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if first_bytes(path).startswith(ZIP):
        with parsing(path, "archive"), open_seekable(path) as stream, zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                if not member.is_dir():
                    with archive.open(member) as content:
                        yield member.filename, content
        return
    with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|", bufsize=BLOCK) as tar:
        declared = 0
        for entry in tar:
            if entry.isfile() and (data := tar.extractfile(entry)):
                refuse_expansion(path.stat().st_size, declared := declared + entry.size, path)
                yield entry.name, data
        # tarfile takes a file that ends between two members for a whole one.
        if tar.fileobj.tell() <= tar.offset:
            raise cut_off(path)
        while stream.read(BLOCK):
            pass
