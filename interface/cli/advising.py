"""The commands for when not everyone fits: explain, hint and repair."""

from collections.abc import Iterator
from itertools import chain

import seatwise as sw
from seatwise.cli.arguments import SEARCH, Commands, Options, add_solution, command, given, problem_of, solution_of
from seatwise.cli.charts import chart
from seatwise.cli.outputs import PICTURES, SOLUTIONS, add_output, vet_output, write_picture, write_result
from seatwise.cli.replies import BY_STATUS, Exit, bulleted, effort, reply
from seatwise.cli.solving import described
from seatwise.cli.terminal import padded, width, wrapped
from seatwise.pictures import needs_report


def add_commands(commands: Commands) -> None:
    add_output(command(commands, "explain", explain, *SEARCH), PICTURES)
    add_solution(command(commands, "hint", hint, *SEARCH), "who is seated so far", optional=True)
    parser = command(commands, "repair", repair, *SEARCH)
    add_solution(parser, "the solution to mend")
    parser.add_argument("--after", metavar="ROUND", help="leave this round alone, and those before it")
    add_output(parser, SOLUTIONS)


def explain(options: Options) -> int:
    """Say why there is no solution."""
    problem = problem_of(options)
    vet_output(options, problem)
    if options.output and isinstance(problem, sw.Seating) and "report" not in options.view:
        raise needs_report()
    found = sw.explain(problem, **given(options, *SEARCH))
    reply(options, found, [*found.reason.splitlines(), "", f"{found.status}: {effort(found.stats)}"])
    write_picture(options, found)
    return Exit.NO_ANSWER if found.status == "unknown" else Exit.YES


def hint(options: Options) -> int:
    """Say whether a start can be completed, and give a safe next move."""
    problem = problem_of(options)
    found = sw.hint(problem, solution_of(options, problem), **given(options, *SEARCH))
    reply(options, found, _advised(found))
    return BY_STATUS[found.status]


def _advised(found: sw.Hint) -> Iterator[str]:
    yield from chart(found.problem, found.seated)
    yield ""
    prefix = "row " if isinstance(found.problem, sw.Queens) else ""
    if any(found.candidates.values()):
        yield "Safe choices:" if found.exact else "Safe choices found in the time (there may be more):"
        margin = max(width(f"{prefix}{place}") for place in found.candidates)
        for place, choices in found.candidates.items():
            label = f"  {padded(f'{prefix}{place}', margin)}  "
            yield from wrapped(label, list(map(str, choices)) or ["none"], ", ")
    if found.move:
        forms = {sw.Seating: "{1} takes {0}", sw.Queens: "a queen in row {0}, column {1}"}
        yield "Next move: " + forms.get(type(found.problem), "{0} = {1}").format(*found.move)
    yield from (found.reason or "").splitlines()
    yield f"{found.status}: {effort(found.stats)}"


def repair(options: Options) -> int:
    """Make a solution valid by moving as few guests as possible."""
    problem = problem_of(options)
    vet_output(options, problem)
    result = sw.repair(problem, solution_of(options, problem), **given(options, *SEARCH, "after"))
    moves = bulleted("Moves:", result.moves) or ["Nobody has to move."]
    for heading, names in (("Newly placed: ", result.arrived), ("Seats given up by: ", result.cancelled)):
        moves += wrapped(heading, names, ", ") if names else ()
    try:
        reply(options, result, chain([] if result.solution is None else [*moves, ""], described(result)))
    finally:
        write_result(options, result)
    return BY_STATUS[result.status]
