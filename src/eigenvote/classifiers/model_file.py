"""The saved model. docs/model.md gives the format and the promise that goes with its version."""

import zipfile
import zlib
from pathlib import Path

from eigenvote import __version__
from eigenvote.classifiers.model import Model
from eigenvote.errors import InputError
from eigenvote.io import archive
from eigenvote.io.writing import check_targets

FORMAT = "eigenvote-model"
FORMAT_VERSION = 1

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
BAD_CONTENT = (LookupError, ValueError, TypeError, AttributeError, ImportError)


def save_model(model: Model, path: str | Path) -> None:
    check_targets([Path(path)], inputs=[])
    archive.save(model, path, header={"format": FORMAT, "version": FORMAT_VERSION, "written_by": __version__})


def load_model(path: str | Path) -> Model:
    """Open a model.eigenvote file. Every part is checked against its stored checksum."""
    if not Path(path).is_file():
        raise InputError(f"There is no model file at {path}. A run writes results/NAME/model.eigenvote.")
    try:
        with zipfile.ZipFile(path) as opened:
            manifest = archive.read_manifest(opened)
            if manifest["format"] == FORMAT and manifest["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has model format {manifest['version']}, newer than this eigenvote reads "
                    f"(format {FORMAT_VERSION}). Upgrade eigenvote."
                )
            model = archive.decode(manifest["content"], opened)
    except InputError:
        raise
    except DAMAGE + BAD_CONTENT:
        model = None
    if not isinstance(model, Model):
        raise InputError(
            f"{path} is damaged or is not an eigenvote model. Copy it again, or rerun its study."
        )
    return model
