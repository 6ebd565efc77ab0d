"""The `dwid` command. Each subcommand is a module with `Flags`, `run` and a docstring for help."""

import importlib
import sys
from types import ModuleType

from dwid_tf.cli.terminal import command_output
from dwid_tf.errors import DwidError

_COMMANDS = (
    *("demo", "enroll", "identify", "verify", "compare", "search"),
    *("audit", "group", "attribute", "gallery", "calibrate", "serve"),
    *("inspect", "manifest", "build-records", "train", "refit", "evaluate", "reproduce"),
)
_HELP = {"-h", "--help", "-help"}
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status. Bad input gets one message and status 1."""
    name, *arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    with command_output():
        try:
            run_command(name, arguments)
            sys.stdout.flush()  # a full disk must fail here, while it can still be reported
        except (DwidError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("interrupted", file=sys.stderr)
            return _INTERRUPTED
    return 0


def run_command(name: str, arguments: list[str]) -> None:
    """Run a command by name, and let its errors through."""
    from dwid_tf.cli import flags  # here, so that even an early Ctrl-C is caught

    if name in _HELP:
        summaries = (f"  {each:<15}{_help(each).splitlines()[0]}" for each in _COMMANDS)
        print("usage: dwid COMMAND [--help]\n", *summaries, sep="\n")
    elif name == "--version":
        from importlib.metadata import version

        print(version("dwid_tf"))
    elif name not in _COMMANDS:
        raise DwidError(f"there is no command {name!r}; try one of {', '.join(_COMMANDS)}")
    elif _HELP.intersection(arguments):
        print(_help(name), flags.describe(_module(name).Flags), sep="\n")
    else:
        command = _module(name)
        settings, files = flags.parse(command.Flags, arguments)
        if hasattr(command, "OPERANDS"):
            if command.OPERANDS and not files:
                raise DwidError(f"dwid {name} needs {command.OPERANDS}")
            command.run(settings, files)
        elif files:
            raise DwidError(f"dwid {name} takes only flags, not {files[0]!r}")
        else:
            command.run(settings)


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")


def _help(name: str) -> str:
    return _module(name).__doc__ or ""
