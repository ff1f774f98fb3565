"""Open a file as text, gzipped or not, and turn the ways that can fail into messages."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from eigenvote.errors import InputError

ENCODING = "utf-8-sig"
GZIP = b"\x1f\x8b"


def first_bytes(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            return stream.read(8)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


@contextmanager
def open_text(path: str | Path) -> Iterator[IO[str]]:
    """Lines end in a newline whatever the file has. Stray bytes, common in GEO's metadata, are replaced."""
    opener = gzip.open if first_bytes(path).startswith(GZIP) else open
    try:
        with opener(path, "rt", encoding=ENCODING, errors="replace") as stream:
            yield stream
    except EOFError, gzip.BadGzipFile, zlib.error:
        raise cut_off(path) from None


def refuse_undecoded(texts: Iterable[str], name: str | Path) -> None:
    """For names that must be told apart: two with their stray bytes replaced can become one."""
    if garbled := next((text for text in texts if "\ufffd" in text), None):
        raise InputError(f"{name} is not UTF-8 text: '{garbled}' is garbled. Save it as UTF-8, or as xlsx.")


def opening(path: str | Path) -> str:
    """The start of a file, which tells its format."""
    with open_text(path) as stream:
        return stream.read(4096)


def checksum(path: Path) -> str:
    """SHA-256 of a file, or of the sums of a folder's files."""
    if path.is_dir():
        sums = (f"{file.relative_to(path)} {checksum(file)}" for file in sorted(path.iterdir()))
        return hashlib.sha256("\n".join(sums).encode()).hexdigest()
    first_bytes(path)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_web_page(start: str) -> bool:
    return start.lstrip().lower().startswith(("<!doctype", "<html", "<head", "<body", "<?xml", "<!--"))


def cut_off(name: str | Path) -> InputError:
    return InputError(f"{name} is cut off or damaged. Download or copy it again.")
