import zipfile

import pytest

from eigenvote.io import archive
from eigenvote.records import RECORD_TYPES


@pytest.fixture
def reopened(tmp_path):
    """A record as it comes back from a model file."""

    def reopen(record):
        archive.save(record, tmp_path / "record", header={})
        with zipfile.ZipFile(tmp_path / "record") as file:
            return archive.decode(archive.read_manifest(file)["content"], file, RECORD_TYPES)

    return reopen
