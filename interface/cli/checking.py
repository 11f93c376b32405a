"""The commands that judge answers: check and cross-check."""

from collections.abc import Iterator

import seatwise as sw
from seatwise.cli.arguments import Commands, Options, add_solution, command, given, problem_of, solution_of
from seatwise.cli.backend_words import backends_of
from seatwise.cli.charts import chart
from seatwise.cli.outputs import PICTURES, add_output, vet_output, write_picture
from seatwise.cli.replies import BY_STATUS, Exit, bulleted, reply
from seatwise.cli.solving import unmet
from seatwise.cli.terminal import wrapped
from seatwise.models.common.errors import counted


def add_commands(commands: Commands) -> None:
    parser = command(commands, "check", check)
    add_solution(parser, "the solution to judge")
    parser.add_argument("--partial", action="store_true", help="accept a legal start")
    add_output(parser, PICTURES)
    parser = command(commands, "cross-check", cross_check, "time_limit", "workers", "seed")
    parser.add_argument("--backends", nargs="+", metavar="NAME", help="two or more, with spaces or commas")
    parser.add_argument("--checkpoint", metavar="FILE", help="audit this count by recounting some pieces")


def check(options: Options) -> int:
    """Judge a solution against the problem as it is written."""
    problem = problem_of(options)
    vet_output(options, problem)
    verdict = sw.check(problem, solution_of(options, problem), partial=options.partial)
    reply(options, verdict, _judged(verdict))
    write_picture(options, verdict)
    return Exit.YES if verdict.ok else Exit.NO


def _judged(verdict: sw.Verdict) -> Iterator[str]:
    yield from chart(verdict.problem, verdict.solution)
    yield ""
    yield from bulleted("Violations:", (f"{_source(fault)}: {fault}" for fault in verdict.violations))
    if verdict.ok and verdict.unseated:
        yield from wrapped("Left out: ", verdict.unseated, ", ")
    yield from unmet(verdict.unmet)
    yield from map(str, verdict.tallies)
    if verdict.score is not None:
        yield f"Score: {verdict.score}"
    yield {
        "valid": "valid",
        "unfinished": "unfinished: all that is placed so far is legal; `seatwise hint` gives a next move",
        "broken": f"broken: {counted(len(verdict.violations), 'violation')}",
    }[verdict.status]


def _source(fault: sw.Violation) -> str:
    return fault.rule if fault.index is None else f"{fault.rule} [{fault.index}]"


def cross_check(options: Options) -> int:
    """Have independent backends answer, and compare what they say."""
    keywords = given(options, "time_limit", "workers", "seed", "checkpoint")
    if options.backends:
        keywords["backends"] = list(backends_of(options.backends).values())
    report = sw.cross_check(problem_of(options), **keywords)
    reply(options, report, str(report).splitlines())
    return BY_STATUS[report.status]
