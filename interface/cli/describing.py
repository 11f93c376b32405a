"""The commands for reading and editing a problem: show and schema."""

import json
from collections.abc import Iterator

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import Commands, Options, command, problem_of
from seatwise.cli.charts import board, overview, seats_and_links
from seatwise.cli.outputs import PICTURES, add_output, vet_output, write_picture
from seatwise.cli.replies import Exit, reply
from seatwise.models.common.errors import counted
from seatwise.models.formats.yaml_text import yaml_line
from seatwise.models.seating.rounds import round_title


def add_commands(commands: Commands) -> None:
    add_output(command(commands, "show", show), PICTURES)
    command(commands, "schema", schema, problem=False)


def show(options: Options) -> int:
    """Draw the problem as it was understood: seats, adjacency, guests and rules."""
    problem = problem_of(options)
    vet_output(options, problem)
    reply(options, problem, _described(problem))
    write_picture(options, problem)
    return Exit.YES


def _described(problem: sw.Problem) -> Iterator[str]:
    if isinstance(problem, sw.Queens):
        yield from board(problem, [dict(problem.placed).get(row) for row in range(problem.n)])
        per = "row, column and region" if problem.regions else "row and column"
        yield from ["", f"{counted(problem.n, 'queen')}, one in each {per}"]
        yield f"Attacks: {', '.join(problem.attacks) or 'no others'}"
        if len(dict(problem.placed)) < len(problem.placed):
            yield "A row holds several placed queens, and only its last is drawn."
    elif isinstance(problem, sw.Seating):
        yield from _room(problem)
        yield from _guests(problem)
        yield from _numbered("rule", problem.to_dict()["rules"])
    else:
        stored = problem.to_dict()
        yield counted(len(stored["variables"]), "variable")
        yield from (f"  {yaml_line(variable)}" for variable in stored["variables"])
        yield from _numbered("constraint", stored["constraints"])
        yield from (f"{key}: {yaml_line(stored[key])}" for key in ("maximize", "minimize") if key in stored)


def _room(problem: sw.Seating) -> Iterator[str]:
    room = problem.room
    pairs = room.count_pairs()
    yield from [f"{counted(len(room.seats), 'seat')}, {counted(pairs, 'adjacent pair')}", ""]
    yield from overview(problem.layout)
    yield from seats_and_links(problem.layout)
    if room.traits:
        yield ""
    for trait in room.traits:
        values = (f"{value} ({counted(seats.bit_count(), 'seat')})" for value, seats in room.having(trait).items())
        yield from terminal.wrapped(f"{trait}: ", values, ", ")
    if alone := [seat for seat, beside in zip(room.seats, room.related(), strict=True) if not beside]:
        yield from ["", *terminal.wrapped("Next to no other seat: ", alone, ", ")]


def _guests(problem: sw.Seating) -> Iterator[str]:
    heads, traits = problem.roster.headcount, list(problem.roster.values)
    spare = len(problem.room.seats) - heads
    fit = f", {counted(spare, 'seat')} to spare" if spare > 0 else f", {-spare:,} too many" if spare else ""
    yield from ["", counted(heads, "guest") + fit]
    rows = [["name", *traits]]
    for guest in problem.guests:
        values = (guest[trait] or "" for trait in traits)
        name = guest.name if guest.copies == 1 else f"{guest.name} x {guest.copies}"
        rows.append([name, *(value if isinstance(value, str) else f"[{', '.join(value)}]" for value in values)])
    yield from (f"  {line}" for line in terminal.table(rows))
    if problem.absent:
        yield from terminal.wrapped("Absent: ", problem.absent, ", ")
    if problem.rounds:
        yield from ["", *terminal.wrapped(f"{counted(len(problem.rounds), 'round')}: ", problem.rounds, ", ")]
    for name, away in problem.absent_in.items():
        yield from terminal.wrapped(f"Absent from {round_title(name)}: ", away, ", ")
    if problem.earlier:
        yield counted(len(problem.earlier), "earlier round")


def _numbered(noun: str, entries: list[dict[str, object]]) -> Iterator[str]:
    yield from ["", counted(len(entries), noun)]
    for number, entry in enumerate(entries):
        if isinstance(pairs := entry.get("pairs"), list) and len(pairs) > 4:
            entry = {**entry, "pairs": [*pairs[:3], f"and {len(pairs) - 3} more"]}
        yield f"  [{number}] {yaml_line(entry)}"


def schema(options: Options) -> int:
    """Print the JSON Schema of problem files, for editors."""
    from seatwise.models.storage.schema import schema

    terminal.write(json.dumps(schema(), indent=2) + "\n")
    return Exit.YES
