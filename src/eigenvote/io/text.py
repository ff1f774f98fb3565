"""Open a file, compressed or not, and turn the ways that can fail into messages."""

import hashlib
import io
import re
from collections.abc import Buffer, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
lazy import bz2
lazy import lzma
lazy from compression import zstd

lazy from isal import igzip, isal_zlib

from eigenvote.errors import InputError
from eigenvote.io.faults import cut_off

ENCODING = "utf-8-sig"
GZIP = b"\x1f\x8b"
OPENING_BYTES = 4096
# Tables of numbers unpack 2 to 10 times, and the emptiest count tables about 100 times.
MOST_EXPANSION = 200
ALWAYS_UNPACKED = 32_000_000  # bytes
WEB_PAGE = re.compile(
    r"\s*<(!|\?xml|(html|head|body|title|meta|script|style|h\d|p|div|span|center|pre|b|br|a|table|error)\b)",
    re.IGNORECASE,
)


def refuse_expansion(packed: int, unpacked: int, name: str | Path) -> None:
    if unpacked > ALWAYS_UNPACKED + MOST_EXPANSION * packed:
        raise InputError(
            f"{name} unpacks to more than {MOST_EXPANSION} times its size, which is the limit. "
            "If it really is a table, unpack it first."
        )


class _Unpacking(io.RawIOBase):
    def __init__(self, content: Any, file: IO[bytes], name: str | Path) -> None:
        self._content, self._file, self._name, self._unpacked = content, file, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        try:
            count = self._content.readinto1(buffer)
        except EOFError, OSError, isal_zlib.error, lzma.LZMAError, zstd.ZstdError:  # type: ignore[misc]
            raise cut_off(self._name) from None
        self._unpacked += count
        refuse_expansion(self._file.tell(), self._unpacked, self._name)
        return count


def _decompressor(start: bytes) -> Any:
    if start.startswith(GZIP):
        return igzip
    if re.match(rb"BZh\d1AY&SY", start):
        return bz2
    if start.startswith(b"\xfd7zXZ\0"):
        return lzma
    return zstd if start.startswith(b"\x28\xb5\x2f\xfd") else None


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """The content of a plain, gzip, bzip2, xz or Zstandard file."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    with file:
        if module := _decompressor(file.peek(10)):
            with module.open(file) as content:
                yield io.BufferedReader(_Unpacking(content, file, path))
        else:
            yield file


@contextmanager
def open_seekable(path: str | Path) -> Iterator[IO[bytes]]:
    """For formats that are read out of order. A compressed file is unpacked in memory."""
    with open_bytes(path) as stream:
        yield stream if stream.seekable() else io.BytesIO(stream.read())


@contextmanager
def open_text(path: str | Path) -> Iterator[IO[str]]:
    """Lines end in a newline whatever the file has. Stray bytes, common in GEO's metadata, are replaced."""
    with open_bytes(path) as stream, io.TextIOWrapper(stream, ENCODING, errors="replace") as text:
        yield text


def first_bytes(path: str | Path) -> bytes:
    """The start of a file's content, which tells its format."""
    with open_bytes(path) as stream:
        return stream.read(OPENING_BYTES)


def opening(path: str | Path) -> str:
    """The start of a file's content, as text."""
    with open_text(path) as stream:
        return stream.read(OPENING_BYTES)


def refuse_undecoded(texts: Iterable[str], name: str | Path) -> None:
    """For names that must be told apart: two with their stray bytes replaced can become one."""
    if garbled := next((text for text in texts if "\ufffd" in text), None):
        raise InputError(f"{name} is not UTF-8 text: '{garbled}' is garbled. Save it as UTF-8, or as xlsx.")


def checksum(path: Path) -> str:
    """SHA-256 of a file, or of the sums of a folder's files."""
    if path.is_dir():
        sums = (f"{file.relative_to(path)} {checksum(file)}" for file in sorted(path.iterdir()))
        return hashlib.sha256("\n".join(sums).encode()).hexdigest()
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def is_web_page(start: str) -> bool:
    return bool(WEB_PAGE.match(start))
