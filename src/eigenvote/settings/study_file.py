"""Read a study's YAML as it was typed. The Snakefile runs this file by its path, as it does schema.py."""

from pathlib import Path
from typing import IO, Any

import yaml

MOST_LEVELS = 20
MOST_VALUES = 200_000  # with aliases written out; a list of sample ids is the only long setting


class _StudyLoader(yaml.SafeLoader):
    """Keeps keys and dates as typed: YAML would name the classes `yes` and `01` True and 1.

    It would also keep only the last of two equal keys, and so lose a setting or a cohort without a word.
    """

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        self.flatten_mapping(node)
        for key, _ in node.value:
            key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


_StudyLoader.add_constructor("tag:yaml.org,2002:timestamp", _StudyLoader.construct_yaml_str)


def read_study(path: Path) -> tuple[Any, list[str]]:
    """The settings as written, or else why the file cannot be read."""
    try:
        with path.open("rb") as file:
            if excess := _excess(file):
                return None, [f"{path} {excess}, which no study needs."]
            file.seek(0)
            return yaml.load(file, _StudyLoader), []
    except (yaml.YAMLError, ValueError) as error:
        return None, [
            f"{path} is not valid YAML (UTF-8, indented with spaces): {' '.join(str(error).split())}"
        ]


def _excess(file: IO[bytes]) -> str:
    """The limit that the file passes, if any. Events are counted, so that nothing large is ever built."""
    values = 0
    anchored: dict[str | None, tuple[int, int]] = {}  # values and levels
    opened: list[tuple[str | None, int]] = []  # each open collection's anchor, and the values before it
    depths = [0]  # the most levels yet seen inside each open collection
    for event in yaml.parse(file, yaml.CSafeLoader):
        levels = 0
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            depths.append(0)
            # Until it closes, an alias of it is a loop.
            anchored[event.anchor] = (1, MOST_LEVELS)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            levels = depths.pop() + 1
            anchored[anchor] = (values - before, levels)
        elif isinstance(event, yaml.AliasEvent):
            size, levels = anchored.get(event.anchor, (1, 0))
            values += size
        values += 1
        depths[-1] = max(depths[-1], levels)
        if len(opened) + levels > MOST_LEVELS:
            return f"is nested more than {MOST_LEVELS} levels deep"
        if values > MOST_VALUES:
            return f"holds more than {MOST_VALUES:,} values once its aliases are written out"
    return ""
