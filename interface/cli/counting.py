"""The count command."""

import seatwise as sw
from seatwise.cli.arguments import Commands, Options, command, executor_of, given, problem_of
from seatwise.cli.batch import count_batch
from seatwise.cli.replies import Exit, effort, reply


def add_commands(commands: Commands) -> None:
    parser = command(commands, "count", count, "backend", "time_limit", "workers")
    parser.add_argument("--up-to-symmetry", action="store_true", help="count turned and mirrored ones as one")
    parser.add_argument("--checkpoint", metavar="FILE", help="record progress here, and resume from it")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="count on the Dask cluster at tcp://HOST:PORT")
    parser.add_argument("--batch", action="store_true", help="queens: read a number of cases and each n")


def count(options: Options) -> int:
    """Count the solutions exactly."""
    problem = problem_of(options)
    keywords = given(options, "backend", "time_limit", "workers", "up_to_symmetry", "checkpoint")
    with executor_of(options) as executor:
        if options.batch:
            return count_batch(options, keywords | {"executor": executor})
        result = sw.count(problem, executor=executor, **keywords)
    quality = "exact" if result.exact else "not exact"
    if result.up_to_symmetry:
        quality += ", up to symmetry"
    number = str(result.count) if result.exact else f"at least {result.count}"
    why = (result.reason or "").splitlines()
    reply(options, result, [number, f"{quality}: {effort(result.stats)}", *why])
    return Exit.YES if result.exact else Exit.NO_ANSWER
