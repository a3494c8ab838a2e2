"""The `evodst` command."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from evodst.cli.endings import clean_ending

if TYPE_CHECKING:
    import typer

# Each is a function in the module of the same name.
COMMANDS = (
    "demo",
    "chat",
    "track",
    "serve",
    "score",
    "train",
    "extend",
    "inspect",
    "parse",
    "analyze",
    "compare",
    "reproduce",
    "view",
    "check",
    "convert",
    "data",
)


def build_app(names: tuple[str, ...] = COMMANDS) -> "typer.Typer":
    import typer  # Here, so that Ctrl-C during its import ends cleanly too.

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def evodst() -> None:
        """Track what callers want, from all that the recogniser might have heard."""

    for name in names:
        app.command()(getattr(import_module(f"evodst.cli.{name}"), name))
    return app


def main() -> None:
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    with clean_ending():
        build_app(asked or COMMANDS)(prog_name="evodst")
