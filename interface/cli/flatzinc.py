"""`fzn-seatwise`, the program that MiniZinc calls, and the command that tells MiniZinc of it."""

import argparse
import signal
from collections.abc import Sequence
from pathlib import Path

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import KEYWORDS, Commands, Options, Parser, command
from seatwise.cli.replies import Exit
from seatwise.minizinc import configuration


def add_commands(commands: Commands) -> None:
    parser = command(commands, "minizinc", minizinc, problem=False)
    parser.add_argument("--install", action="store_true", required=True, help="write the configuration and library")
    parser.add_argument("--folder", type=Path, help="where, if not among this user's solvers")


def minizinc(options: Options) -> int:
    """Make Seatwise a solver of MiniZinc, for this user."""
    written = configuration.install(options.folder or configuration.user_folder())
    terminal.say([f"wrote {written}", "Now run: minizinc --solver seatwise model.mzn data.dzn"])
    return Exit.YES


def main(argv: Sequence[str] | None = None) -> int:
    """As MiniZinc expects, any verdict exits with 0."""
    from seatwise.cli import wind_up
    from seatwise.minizinc.solver import Flags, answer

    try:
        flags = Flags(**vars(_parser().parse_args(argv)))
        if argv is None:
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # MiniZinc's way to ask for the best so far
        answer(flags, terminal.write)
        status = Exit.YES
    except (sw.InputError, sw.BackendError) as error:
        terminal.write("=====ERROR=====\n")
        terminal.warn(str(error))
        status = Exit.BAD_INPUT if isinstance(error, sw.InputError) else Exit.FAILED
    except BrokenPipeError:
        status = Exit.CLOSED_PIPE
    if argv is None:
        wind_up(status)
    return int(status)


def _parser() -> argparse.ArgumentParser:
    parser = Parser(prog=configuration.PROGRAM, description="Solve a FlatZinc file, and print as MiniZinc expects.")
    add = parser.add_argument
    add("file", help="a .fzn file")
    add("-a", dest="all", action="store_true", help="print every solution, or every better one")
    add("-n", dest="limit", type=int, metavar="N", help="stop after N solutions")
    add("-i", dest="intermediate", action="store_true", help="print every better solution")
    add("-f", dest="free", action="store_true", help="free search, which it always is")
    add("-p", dest="workers", type=int, default=1, metavar="N", help="threads to use (default: 1)")
    add("-r", dest="seed", type=int, metavar="N", help="makes random choices repeatable")
    add("-s", dest="statistics", action="store_true", help="print statistics")
    add("-t", dest="milliseconds", type=int, metavar="MS", help="stop after this long")
    add("--backend", **KEYWORDS["backend"], default="auto")
    return parser
