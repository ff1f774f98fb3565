# The study's settings, and the helpers that the rules share.

import atexit
import gc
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
# These need nothing of eigenvote, which may not be installed where Snakemake is.
schema, study_file, results_folder = (
    runpy.run_path(str(LIBRARY / f"{name}.py"))
    for name in ("settings/schema", "settings/study_file", "study/results_folder")
)


def refuse(problems):
    if problems:
        print("The study's settings cannot be used:", *problems, sep="\n- ", file=sys.stderr)
        raise WorkflowError("Mend the settings above. config/README.md lists them all.")


# Snakemake would merge a given study over the built-in one.
if not workflow.config_settings.configfiles and "train" not in config:

    configfile: ROOT / "config" / "config.yaml"


readings = [study_file["read_study"](Path(file)) for file in workflow.config_settings.configfiles]
refuse([problem for _, found in readings for problem in found])
# Take the files as `eigenvote check` reads them, unless another Snakefile has passed settings of its own.
if config == workflow.config_settings.overwrite_config:
    config = {}
    for layer in [*(settings for settings, _ in readings), workflow.config_settings.config]:
        update_config(config, layer)
refuse(schema["find_problems"](config) or schema["absent_files"](config))

STUDY = schema["complete"](config)
OUTCOME = schema["load_outcomes"]()[STUDY["outcome"]]
COHORTS = STUDY["train"] | STUDY["tests"]
RESULTS = f"results/{STUDY['name']}"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"
SIMULATED = schema["SIMULATED"]
ENVIRONMENT = str(ROOT / "envs" / "eigenvote.yaml")

KNOWLEDGE = {key: STUDY[key] for key in ("gene_sets", "interactions") if STUDY[key]}
GENE_TABLES = [STUDY["gene_ids"], STUDY["downloads"]["ncbi_genes"], STUDY["downloads"]["hgnc_genes"]]

TRAINING = f"{WORK}/train.pickle"
TESTS = [f"{WORK}/cohorts/{name}.pickle" for name in STUDY["tests"]]
LISTING = results_folder["LISTING"]
READING_LIMITS = ["limits.max_missing", "limits.max_scale_gap"]
BYTES_PER_GENE_PAIR = 4.5  # as in the library's modules/

# A conda environment holds only the dependencies. Jobs find the library through a folder of its own, as the
# folder that it lies in may be another Python's site-packages.
if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    link = Path(".snakemake", hashlib.sha256(bytes(LIBRARY)).hexdigest()[:12], "eigenvote").absolute()
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.exists():
        link.symlink_to(LIBRARY)
    # Snakemake clears PYTHONPATH itself before it enters the environment.
    shell.prefix(f"set -euo pipefail; export PYTHONPATH={shlex.quote(str(link.parent))}; ")


def end_promptly():
    """Snakemake waits out its limit on jobs a second, and then collects garbage: a tenth of a small study."""
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and limit.max_jobs >= 100:
        limit.max_jobs, limit.timespan = limit.max_jobs // 10, limit.timespan / 10
    atexit.register(gc.freeze)


def start_job_server():
    """Jobs on another machine, or in an environment of their own, cannot be forks of a process here."""
    if workflow.local_exec and not workflow.deployment_settings.deployment_method:
        runpy.run_path(str(LIBRARY / "cli" / "job_server.py"))["start"]()


# A job runs every split (the whole training set, each outer fold, each cohort left out), side by side.
CORES = workflow.resource_settings.cores or 1
SPLITS = (
    1
    + STUDY["validation"]["folds"] * STUDY["validation"]["repeats"]
    + len(STUDY["train"]) * (len(STUDY["train"]) > 1)
)

# The library's folders, each of which imports only from those before it.
LAYERS = """
    settings io cohorts survival genes modules networks selection platforms classifiers
    model evaluation study report
""".split()


wildcard_constraints:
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


def cohort_paths(*names):
    return [path for name in names for path in schema["named_paths"](COHORTS[name])]


def is_remote(name):
    return any(map(schema["REMOTE"].fullmatch, cohort_paths(name)))


def cohort_fingerprint(*names):
    hosts = ("geo", "geo_query", "cbioportal") if any(map(is_remote, names)) else ()
    return fingerprint(*cohort_paths(*names), *(STUDY["downloads"][key] for key in hosts))


def cohort_inputs(*names):
    downloaded = [f"{WORK}/downloaded/{name}" for name in names if is_remote(name)]
    return [*input_files(*cohort_paths(*names)), *downloaded]


def settings(*keys):
    """The part of the study that a rule reads, so that no other change reruns it. `limits.x` is one limit."""
    part = {key: STUDY[key] for key in keys if "." not in key}
    limits = {key.removeprefix("limits.") for key in keys if "." in key}
    return part | ({"limits": {key: STUDY["limits"][key] for key in sorted(limits)}} if limits else {})


def untracked(*keys):
    """Settings that change no result of a rule. Snakemake does not track a param that takes `input`."""
    return lambda wildcards, input: settings(*keys)


def reading_settings(*names):
    """Only a cohort that is split from its source depends on the seed."""
    return settings("outcome", *READING_LIMITS, *["seed"] * any("split" in COHORTS[name] for name in names))


def memory(times, networks=0):
    """Megabytes for a job whose every worker holds the cohorts this many times over, and so many gene networks."""

    def megabytes(wildcards, threads):
        cohorts = sum(os.path.getsize(file) for file in (TRAINING, *TESTS) if os.path.exists(file))
        network = networks * BYTES_PER_GENE_PAIR * STUDY["genes"]["max"] ** 2
        return int(min(threads, SPLITS) * (600 + (times * cohorts + network) / 1e6))

    return megabytes


def reading_memory(*names):
    """Compressed text grows about tenfold. A download's size is not known while the jobs are planned."""
    files = local_files(*(schema["source_of"](COHORTS[name]) for name in names))
    sizes = [os.path.getsize(file) / 1e6 for file in files if os.path.exists(file)]
    return int(600 + 12 * sum(sizes) + 5400 * sum(map(is_remote, names)))


def clearance():
    """The marker that this training set, with these settings for its genes, has once passed the check."""
    learning = settings("outcome", "train", "positive", "genes", "remove")
    return f"{WORK}/cleared/{digest([learning, cohort_fingerprint(*STUDY['train'])])}"


def every_input():
    named = [*cohort_paths(*COHORTS), *KNOWLEDGE.values(), STUDY["gene_ids"]]
    return [*named, *local_files(*named)]


def every_output():
    paths = [str(path) for rule in workflow.rules for path in (*rule.output, *rule.log)]
    own = [path for path in paths if path.startswith(f"{RESULTS}/") and not path.startswith(f"{SIMULATED}/")]
    return sorted(
        {
            path.split("{")[0] + name + path.split("}")[1] if "{" in path else path
            for path in own
            for name in COHORTS
        }
    )
