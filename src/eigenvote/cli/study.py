"""`eigenvote init`, `check` and `run`: start a study, vet it, and hand it to Snakemake."""

import time
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer
lazy from snakemake import cli

from eigenvote.errors import InputError
lazy from eigenvote.settings.schema import WORKFLOW, complete, find_problems
lazy from eigenvote.settings.study import Study
lazy from eigenvote.settings.study_file import read_study
lazy from eigenvote.study.preflight import preflight

TAKE_YAML = ("--profile", "--workflow-profile", "--report-metadata")


def init(study: Annotated[Path, typer.Argument(help="The file to write.")] = Path("study.yaml")) -> None:
    """Write a study file to edit. As written, it runs on simulated data."""
    if study.exists():
        raise InputError(f"{study} exists already. Name another file: eigenvote init FILE")
    study.write_bytes((WORKFLOW / "config" / "config.yaml").read_bytes())
    typer.echo(f"Wrote {study}. Point it at your cohorts, then: eigenvote check {study}")


def check(
    study: Annotated[Path, typer.Argument(help="The study's YAML file.")],
    refresh: Annotated[bool, typer.Option("--refresh", help="Download the study's sources again.")] = False,
) -> None:
    """Read the cohorts and report every problem, before any heavy work."""
    config, problems = read_study(study)
    if not (problems := problems or find_problems(config)):
        settings = complete(config)
        if refresh:
            settings["downloads"] |= {"not_before": time.time()}
        summary, problems = preflight(Study.of(settings))
        typer.echo(summary)
    if problems:
        raise InputError("\n- ".join([f"{study} cannot run as it is.", *problems]))
    typer.echo("No problems found.")


def run(context: typer.Context) -> None:
    """Run a study: eigenvote run [STUDY.yaml] [Snakemake's flags]. Without a study, the built-in one."""
    flags = list(context.args)
    arguments = [f"--snakefile={WORKFLOW / 'Snakefile'}"]
    if (place := _study_place(flags)) is not None:
        study = Path(flags.pop(place))
        if problems := read_study(study)[1]:
            raise InputError(problems[0])
        arguments.append(f"--configfile={study}")
    Path(".snakemake").mkdir(exist_ok=True)  # where Snakemake would meet a read-only folder, with a traceback

    given = cli.parse_args([*arguments, *flags])[1]
    # Only where neither the flags nor a profile say how many.
    arguments += ["--cores=all"] * (given.cores is None and given.jobs is None)
    cli.main([*arguments, *flags])


def _study_place(arguments: list[str]) -> int | None:
    """The study comes first, or else is a YAML file that is no value of one of Snakemake's flags."""
    if arguments and not arguments[0].startswith("-"):
        return 0
    if any(argument.startswith("--configfile") for argument in arguments):
        return None
    for place, (before, argument) in enumerate(pairwise(arguments), start=1):
        if argument.lower().endswith((".yaml", ".yml")) and "=" not in argument and before not in TAKE_YAML:
            return place
    return None
