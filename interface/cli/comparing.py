"""The commands that measure searches: compare and order."""

import argparse
import re
from collections.abc import Iterator
from itertools import chain, islice, product

import seatwise as sw
from seatwise.cli.arguments import (
    BUILT_IN,
    Commands,
    Options,
    command,
    executor_of,
    flag,
    given,
    printing_notes,
    problem_of,
    refuse_stray_flags,
)
from seatwise.cli.backend_words import backends_of
from seatwise.cli.outputs import vet_files
from seatwise.cli.replies import Exit, reply
from seatwise.cli.terminal import wrapped
from seatwise.models.common.errors import quote

MOST_IN_A_RANGE = 10_000_000
READ_AHEAD = 1000  # problems read before any is tried; the rest of a longer sweep are made as needed
_PLOTS = (".png", ".svg", ".pdf")
_FILES = {"output": (".csv",), "scaling": _PLOTS, "cactus": _PLOTS, "progress": _PLOTS}


def add_commands(commands: Commands) -> None:
    parser = command(commands, "compare", compare, "seed", problem=False)
    add = parser.add_argument
    add("problems", nargs="+", metavar="problem", help="YAML, JSON or FlatZinc files, or queens or ferry")
    add("--backends", nargs="+", metavar="NAME", help="each may have options: textbook:variant=lists")
    add("--ask", choices=("solve", "count"), help="what to time (default: solve)")
    add("--repeats", type=int, metavar="N", help="timed runs, of which the median is shown (default: 1)")
    add("--warm-up", action=argparse.BooleanOptionalAction, help="make an untimed run first (default: yes)")
    add("--time-limit", type=float, metavar="SECONDS", help="for each run (default: 10)")
    add("--workers", type=int, metavar="N", help="threads for each run (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="share the problems out on this Dask cluster")
    add("--json", action="store_true", help="print the result as JSON and nothing else")
    add("--output", "-o", action="append", metavar="FILE", help="also write the trials to a .csv file")
    add("--scaling", action="append", metavar="FILE", help="also plot time against size, as .png, .svg or .pdf")
    add("--cactus", action="append", metavar="FILE", help="also plot the problems finished against time")
    add("--progress", action="append", metavar="FILE", help="also plot the score and the bound over time")
    built_in = parser.add_argument_group("built-in problems; each flag takes numbers, and ranges such as 4..10")
    for owner, keywords in BUILT_IN.items():
        for keyword in keywords:
            built_in.add_argument(flag(keyword), nargs="+", metavar="N", help=f"of {owner}")
    command(commands, "order", order, "time_limit")


def compare(options: Options) -> int:
    """Time backends side by side, and see whether they agree."""
    keywords = given(options, "ask", "repeats", "warm_up", "time_limit", "workers", "seed")
    if options.backends:
        keywords["backends"] = backends_of(options.backends)
    later = _problems(options)
    first = list(islice(later, READ_AHEAD))
    problems = first if len(first) < READ_AHEAD else chain(first, later)
    _vet_files(options)
    with executor_of(options) as executor:
        result = sw.compare(problems, executor=executor, **keywords)
    reply(options, result, str(result).splitlines())
    for name, paths in given(options, *_FILES).items():
        for path in paths:
            with printing_notes(options):
                getattr(result, "to_csv" if name == "output" else f"plot_{name}")(path)
    if result.status == "disagree":
        return Exit.NO
    answered = {trial.problem for trial in result.trials if trial.finished}
    complete = result.reason is None and all(trial.problem in answered for trial in result.trials)
    return Exit.YES if complete else Exit.NO_ANSWER


def _problems(options: Options) -> Iterator[tuple[str, sw.Problem]]:
    unset = {keyword: None for keywords in BUILT_IN.values() for keyword in keywords}
    refuse_stray_flags(options, options.problems)
    for name in sorted(options.problems, key=BUILT_IN.__contains__):  # files first, as they may be faulty
        flags = given(options, *BUILT_IN.get(name, ()))
        for numbers in product(*(_numbers(keyword, words) for keyword, words in flags.items())):
            chosen = dict(zip(flags, numbers, strict=True))
            label = " ".join([name, *(f"{keyword}={number}" for keyword, number in chosen.items())])
            yield label, problem_of(Options(problem=name, **unset | chosen))


def _numbers(keyword: str, words: list[str]) -> Iterator[int]:
    for word in " ".join(words).replace(",", " ").split():
        ends = re.fullmatch(r"([0-9]{1,18})(?:\.\.([0-9]{1,18}))?", word)
        numbers = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else range(0)
        if not 0 < len(numbers) <= MOST_IN_A_RANGE:
            cause = f"expected a number, or a range such as 4..10 of up to {MOST_IN_A_RANGE:,}, not {quote(word)}"
            raise sw.InputError(cause, (keyword,))
        yield from numbers


def _vet_files(options: Options) -> None:
    """Before the comparison, so that a long one is not lost to a slip."""
    for name, paths in given(options, *_FILES).items():
        for problem in options.problems:
            vet_files(Options(output=paths, suffixes=_FILES[name], problem=problem))
    if given(options, "scaling", "cactus", "progress"):
        try:
            import seatwise.solvers.compare.plots  # noqa: F401
        except ImportError as error:
            raise sw.InputError(str(error)) from None


def order(options: Options) -> int:
    """Find the order in which to fill the seats with the fewest expected placements."""
    result = sw.best_order(problem_of(options), **given(options, "time_limit"))
    quality = "the best order" if result.exact else "a good order, not proved best"
    reply(options, result, [*wrapped("", map(str, result.order), " "), f"{quality}: {result.outlook}"])
    return Exit.NO_ANSWER if result.expected is None else Exit.YES
