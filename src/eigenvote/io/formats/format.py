"""An entry of the table of formats."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from eigenvote.io.formats.tools import Tool
from eigenvote.io.source import Source
from eigenvote.io.stored import Stored


@dataclass(frozen=True)
class Format:
    name: str
    signature: str
    """What it is known by, for the docs."""
    reading: str
    """What is read from it, for the docs."""
    matches: Callable[[Source], bool]
    reader: Callable[[Source], Stored]
    tool: Tool | None = None
    """In a folder, the files of such a tool are the samples, and whatever lies beside them is not."""

    def read(self, source: Source) -> Stored:
        stored = self.reader(source)
        stored = replace(stored, format=stored.format or self.name)
        if source.path.is_file() and source.is_workbook:
            return stored.leaving_out("other sheets", source.grid.other_sheets)
        return stored
