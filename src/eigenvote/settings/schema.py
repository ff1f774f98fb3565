"""Check a study against the schema, and fill in its defaults.

The Snakefile runs this file by its path, where eigenvote may not be installed. So it imports nothing of
eigenvote, and only libraries that come with Snakemake.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from difflib import get_close_matches
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any

import yaml

LIBRARY = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package; a checkout has it beside src/.
WORKFLOW = LIBRARY / "pipeline" if (LIBRARY / "pipeline").is_dir() else LIBRARY.parents[1]

SIMULATED = "results/simulated/input"
# A source that is downloaded, and not a path.
REMOTE = re.compile(r"(?i:(GSE|GDS|GPL)\d+)|cbioportal:.*|.*://.*")
TRAIN = "train"
CROSS_VALIDATION = "cross_validation"
LEFT_OUT = "left_out_"
NETWORK = "bayesian_network"
BASELINE = "gene_score"
CLINICAL_ONLY, WITH_CLINICAL = CLINICAL = "clinical_only", "with_clinical"
TYPE_WORDS = {
    "array": "a list such as [a, b]",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "object": "indented `key: value` settings",
    "string": "text",
}

Schema = dict[str, Any]


def is_left_out(cohort: str) -> bool:
    """Whether this cohort of the tables is a training cohort, scored by a model fitted without it."""
    return cohort.startswith(LEFT_OUT)


@cache
def load_registry() -> dict[str, dict[str, Any]]:
    return _load_yaml(LIBRARY / "classifiers" / "registry.yaml")


@cache
def load_outcomes() -> dict[str, dict[str, Any]]:
    return _load_yaml(LIBRARY / "settings" / "outcomes.yaml")


@cache
def load_schema() -> Schema:
    study, cohort = (
        _load_yaml(WORKFLOW / f"workflow/schemas/{name}.schema.yaml") for name in ("config", "cohort")
    )
    study["properties"]["classifiers"]["items"]["enum"] = list(load_registry())
    plain = cohort["$defs"]["cohort"]
    named = plain | {
        "properties": {"name": study["properties"]["name"]} | plain["properties"],
        "required": ["name"],
    }
    return study | {"$defs": cohort["$defs"] | study["$defs"] | {"named_cohort": named}}


def _load_yaml(path: Path) -> Any:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def defaults() -> dict[str, Any]:
    return _filled({}, load_schema())


def find_problems(config: Any) -> list[str]:
    """Everything that is wrong with the settings, each as a sentence that starts with the key."""
    from jsonschema import Draft202012Validator

    study = _filled(config, load_schema())
    errors = Draft202012Validator(load_schema()).iter_errors(study)
    problems = [problem for error in errors for problem in _explain(error)]
    return problems or [*_outcome_conflicts(config, study), *_conflicts(study)]


def complete(config: dict[str, Any]) -> dict[str, Any]:
    """A valid study with every default, and what follows from it: the fields of `study.Study`."""
    study = _filled(config, load_schema())
    for section, values in load_outcomes()[study["outcome"]].get("defaults", {}).items():
        study[section] |= {
            key: value for key, value in values.items() if _given(config, f"{section}.{key}") is None
        }
    named = study.get("classifiers", [])
    possible = _possible_classifiers(study)
    asked = [name for name in dict.fromkeys(named or possible) if name in possible]
    study["clinical"] = list(dict.fromkeys(study["clinical"]))
    clinical = [*CLINICAL] * bool(study["clinical"])
    study["classifiers"] = asked + clinical
    # Every report shows the baseline, so it is fitted even where the study does not list it.
    fitted = [name for name in dict.fromkeys([*asked, BASELINE]) if name in possible]
    tests = {
        name: cohort
        for name, cohort in study["tests"].items()
        if not cohort["optional"]
        or REMOTE.fullmatch(source_of(cohort))
        or Path(source_of(cohort)).expanduser().exists()
    }
    return (
        dict.fromkeys(load_schema()["properties"])
        | study
        | {
            "train": _training_cohorts(study),
            "tests": tests,
            "absent_tests": [name for name in study["tests"] if name not in tests],
            "has_network": NETWORK in asked,
            "comparators": [name for name in fitted if name != NETWORK],
            "saved_classifiers": [
                name
                for name in fitted + clinical
                if name in named or not load_registry()[name].get("holds_samples")
            ],
            "written_out": study,
        }
    )


def _training_cohorts(study: dict[str, Any]) -> dict[str, dict[str, Any]]:
    if not isinstance(study["train"], list):
        return {TRAIN: study["train"]}
    return {each["name"]: {key: each[key] for key in each if key != "name"} for each in study["train"]}


def _holds_eigengenes(study: dict[str, Any]) -> bool:
    return any("eigengenes" in cohort for cohort in _training_cohorts(study).values())


def _possible_classifiers(study: dict[str, Any]) -> list[str]:
    has_genes = not _holds_eigengenes(study)
    names = load_outcomes()[study["outcome"]].get("classifiers", load_registry())
    readable = ("eigengenes", "genes") if has_genes else ("eigengenes",)
    return [name for name in names if load_registry()[name]["reads"] in readable]


def source_of(cohort: Mapping[str, Any]) -> str:
    return cohort.get("expression") or cohort["eigengenes"]


def named_paths(cohort: dict[str, Any]) -> list[str]:
    """The settings of a cohort that may name a file or a folder."""
    keys = load_schema()["$defs"]["cohort"]["properties"]
    return [
        value for key, value in cohort.items() if keys[key].get("format") == "path" and isinstance(value, str)
    ]


def absent_files(study: dict[str, Any]) -> list[str]:
    """Problems with the files outside cohorts, which are otherwise not opened until late in a run."""
    paths = {key: Path(study[key]).expanduser() for key in ("gene_sets", "interactions") if study.get(key)}
    return [
        f"{key}: there is no file {path}. Paths start from the working directory."
        for key, path in paths.items()
        if not (path.is_file() or path.is_relative_to(SIMULATED))
    ]


def _resolved(schema: Schema) -> Schema:
    name = schema.get("$ref", "").removeprefix("#/$defs/")
    return load_schema()["$defs"].get(name, {}) | schema


def _filled(value: Any, schema: Schema) -> Any:
    """With a default for each setting that is absent or left empty, and each value as its schema reads it."""
    schema = _resolved(schema.get("then" if isinstance(value, list) else "else", schema))
    if not isinstance(value, dict):
        return _as_meant(value, schema)
    known = {key: _resolved(part) for key, part in schema.get("properties", {}).items()}
    given = {
        str(key) if "propertyNames" in schema else key: item
        for key, item in value.items()
        if item is not None or key not in known
    }
    absent = {key: deepcopy(part["default"]) for key, part in known.items() if "default" in part}
    others = schema.get("additionalProperties") or {}
    return {key: _filled(item, known.get(key, others)) for key, item in (absent | given).items()}


def _as_meant(value: Any, schema: Schema) -> Any:
    """Mend what has only one reading: YAML takes 1e-2 and "500" for text, and the name 2024 for a number."""
    kinds = [option.get("type") for option in schema.get("anyOf", [schema])]
    if kinds == ["array"]:
        items = [value] if isinstance(value, str) else value
        return [_filled(item, schema["items"]) for item in items] if isinstance(items, list) else value
    if kinds == ["string"] and type(value) is int:
        return str(value)
    if isinstance(value, str) and value.lower() in schema.get("enum", []):
        return value.lower()
    if isinstance(value, str | float) and ("number" in kinds or "integer" in kinds):
        with suppress(ValueError):
            number = float(value)
            return int(number) if number.is_integer() else number if isfinite(number) else str(value)
    return value


def _explain(error: Any) -> Iterator[str]:
    path = [str(part) for part in error.absolute_path]
    given, wanted = error.instance, error.validator_value
    where = ".".join(path) or "The study"
    match error.validator:
        case "additionalProperties":
            known = list(error.schema["properties"])
            for key in [key for key in error.instance if key not in known]:
                yield f"{'.'.join([*path, str(key)])}: there is no such setting. {_nearest(key, known)}"
        case "enum":
            yield f"{where}: {given!r} is not known. {_nearest(given, wanted)}"
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            yield f"{where}: expected {' or '.join(TYPE_WORDS[kind] for kind in kinds)}, not {given!r}."
        case "anyOf" | "pattern" if "description" in error.schema:
            yield f"{where}: expected {error.schema['description'].rstrip('.')}, not {given!r}."
        case "maxItems":
            yield f"{where}: {len(given):,} entries are past the limit of {wanted:,}."
        case "maximum":
            yield f"{where}: {given:,} is past the limit of {wanted:,}."
        case _:
            yield f"{where}: {error.message}."


def _nearest(word: object, choices: list[str]) -> str:
    nearest = get_close_matches(str(word).lower(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."


def _given(settings: dict[str, Any], path: str) -> Any:
    section, _, key = path.rpartition(".")
    return ((settings.get(section) or {}) if section else settings).get(key)


def _outcome_conflicts(config: dict[str, Any], study: dict[str, Any]) -> Iterator[str]:
    name, outcomes = study["outcome"], load_outcomes()
    places = {"": config} | {
        f"{key}.": each for key, each in (_training_cohorts(study) | study["tests"]).items()
    }
    for path in outcomes[name]["refuses"]:
        users = [other for other, each in outcomes.items() if path not in each["refuses"] and other != "none"]
        for place in [
            place for place, each in places.items() if _given(each, path) not in (None, [], 0, "all")
        ]:
            remedy = f"Remove it, or set `outcome: {users[0]}`."
            yield f"{place}{path}: `outcome: {name}` has no use for this. {remedy}"
    if "classifiers" not in outcomes[name]:
        return
    known = outcomes[name]["classifiers"]
    if others := [each for each in study.get("classifiers", ()) if each not in (*known, *CLINICAL)]:
        offered = " and ".join(known) or "none"
        yield f"classifiers: `outcome: {name}` has {offered}. Remove {', '.join(others)}."
    if known and study["protocol"] == "paper":
        yield "protocol: the paper's networks call classes. Remove `protocol`, or set `outcome: classes`."


def _conflicts(study: dict[str, Any]) -> Iterator[str]:
    tests, training = study.get("tests", {}), _training_cohorts(study)
    listed = [cohort["name"] for cohort in study["train"]] if isinstance(study["train"], list) else []
    reserved = {TRAIN, CROSS_VALIDATION, *filter(is_left_out, tests)}
    for name in reserved.intersection([study["name"], *listed, *tests]):
        yield f"'{name}' is reserved. Choose another name for the study or the cohort."
    for name in [name for name, count in Counter([*listed, *tests]).items() if count > 1]:
        yield f"Two cohorts are named '{name}'. Give each its own name."
    if len(listed) > 1 and study["protocol"] == "paper":
        yield "train: the paper's protocol learns from one cohort. Remove `protocol`, or give one."
    places = {f"train.{name}" if listed else name: cohort for name, cohort in training.items()}
    for where, cohort in (places | {f"tests.{name}": cohort for name, cohort in tests.items()}).items():
        if ("expression" in cohort) == ("eigengenes" in cohort) or not source_of({"eigengenes": ""} | cohort):
            yield f"{where}: give either `expression` or `eigengenes`."
        # Only in settings that another Snakefile has read.
        if any(isinstance(name, bool) for name in cohort.get("classes", ())):
            yield f"{where}.classes: YAML read a name as true or false. Put it in quotes."
    if study.get("selection", {}).get("filter") and "interactions" not in study:
        yield "selection.filter: there is no network to select on. Give `interactions`."
    if study["protocol"] == "paper" and study["networks"].get("prior", "training") != "training":
        yield "networks.prior: the paper's networks keep the training frequencies. Remove it."
    if "calls" in study:
        if len(study["calls"]) != 1:
            yield "calls: give one of `sensitivity`, `specificity` and `min_probability`."
        if study["protocol"] == "paper" or study["outcome"] != "classes":
            yield "calls: this needs `protocol: robust` and `outcome: classes`. Remove it."
        if NETWORK not in study.get("classifiers", [NETWORK]):
            yield "calls: this sets the network's calls. Add bayesian_network to `classifiers`."
    if study["clinical"] and study["protocol"] == "paper":
        yield "clinical: this needs `protocol: robust`. Remove one of the two."
    if study["clinical"] and NETWORK not in study.get("classifiers", [NETWORK]):
        yield "clinical: the fields are weighed against the network. Add bayesian_network to `classifiers`."
    if not study["clinical"] and (
        named := [each for each in study.get("classifiers", ()) if each in CLINICAL]
    ):
        yield f"classifiers: {named[0]} needs fields. Name them, as in `clinical: [age, grade]`."
    if "panel" in study and NETWORK not in study.get("classifiers", [NETWORK]):
        yield "panel: a panel is cut from the network. Add bayesian_network to `classifiers`."
    if _holds_eigengenes(study):
        possible = _possible_classifiers(study)
        for key in [key for key in ("gene_sets", "interactions", "panel", "stability") if study.get(key)]:
            yield f"{key}: this needs genes, and the study gives eigengenes. Remove it."
        if possible and not set(study.get("classifiers", possible)).intersection(possible):
            yield f"classifiers: these all need genes. Choose from: {', '.join(possible)}."
