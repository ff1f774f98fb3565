# The study's settings, and the helpers that the rules share.

import hashlib
import os
import runpy
import shlex
import sys
from functools import cache
from pathlib import Path

from snakemake.utils import update_config

ROOT = Path(workflow.snakefile).resolve().parents[2]
LIBRARY = ROOT / "src" / "eigenvote" if (ROOT / "src").is_dir() else ROOT.parent
schema = runpy.run_path(str(LIBRARY / "settings" / "schema.py"))

# Snakemake would merge a given study over the built-in one.
if not workflow.config_settings.configfiles and "train" not in config:

    configfile: ROOT / "config" / "config.yaml"


readings = [schema["read_study"](Path(file)) for file in workflow.config_settings.configfiles]
problems = [problem for _, found in readings for problem in found]
# Take the files as `eigenvote check` reads them, unless another Snakefile has passed settings of its own.
if not problems and config == workflow.config_settings.overwrite_config:
    config = {}
    for layer in [*(settings for settings, _ in readings), workflow.config_settings.config]:
        update_config(config, layer)
if problems := problems or schema["find_problems"](config) or schema["absent_files"](config):
    print("The study's settings cannot be used:", *problems, sep="\n- ", file=sys.stderr)
    raise WorkflowError("Mend the settings above. config/README.md lists them all.")

STUDY = schema["complete"](config)
COHORTS = {"train": STUDY["train"], **STUDY["tests"]}
FOLDS = [f"fold{number + 1}" for number in range(STUDY["validation"]["folds"])]
RESULTS = f"results/{STUDY['name']}"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"
SIMULATED = schema["SIMULATED"]
ENVIRONMENT = str(ROOT / "envs" / "eigenvote.yaml")

KNOWLEDGE = {key: STUDY[key] for key in ("gene_sets", "interactions") if key in STUDY}
GENE_TABLES = [STUDY["gene_ids"], STUDY["downloads"]["ncbi_genes"], STUDY["downloads"]["hgnc_genes"]]

NETWORK = "bayesian_network"
# Every report shows the baseline, so it is fitted even where the study does not list it.
BASELINE = [] if "eigengenes" in STUDY["train"] else ["gene_score"]
COMPARATORS = [name for name in dict.fromkeys(STUDY["classifiers"] + BASELINE) if name != NETWORK]

# A conda environment holds only the dependencies. Jobs find the library through a folder of its own, as the
# folder that it lies in may be another Python's site-packages.
if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    link = Path(".snakemake", hashlib.sha256(bytes(LIBRARY)).hexdigest()[:12], "eigenvote").absolute()
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.exists():
        link.symlink_to(LIBRARY)
    # Snakemake clears PYTHONPATH itself before it enters the environment.
    shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(link.parent))}; ")

# The splits run side by side, which beats running each in turn on every core.
SPLIT_THREADS = max(1, (workflow.cores or 1) // (len(FOLDS) + 1))

# The library's folders, each of which imports only from those before it.
LAYERS = "io cohorts genes modules selection platforms networks classifiers evaluation study report".split()


wildcard_constraints:
    split="all|fold[0-9]+",
    fold="fold[0-9]+",
    cohort="[^/]+",


@cache
def code(layer):
    """A hash of the library up to this folder. As a param, it reruns a rule when that code changes."""
    files = [*LIBRARY.glob("*.py")]
    for name in LAYERS[: LAYERS.index(layer) + 1]:
        files += [file for file in (LIBRARY / name).rglob("*.*") if "__pycache__" not in file.parts]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:12]


def local_files(*settings):
    """The files that these settings name, if any: a setting may also be an accession or an address."""
    paths = [Path(setting).expanduser() for setting in settings if setting]
    found = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [str(file) for file in found if file.is_file() or file.is_relative_to(SIMULATED)]


def input_files(*settings):
    """Snakemake would take braces in a name for a wildcard, so only `fingerprint` watches such a file."""
    return [file for file in local_files(*settings) if "{" not in file]


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def fingerprint(*settings):
    """Changes with these settings and their files. Snakemake overlooks a file replaced by an older one.

    The simulated files are left out, as they are made after this is taken.
    """
    files = [Path(file) for file in local_files(*settings) if not Path(file).is_relative_to(SIMULATED)]
    return digest([settings, [(str(file), stamp(file)) for file in files]])


@cache
def stamp(file):
    """As in Snakemake, a file under a megabyte goes by its content, and so may be touched or copied."""
    stat = file.stat()
    if stat.st_size < 1e6:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    return stat.st_size, stat.st_mtime_ns


def cohort_fingerprint(name):
    paths = schema["named_paths"](COHORTS[name])
    hosts = ("geo", "geo_query", "cbioportal") if any(map(schema["REMOTE"].fullmatch, paths)) else ()
    return fingerprint(*paths, *(STUDY["downloads"][key] for key in hosts))


def downloads(wildcards, input):
    """How a file is fetched changes no result, and Snakemake does not track a param that takes `input`."""
    return STUDY["downloads"]


def limits(*keys):
    return {key: STUDY["limits"][key] for key in keys}


def memory(times):
    """Megabytes for a job that holds its input this many times over, beside Python and its libraries."""
    return lambda wildcards, input: int(600 + times * input.size_mb)


def reading_memory(wildcards):
    """Compressed text grows about tenfold. A download's size is not known while the jobs are planned."""
    files = local_files(schema["source_of"](COHORTS[wildcards.cohort]))
    sizes = [os.path.getsize(file) / 1e6 for file in files if os.path.exists(file)]
    return int(600 + 12 * sum(sizes)) if files else 6000


def fold_of(wildcards):
    """How to split the training cohort. The whole of it depends on neither the folds nor the seed."""
    split = wildcards.get("fold") or wildcards.split
    if split == "all":
        return None
    return {"fold": int(split.removeprefix("fold")), "folds": len(FOLDS), "seed": STUDY["seed"]}


def fitted(wildcards):
    stages = ["network"] * (NETWORK in STUDY["classifiers"]) + ["comparators"] * bool(COMPARATORS)
    return [f"{WORK}/{wildcards.get('fold', 'all')}/{stage}.zip" for stage in stages]


def checked_settings():
    """The settings that the cohorts are checked against."""
    keys = "protocol seed positive tests remove genes validation subtypes traits limits".split()
    return {key: STUDY[key] for key in keys if key in STUDY} | {
        "modules": {key: STUDY["modules"].get(key) for key in ("samples", "min_size")},
        "selection": {"filter": STUDY["selection"]["filter"]},
        "networks": {"voters": STUDY["networks"]["voters"]},
    }


def clearance():
    """The marker that this training cohort, with these settings for its genes, has once passed the check."""
    settings = [STUDY.get(key) for key in ("train", "positive", "genes", "remove")]
    return f"{WORK}/cleared/{digest([settings, cohort_fingerprint('train')])}"
