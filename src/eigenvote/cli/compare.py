"""`eigenvote compare`: finished runs side by side."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from eigenvote.errors import InputError
lazy from eigenvote.io.writing import check_targets, write_table
lazy from eigenvote.study.results import read_results
lazy from eigenvote.study.results_folder import UNFINISHED
lazy from eigenvote.study.run_comparison import FEWEST_SHARED, paired_tests, side_by_side


def compare(
    runs: Annotated[list[Path], Argument(help="Two or more folders of results, such as results/NAME.")],
    classifier: Annotated[str | None, Option(help="By default the network, or each run's first.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write the metrics as TSV.")] = None,
    pairs: Annotated[Path | None, Option(help="Also write the paired tests as TSV.")] = None,
) -> None:
    """Set runs side by side, with paired tests where they share samples."""
    if len({run.resolve() for run in runs}) < max(len(runs), 2):
        raise InputError("Give two or more different runs: eigenvote compare results/A results/B")
    check_targets([output, pairs], inputs=runs)
    for run in runs:
        if (run / UNFINISHED).exists():
            raise InputError(f"The run in {run} is unfinished. Run its study again first.")
    names = [run.resolve().name for run in runs]
    names = names if len(set(names)) == len(names) else list(map(str, runs))
    results = dict(zip(names, map(read_results, runs), strict=True))
    metrics, tests = side_by_side(results, classifier), paired_tests(results, classifier)
    if metrics.empty:
        raise InputError("These runs have neither outer folds nor a labelled test cohort to be compared on.")

    typer.echo(metrics.to_string(index=False, na_rep="", float_format="{:.3f}".format))
    if tests.empty:
        typer.echo(f"\nNo paired tests: no two runs judged {FEWEST_SHARED} samples of equal id and outcome.")
    else:
        typer.echo("\nPaired tests on the samples that both runs answered; differences are run minus other.")
        typer.echo(tests.to_string(index=False, na_rep="", float_format="{:.3g}".format))
    for table, path in ((metrics, output), (tests, pairs)):
        if path:
            write_table(table, path)
