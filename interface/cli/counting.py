"""The count command."""

import seatwise as sw
from seatwise.cli.arguments import Commands, Options, command, given, problem_of
from seatwise.cli.replies import Exit, effort, reply


def add_commands(commands: Commands) -> None:
    command(commands, "count", count, "backend", "time_limit", "workers")


def count(options: Options) -> int:
    """Count the solutions exactly."""
    result = sw.count(problem_of(options), **given(options, "backend", "time_limit", "workers"))
    number = str(result.count) if result.exact else f"at least {result.count}"
    reply(options, result, [number, f"{'exact' if result.exact else 'not exact'}: {effort(result.stats)}"])
    return Exit.YES if result.exact else Exit.NO_ANSWER
