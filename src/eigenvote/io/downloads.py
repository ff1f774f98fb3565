"""A shared cache of downloads, which holds only files that arrived whole."""

import gzip
import hashlib
import re
import shutil
import sys
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

import requests
import urllib3
from filelock import FileLock
from tqdm import tqdm

from eigenvote.errors import InputError
from eigenvote.io.text import GZIP, checksum, cut_off, is_web_page, open_text, opening
from eigenvote.io.writing import replacing
from eigenvote.parallel import QUIET_SECONDS

Settings = dict[str, Any]

BLOCK = 1 << 16
LOOPBACK = ("localhost", "127.0.0.1", "::1")
LONGEST_WAIT = 60
JSON_START = re.compile(r'[\s\[]*\{\s*["}]')
DAMAGED = "the file is cut off or damaged"
BY_HAND = "To supply it by hand, save the file from a browser and put its path in the study instead."


class NotFoundError(InputError):
    """The server says that there is no such file."""


def download(addresses: Sequence[str], settings: Settings) -> tuple[str, Path]:
    """The first of the addresses that exists, and its file. A cached one needs no network."""
    for address in addresses:
        if _is_sound(cached := _cache_path(address, settings)):
            return address, cached
    for address in addresses:
        try:
            return address, _download_once(address, settings)
        except NotFoundError:
            continue
    raise NotFoundError(f"There is no file at {' or '.join(addresses)} (404). Check the name. {BY_HAND}")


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


def _is_sound(path: Path) -> bool:
    record = _beside(path, ".sha256")
    return path.exists() and record.exists() and record.read_text() == checksum(path)


def _download_once(address: str, settings: Settings) -> Path:
    _require_sound_address(address, settings)
    target = _cache_path(address, settings)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Jobs that want the same file wait for the first of them.
        with FileLock(_beside(target, ".lock")):
            if not _is_sound(target):
                part = _beside(target, ".part")
                _persevere(address, part, settings)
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


def _persevere(address: str, part: Path, settings: Settings) -> None:
    attempts = settings["retries"] + 1
    for attempt in range(1, attempts + 1):
        wait = settings["retry_wait"] * 2 ** (attempt - 1)
        try:
            _transfer(address, part, settings)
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
                return
            part.unlink()
        if attempt < attempts:
            sys.stderr.write(f"{address}: {cause}. Trying again.\n")
            time.sleep(min(wait, LONGEST_WAIT))
    raise InputError(f"Could not download {address} in {attempts} attempt(s): {cause}. {BY_HAND}")


def _transfer(address: str, part: Path, settings: Settings) -> None:
    """Carry on from an earlier attempt's bytes, if the server vouches that the file has not changed."""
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
    # Not while streaming, as a transfer is carried on from a count of the bytes as they were sent.
    if "gzip" in response.headers.get("Content-Encoding", "").lower():
        _decode(part)


def _decode(part: Path) -> None:
    """Undo the server's compression. Some give a .gz file that label without compressing it again."""
    with gzip.open(part) as content:
        if part.stem.endswith("gz") and not content.peek(len(GZIP)).startswith(GZIP):
            return
        with replacing(part) as scratch, scratch.open("wb") as file:
            shutil.copyfileobj(content, file)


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
            raise cut_off(path)
    except InputError:
        return DAMAGED
    return ""
