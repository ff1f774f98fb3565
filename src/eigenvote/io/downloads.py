"""A shared cache of downloads, which holds only files that arrived whole."""

import gzip
import hashlib
import re
import sys
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock
from tqdm import tqdm

from eigenvote.errors import InputError
from eigenvote.io.text import GZIP, checksum, is_web_page, open_bytes, open_text, opening, refuse_expansion
from eigenvote.io.writing import replacing
from eigenvote.parallel import QUIET_SECONDS

Settings = dict[str, Any]

BLOCK = 1 << 16
LOOPBACK = ("localhost", "127.0.0.1", "::1")
LONGEST_WAIT = 60
JSON_START = re.compile(r'[\s\[]*\{\s*["}]')
# GEO answers thus, with status 200, for an accession that does not exist.
NO_ACCESSION = "Could not find a public or private accession"
BRIEF = {"retries": 0, "timeout": 5}  # for asking again after a file that is at hand
DAMAGED = "the file is cut off or damaged"
BY_HAND = "To supply it by hand, save the file from a browser and put its path in the study instead."


class NotFoundError(InputError):
    """The server says that there is no such file."""


def download(addresses: Sequence[str], settings: Settings) -> tuple[str, Path]:
    """The first of the addresses that exists, and its file. A cached one needs no network.

    A cached file that was second choice, or whose end nothing vouched for, serves only once a brief attempt
    at a better one has failed. Nothing serves that was cached before the settings' `not_before`.
    """
    cached = [address for address in addresses if _is_sound(_cache_path(address, settings), settings)]
    if cached:
        path = _cache_path(cached[0], settings)
        for address in addresses[: addresses.index(cached[0]) + _beside(path, ".unsure").exists()]:
            with suppress(InputError):
                return address, _download_once(address, settings | BRIEF, again=address == cached[0])
        return cached[0], path
    absent: list[str] = []
    # A 404 can pass, so the first choice gets a second chance before another is taken.
    for address in [*addresses[:-1][:1], *addresses]:
        try:
            return address, _download_once(address, settings)
        except NotFoundError:
            absent.append(address)
        except InputError as error:
            before = f"There is no file at {absent[0]} (404): check the accession. " if absent else ""
            raise InputError(f"{before}{error}") from None
    raise NotFoundError(f"There is no file at {' or '.join(addresses)} (404). Check the name. {BY_HAND}")


def distrust(path: Path) -> None:
    """The cached file stays, to be looked at, but no longer serves."""
    with suppress(OSError):
        _beside(path, ".sha256").unlink()


def read_listing(address: str, settings: Settings) -> str:
    """A folder's index page, or nothing if it cannot be had. It only serves to improve a message."""
    try:
        return requests.get(address, timeout=settings["timeout"]).text
    except requests.RequestException:
        return ""


def _cache_path(address: str, settings: Settings) -> Path:
    name = re.sub(r"[^\w.-]+", "_", re.split(r"/|file=", address.rstrip("/"))[-1])[-100:].lstrip(".")
    folder = hashlib.sha256(address.encode()).hexdigest()[:16]
    return Path(settings["cache"]).expanduser().absolute() / folder / (name or "download")


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _is_sound(path: Path, settings: Settings) -> bool:
    record = _beside(path, ".sha256")
    is_fresh = record.exists() and record.stat().st_mtime >= settings.get("not_before", 0)
    return is_fresh and path.exists() and record.read_text() == checksum(path)


def _download_once(address: str, settings: Settings, *, again: bool = False) -> Path:
    _require_sound_address(address, settings)
    target = _cache_path(address, settings)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Jobs that want the same file wait for the first of them.
        with FileLock(_beside(target, ".lock")):
            if again or not _is_sound(target, settings):
                part = _beside(target, ".part")
                if _whole_transfer(address, part, settings):
                    _beside(target, ".unsure").unlink(missing_ok=True)
                else:
                    _beside(target, ".unsure").touch()
                with replacing(_beside(target, ".sha256")) as record:
                    record.write_text(checksum(part))
                part.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot write to {target.parent}: {error.strerror}. Set `downloads.cache`."
        ) from None
    return target


def _require_sound_address(address: str, settings: Settings) -> None:
    try:
        parts = urlsplit(address)
        requests.Request("GET", address).prepare()
    except ValueError as error:
        raise InputError(f"{address} is not a valid address: {error}.") from None
    plain_is_fine = parts.hostname in LOOPBACK or settings["allow_http"]
    if not (parts.scheme == "https" or (parts.scheme == "http" and plain_is_fine)):
        raise InputError(
            f"{address} is not an https address. Use one, or set `downloads.allow_http` for http."
        )


def _whole_transfer(address: str, part: Path, settings: Settings) -> bool:
    """Whether something vouches for the file's end. If nothing does, two transfers must at least agree."""
    seen: set[str] = set()
    for _ in range(settings["retries"] + 2):
        if _persevere(address, part, settings):
            return True
        if (digest := checksum(part)) in seen:
            return False
        seen.add(digest)
        part.unlink()
    raise InputError(
        f"Could not download {address}: no two transfers agreed, so it may be cut off. {BY_HAND}"
    )


def _persevere(address: str, part: Path, settings: Settings) -> bool:
    """Whether the server stated the length, or the file has a checksum of its own."""
    attempts = settings["retries"] + 1
    for attempt in range(1, attempts + 1):
        wait = settings["retry_wait"] * 2 ** (attempt - 1)
        try:
            is_measured = _transfer(address, part, settings)
        except requests.HTTPError as error:
            answer = cast(requests.Response, error.response)
            status = answer.status_code
            if status in (404, 410):
                raise NotFoundError(address) from None
            cause = f"the server answered {status} {answer.reason}"
            if (asked := answer.headers.get("Retry-After", "")).isdigit():
                wait = max(wait, int(asked))
        except requests.Timeout, urllib3.exceptions.TimeoutError:
            cause = f"the server was silent for {settings['timeout']:g} s (`downloads.timeout`)"
        except urllib3.exceptions.HTTPError:
            cause = "the transfer was cut off"
        except EOFError, gzip.BadGzipFile, zlib.error:
            cause = DAMAGED
            part.unlink()
        except requests.RequestException as error:
            cause = f"no connection could be made ({type(error).__name__})"
        else:
            if not (cause := _defect(part)):
                with open_bytes(part) as content:
                    return is_measured or not content.seekable()
            with part.open("rb") as file:
                is_unknown = NO_ACCESSION.encode() in file.read(16 * BLOCK)
            part.unlink()
            if is_unknown:
                raise NotFoundError(address)
        if attempt < attempts:
            sys.stderr.write(f"{address}: {cause}. Trying again.\n")
            time.sleep(min(wait, LONGEST_WAIT))
    raise InputError(f"Could not download {address} in {attempts} attempt(s): {cause}. {BY_HAND}")


def _transfer(address: str, part: Path, settings: Settings) -> bool:
    """Whether a cut would have shown. It carries on from earlier bytes, if the file has not changed."""
    version = _beside(part, ".version")
    headers = {"Accept-Encoding": "identity"}
    if part.exists() and version.exists() and (tag := version.read_text()):
        headers |= {"Range": f"bytes={part.stat().st_size}-", "If-Range": tag}
    with requests.get(address, headers=headers, stream=True, timeout=settings["timeout"]) as response:
        _require_sound_address(response.url, settings)
        if response.status_code == requests.codes.range_not_satisfiable:
            part.unlink(missing_ok=True)
        response.raise_for_status()
        resumed = response.status_code == requests.codes.partial_content
        with part.open("ab" if resumed else "wb") as file:
            version.write_text(response.headers.get("ETag") or response.headers.get("Last-Modified", ""))
            length = response.headers.get("Content-Length", "")
            with tqdm(
                desc=part.stem,
                initial=file.tell(),
                total=file.tell() + int(length) if length.isdigit() else None,
                unit="B",
                unit_scale=True,
                delay=QUIET_SECONDS,
                mininterval=1,
            ) as progress:
                for block in response.raw.stream(BLOCK, decode_content=False):
                    progress.update(file.write(block))
                    file.flush()
    # Not while streaming, as a transfer is carried on from a count of the bytes as they were sent.
    if "gzip" in response.headers.get("Content-Encoding", "").lower():
        _decode(part)
        return True
    return length.isdigit() or "chunked" in response.headers.get("Transfer-Encoding", "").lower()


def _decode(part: Path) -> None:
    """Undo the server's compression. Some give a .gz file that label without compressing it again."""
    with gzip.open(part) as content:
        if part.stem.endswith("gz") and not content.peek(len(GZIP)).startswith(GZIP):
            return
        with replacing(part) as scratch, scratch.open("wb") as file:
            while block := content.read(BLOCK):
                file.write(block)
                refuse_expansion(part.stat().st_size, file.tell(), part.stem)


def _defect(path: Path) -> str:
    """What is wrong with a file that the server sent as if it were whole; empty if nothing is."""
    try:
        if not (start := opening(path)):
            return "the file is empty"
        if is_web_page(start):
            return "the server sent a web page, perhaps a CAPTCHA, in its place"
        if JSON_START.match(start):
            return f"the server sent a message in its place: {start[:200]!r}"
        tail = ""
        with open_text(path) as stream:
            # Reading to the end makes gzip check its sum.
            while block := stream.read(1 << 22):
                tail = (tail + block[-200:])[-200:]
        if start.startswith(("!Series_", "^")) and not re.search(r"(?m)^!.*\s*\Z", tail):
            return DAMAGED
    except InputError as error:
        return str(error).replace(str(path), "the file").rstrip(".")
    return ""
