"""The `eigenvote` command."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from eigenvote import __version__
from eigenvote.cli.compare import compare
from eigenvote.cli.predict import predict
from eigenvote.cli.select import select
from eigenvote.cli.study import check, init, run
from eigenvote.errors import InputError, system_message

app = typer.Typer(
    help=f"eigenvote {__version__}: disease classifiers from gene expression that work on another platform.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(init)
app.command()(check)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(run)
app.command()(predict)
app.command()(compare)
app.command()(select)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"eigenvote {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Most of a short command is imports, which make many objects and no garbage.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (InputError, OSError, MemoryError) as error:
        sys.exit(f"Error: {system_message(error)}")
