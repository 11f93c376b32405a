"""What the commands take: a problem, a solution, and the keywords of the Python calls as flags."""

import argparse
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.backend_words import backend_argument
from seatwise.models.common.errors import listing, unknown
from seatwise.models.formats.notes import listening, tell
from seatwise.solvers.backends import BUILT_IN as BACKENDS
from seatwise.solvers.runtime.executors import connect

Options = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[Parser]"

BUILT_IN = {"queens": ("n",), "ferry": ("level", "crew")}  # and the flags that each takes
SHEET_OPTIONS = {
    "encoding": "such as utf-8, cp1252 or cp949",
    "separator": "one character, or tab",
    "sheet": "the name of the worksheet",
    "header_row": "the number of the row with the titles",
    "seat_column": "the title of the seats' column",
    "name_column": "the title of the guests' column",
}
KEYWORDS: dict[str, dict[str, Any]] = {
    "backend": {
        "type": backend_argument,
        "metavar": "NAME",
        "help": f"auto, {listing([*BACKENDS, 'cpmpy:NAME'], last='or')}; with options, textbook:variant=lists",
    },
    "time_limit": {"type": float, "metavar": "SECONDS", "help": "stop searching after this long"},
    "workers": {"type": int, "metavar": "N", "help": "threads to use (default: all cores)"},
    "seed": {"type": int, "metavar": "N", "help": "makes random choices repeatable"},
}
SEARCH = ("backend", "time_limit", "workers", "seed")


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)  # a new flag must not change what an old one means

    def error(self, message: str) -> NoReturn:
        if choice := re.fullmatch(r"argument (\w+): invalid choice: '(.*)' \(choose from (.*)\)", message):
            message = unknown(choice[1].lower(), choice[2], re.findall(r"[\w-]+", choice[3])).cause
        elif message.endswith("required: problem"):
            message = "name a problem, before any flag that takes several values"
        terminal.warn(f"{message} (see {self.prog} --help)")
        self.exit(2)


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def command(
    commands: Commands, name: str, run: Callable[[Options], int], *keywords: str, problem: bool = True
) -> Parser:
    """Declare a command, with some of the common `KEYWORDS`. The docstring of `run` is its help."""
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    if problem:
        parser.add_argument("problem", help="a YAML, JSON or FlatZinc file, or one of: queens, ferry")
        parser.add_argument("--json", action="store_true", help="print the result as JSON and nothing else")
        built_in = parser.add_argument_group("built-in problems")
        built_in.add_argument("--n", type=int, help="queens: the side of the board (default: 8)")
        built_in.add_argument("--level", type=int, help="ferry: 1 bench, 2 2x8, 3 4x4 (default), 4 staggered")
        built_in.add_argument("--crew", type=int, metavar="N", help="ferry: the N-th random crew")
    for keyword in keywords:
        parser.add_argument(flag(keyword), **KEYWORDS[keyword])
    return parser


def add_solution(parser: Parser, purpose: str, *, optional: bool = False) -> None:
    kinds = "a JSON, YAML, CSV, TSV or xlsx file"
    parser.add_argument("solution", nargs="?" if optional else None, help=f"{purpose}: {kinds}")
    add_sheet_options(parser)


def add_sheet_options(parser: Parser) -> None:
    sheets = parser.add_argument_group("for a CSV or xlsx solution that is ambiguous")
    for option, meaning in SHEET_OPTIONS.items():
        sheets.add_argument(flag(option), metavar=option.split("_")[-1].upper(), help=meaning)


def given(options: Options, *keywords: str) -> dict[str, Any]:
    """Those of the keywords that the user gave, so that defaults live in the Python calls alone."""
    return {key: value for key in keywords if (value := getattr(options, key)) is not None}


def refuse_stray_flags(options: Options, problems: list[str]) -> None:
    """Those of a built-in problem that is not among the ones named."""
    for owner, keywords in BUILT_IN.items():
        if owner not in problems and (stray := list(given(options, *keywords))):
            raise sw.InputError(f"{flag(stray[0])} is only for the built-in `{owner}`; leave it out")


def executor_of(options: Options) -> AbstractContextManager[Any]:
    """A client of the cluster that --scheduler names, or else None."""
    return nullcontext() if options.scheduler is None else connect(options.scheduler)


def printing_notes(options: Options) -> AbstractContextManager[None]:
    """Each at once, as it may explain an error that follows. `options.notes` keeps them for a reply in JSON."""
    heard: dict[str, None] = vars(options).setdefault("notes", {})

    def hear(note: str) -> None:
        if note not in heard:
            heard[note] = None
            terminal.warn(f"note: {note}")

    return listening(hear)


def problem_of(options: Options) -> sw.Problem:
    name = options.problem
    refuse_stray_flags(options, [name])
    if name == "queens":
        return sw.Queens(n=8 if options.n is None else options.n)
    if name == "ferry":
        return sw.ferry(**given(options, "level", "crew"))
    if re.fullmatch(r"\w{1,30}", name) and not Path(name).exists():
        files = (path.name for suffix in ("yaml", "yml", "json") for path in Path().glob(f"*.{suffix}"))
        raise unknown("file or built-in problem", name, [*BUILT_IN, *sorted(files)])
    with printing_notes(options):
        problem = sw.load(name)
        for note in problem.notes if isinstance(problem, sw.Seating) else ():
            tell(note)
    return problem


def solution_of(options: Options, problem: sw.Problem, argument: str = "solution") -> Any:
    """None if the command's solution is optional and was left out."""
    settings = given(options, *SHEET_OPTIONS)
    if (path := getattr(options, argument)) is not None:
        with printing_notes(options):
            return sw.load_solution(problem, path, **settings)
    if stray := list(settings):
        raise sw.InputError(f"{flag(stray[0])} is for a solution's file; name one, or leave it out")
    return None
