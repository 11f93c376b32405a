"""The commands that find solutions: solve, list and sample."""

import json
from collections.abc import Iterator
from typing import Any

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import SEARCH, Commands, Options, add_sheet_options, command, given, problem_of, solution_of
from seatwise.cli.charts import chart
from seatwise.cli.outputs import SOLUTIONS, add_output, vet_output, write_result
from seatwise.cli.replies import BY_STATUS, Exit, bulleted, effort, plain, reply
from seatwise.models.common.errors import counted
from seatwise.solvers.solve.results import gap_in_words


def add_commands(commands: Commands) -> None:
    parser = command(commands, "solve", solve, *SEARCH)
    parser.add_argument("--partial", action="store_true", help="seat as many as possible")
    parser.add_argument("--start", metavar="FILE", help="a solution to begin from: whole or partial, valid or not")
    parser.add_argument("--target", type=int, metavar="SCORE", help="stop at this score or better")
    add_sheet_options(parser)
    add_output(parser, SOLUTIONS)
    parser = command(commands, "list", list_solutions, "backend", "time_limit", "seed")
    parser.add_argument("--limit", type=int, metavar="N", help="stop after this many")
    parser = command(commands, "sample", sample, "time_limit", "workers", "seed")
    parser.add_argument("-k", "--k", type=int, default=1, help="how many to draw (default: 1)")
    add_output(parser, SOLUTIONS)


def solve(options: Options) -> int:
    """Find a solution, or the best one if there is a score."""
    problem = problem_of(options)
    vet_output(options, problem)
    start = solution_of(options, problem, "start")
    result = sw.solve(problem, start=start, **given(options, *SEARCH, "partial", "target"))
    try:
        reply(options, result, described(result))
    finally:
        write_result(options, result)
    return BY_STATUS[result.status]


def described(result: sw.Result) -> Iterator[str]:
    """The chart, what is left wanting, and how it was found."""
    if result.solution is not None:
        yield from chart(result.problem, result.solution)
        yield ""
    if result.unseated:
        yield from terminal.wrapped("Left out: ", result.unseated, ", ")
    yield from unmet(result.unmet)
    yield from map(str, result.tallies)
    if result.score is not None:
        gap = gap_in_words(result.score, result.bound)
        bound = f" (none can be better than {result.bound}), so {gap}" if gap else ""
        yield f"Score: {result.score}{bound}"
    yield f"{result.status}: {effort(result.stats)}"
    if result.reason:
        yield from result.reason.splitlines()
    elif result.status == "impossible":
        yield "`seatwise explain` says why."
    elif result.status == "unknown":
        yield "The search ended without an answer; allow it more with --time-limit."


def unmet(wishes: tuple[sw.Violation, ...]) -> list[str]:
    return bulleted("Wishes not met:", (f"{wish} ({counted(wish.points, 'point')})" for wish in wishes))


def list_solutions(options: Options) -> int:
    """Print every solution, each as soon as it is found."""
    problem = problem_of(options)
    found = sw.solutions(problem, **given(options, "backend", "limit", "time_limit", "seed"))
    opening, number, cut_short = '{"solutions": [', 0, False
    try:
        for solution in found:
            if options.json:
                terminal.write(f"{',' if number else opening}\n{json.dumps(plain(solution))}")
            else:
                terminal.say(_numbered(number + 1, problem, solution))
            number += 1
    except sw.OutOfTime:
        cut_short = True
    except KeyboardInterrupt:
        if not number:
            raise
        cut_short = True
    complete = not cut_short and number != options.limit
    if options.json:
        terminal.write(f'{"" if number else opening}\n], "count": {number}, "complete": {json.dumps(complete)}}}\n')
    else:
        terminal.say([counted(number, "solution") + ("" if complete else " so far; there may be more")])
    return Exit.NO_ANSWER if cut_short else Exit.NO if complete and not number else Exit.YES


def sample(options: Options) -> int:
    """Draw solutions at random, each as likely as any other."""
    problem = problem_of(options)
    vet_output(options, problem)
    result = sw.sample(problem, options.k, **given(options, "seed", "time_limit", "workers"))
    lines = [line for pair in enumerate(result.solutions, 1) for line in _numbered(pair[0], problem, pair[1])]
    fairness = "drawn uniformly" if result.uniform else "not drawn exactly uniformly"
    drawn = f"{counted(len(result.solutions), 'solution')}, {fairness}" if lines else result.status
    if options.output and len(result.solutions) > 1:
        terminal.warn("note: --output writes solution 1; a .json file lists the others too")
    try:
        reply(options, result, [*lines, f"{drawn}: {effort(result.stats)}", *(result.reason or "").splitlines()])
    finally:
        write_result(options, result)
    return BY_STATUS[result.status]


def _numbered(number: int, problem: sw.Problem, solution: Any) -> list[str]:
    return [f"Solution {number}", *chart(problem, solution), ""]
