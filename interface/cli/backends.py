"""The command that lists the backends."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from seatwise.cli.arguments import Commands, Options, command
from seatwise.cli.replies import Exit, reply
from seatwise.solvers.backends import BUILT_IN, ENTRY_POINTS, outside_version
from seatwise.solvers.backends.outside.catalogue import PREFIX, SOLVERS
from seatwise.solvers.compare.tables import Table, aligned

EVERYTHING = ("solve", "optimise", "list", "count")


@dataclass(frozen=True)
class Listed:
    name: str
    installed: bool
    version: str | None
    can: tuple[str, ...] = EVERYTHING
    install: str | None = None  # the command, if it does not come with Seatwise


def add_commands(commands: Commands) -> None:
    parser = command(commands, "backends", backends, problem=False)
    parser.add_argument("--json", action="store_true", help="print the result as JSON and nothing else")


def backends(options: Options) -> int:
    """List the backends: whether each is installed, its version, what it can do, and how to install it."""
    found = [*_built_in(), *_outside(), *_plugged_in()]
    rows = [["backend", "installed", "version", "can", "install with"]]
    for own in found:
        can = ", ".join(own.can)
        rows.append([own.name, "yes" if own.installed else "no", own.version or "", can, own.install or ""])
    reply(options, found, aligned(Table(rows, words=5)))
    return Exit.YES


def _built_in() -> Iterator[Listed]:
    for name, entry in BUILT_IN.items():
        version = metadata.version(entry.package) if entry.is_installed else None
        can = EVERYTHING if entry.exact else ("find a good seating",)
        yield Listed(
            name, entry.is_installed, version, can, entry.needs and f'pip install "seatwise[{entry.needs[1]}]"'
        )


def _outside() -> Iterator[Listed]:
    """Those that are known here, and any other that CPMpy finds."""
    for name, solver in SOLVERS.items():
        if solver.package:
            version = outside_version(solver.package)
            yield Listed(PREFIX + name, version is not None, version, install=f"pip install {solver.requirement}")
    if outside_version("cpmpy"):
        from cpmpy import SolverLookup

        for name, interface in SolverLookup.base_solvers():
            if not (name in SOLVERS and SOLVERS[name].package) and interface.supported():
                yield Listed(PREFIX + name, True, interface.version())


def _plugged_in() -> Iterator[Listed]:
    for entry in metadata.entry_points(group=ENTRY_POINTS):
        yield Listed(entry.name, True, entry.dist.version if entry.dist else None)
