"""The `focused` command. Each command imports what it needs when it runs, so that the others start quickly."""

import os
import sys
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

import typer

from focused import __version__
from focused.cli import commands
from focused.language.display import print_utf8, printable
from focused.records.errors import FocusedError
from focused.records.feature import parts

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: its idle threads spin

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@cache
def _add_commands() -> None:
    for module in iter_modules(commands.__path__):
        app.command()(getattr(import_module(f"{commands.__name__}.{module.name}"), module.name))
    for command in parts("command"):
        app.command()(command)


@app.callback(invoke_without_command=True)
def about(version: bool = typer.Option(False, "--version", help="Show the version and exit.")) -> None:
    """Find the web pages on a topic, in Chinese or English, while fetching little else."""
    if version:
        print(f"focused {__version__}")


def main() -> None:
    print_utf8()
    try:
        _add_commands()
        sys.exit(app(prog_name="focused", standalone_mode=False, args=sys.argv[1:] or ["--help"]))
    except FocusedError as error:
        message, status = str(error), 1
    except typer.TyperException as error:
        message, status = error.format_message(), 2
    except typer.Abort:
        sys.exit(130)
    print(f"error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
