"""Tell a file that cannot be read from one that needs a setting."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eigenvote.errors import InputError


class ChoiceError(InputError):
    """The file is sound, but a setting must say which reading of it is meant."""


class UnreadableError(InputError):
    """The fault lies in the file. If it was downloaded, it must not be served from the cache again."""

    def __init__(self, message: str, path: Path | None = None) -> None:
        super().__init__(message)
        self.path = path


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Put down to this file whatever goes wrong in reading it, other than a choice to be made."""
    try:
        yield
    except ChoiceError:
        raise
    except InputError as error:
        raise UnreadableError(str(error), path) from None


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Around a library's parser, which fails on a damaged file with any kind of error."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200] or type(error).__name__
        raise InputError(f"{path} is not a readable {kind} ({cause}). Copy or write it again.") from None


def cut_off(name: str | Path) -> InputError:
    return InputError(f"{name} is cut off or damaged. Download or copy it again.")
