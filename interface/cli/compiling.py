"""The compile command."""

from seatwise.cli import terminal
from seatwise.cli.arguments import Commands, Options, command, given
from seatwise.cli.replies import Exit


def add_commands(commands: Commands) -> None:
    command(commands, "compile", compile_kernels, "workers", problem=False)


def compile_kernels(options: Options) -> int:
    """Compile every kernel now, so that no later run has to."""
    from seatwise.solvers.compiling import compile_all

    folder = compile_all(**given(options, "workers"))
    terminal.say([f"compiled into {folder}" if folder else "everything is compiled already"])
    return Exit.YES
