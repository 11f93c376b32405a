"""The `seatwise` command. Each module in `MODULES` declares its own commands in `add_commands`."""

import argparse
import gc
import os
import sys
import threading
from collections.abc import Sequence

from seatwise import BackendError, InputError
from seatwise.cli import (
    advising,
    backends,
    certifying,
    checking,
    comparing,
    compiling,
    counting,
    describing,
    editing,
    flatzinc,
    solving,
    starting,
    terminal,
)
from seatwise.cli.arguments import Parser, flag
from seatwise.cli.replies import Exit
from seatwise.models.formats.doubts import DoubtError

MODULES = (
    solving,
    counting,
    checking,
    certifying,
    advising,
    comparing,
    backends,
    describing,
    starting,
    editing,
    compiling,
    flatzinc,
)
_EPILOG = """\
try:  seatwise solve ferry      seatwise count queens --n 10      seatwise new dinner

exit status:  0 answered, valid or agreed    1 impossible, invalid or disagreed
              2 bad input                    3 a limit ended the run without an answer"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `argv`, this process is the command."""
    if argv is None:
        gc.set_threshold(100_000)  # importing Numba makes no garbage, but sets off many collections
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # counts run to thousands of digits
    try:
        status = _run(argv)
    finally:
        sys.set_int_max_str_digits(digits)
    if argv is None:
        wind_up(status)
    return int(status)


def _run(argv: Sequence[str] | None) -> int:
    parser, commands = _parsers()
    words, options = sys.argv[1:] if argv is None else list(argv), argparse.Namespace()
    try:
        if words and words[0] in commands and "--" not in words:
            commands[words[0]].parse_intermixed_args(words[1:], options)  # so that a file may follow a flag
        elif parser.parse_args(words, options).command is None:
            parser.print_help(sys.stderr)
            return Exit.BAD_INPUT
        return int(options.run(options))
    except SystemExit as done:  # from argparse
        return int(done.code or 0)
    except DoubtError as error:
        terminal.warn(*str(error).split("\n"))
        return Exit.BAD_INPUT
    except InputError as error:
        if not error.file and len(error.where) == 1 and str(error.where[0]) in options:
            error.where = (flag(str(error.where[0])),)
        terminal.warn(str(error))
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        terminal.warn("interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        return Exit.CLOSED_PIPE
    except (BackendError, MemoryError, OSError) as error:
        terminal.warn("out of memory" if isinstance(error, MemoryError) else str(error))
        return Exit.FAILED
    except Exception as error:  # left alone, Python would exit with 1, which means "impossible"
        sys.excepthook(type(error), error, error.__traceback__)
        return Exit.FAILED


def wind_up(status: int) -> None:
    try:
        terminal.flush()
    except OSError:
        os._exit(status)  # Python would try the closed pipe again, and complain
    if threading.active_count() > 1:
        os._exit(status)  # a kernel may still be compiling, and LLVM crashes if it is unloaded meanwhile
    gc.freeze()  # spares a last collection over all that Numba imported


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        terminal.say([f"seatwise {version('seatwise')}"])
        parser.exit()


def _parsers() -> tuple[Parser, dict[str, Parser]]:
    """The program's, and each command's."""
    parser = Parser(
        prog="seatwise",
        description="Say who may sit where; get a seating, an exact count, or the reason there is none.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for module in MODULES:
        module.add_commands(commands)
    return parser, commands.choices
