"""A replay of the textbook search, with a slider. It is plain HTML, so it needs no kernel once it is made."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import counted
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem, for_kind
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.backends.fixed_order import Order
from seatwise.solvers.backends.textbook import Step, Textbook
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.run import OutOfTime, Run, whole_option
from seatwise.solvers.runtime.watchdog import Enforced


class Frame(NamedTuple):
    placed: dict[Any, Any]  # a partial solution, as `check` takes it
    caption: str
    spot: str | None = None  # the seat, square or variable that has just changed


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay(Displayable):
    """The state of a search after each of its steps."""

    problem: Problem
    frames: tuple[Frame, ...]
    reason: str | None = None  # why it ends before the search does

    def __repr__(self) -> str:
        part = "partial, the first " if self.reason else ""
        return f"Replay({part}{len(self.frames) - 1} steps: {self.frames[-1].caption})"

    def _repr_html_(self) -> str:
        from seatwise.replay.player import player

        return player(self)


def replay(problem: Problem, *, order: Order | None = None, limit: int = 250, time_limit: float | None = 10) -> Replay:
    """The textbook search up to its first solution, or for `limit` steps, to show in a notebook."""
    limit, run = whole_option("limit", limit, 1), Run(time_limit, 1)
    steps: list[Step] = []

    def listen(step: Step) -> None:
        if step.action != "solution":
            if len(steps) == limit:
                raise OutOfTime
            steps.append(step)

    reason = None
    try:
        with Enforced(run):
            search = Textbook(order=order, listener=listen).solutions(lower(problem, by_seat=True).model, run)
            ending = "There is no solution." if next(search, None) is None else "Solved."
    except OutOfTime:
        ending = "The search goes on, but the replay ends here."
        option = "limit" if len(steps) == limit else "time_limit"
        reason = f"only the first {counted(len(steps), 'step')} of the search; replay(..., {option}=) shows more"
    frames, placements = [Frame({}, "Nothing is placed.")], 0
    for step in steps:
        placements += step.action == "place"
        frames.append(_after(problem, frames[-1], step, placements))
    frames[-1] = frames[-1]._replace(caption=f"{frames[-1].caption} {ending}")
    return Replay(problem=problem, frames=tuple(frames), reason=reason)


def _after(problem: Problem, frame: Frame, step: Step, placements: int) -> Frame:
    from seatwise.pictures.kinds import kind_of

    kind = kind_of(problem)
    where, what = for_kind(_ENTRIES, problem)(problem, step.variable or "", step.value or 0)
    spot, words = kind.spot(where, what), kind.entry.format(where, "nobody" if what is None else what)
    placed = {key: held for key, held in frame.placed.items() if key != where}
    if step.action == "remove":
        return Frame(placed, f"Dead end: take back {words}.", spot)
    return Frame(placed if what is None else placed | {where: what}, f"Placement {placements}: {words}.", spot)


def _seat_and_guest(problem: Seating, seat: str, guest: int) -> tuple[str, str | None]:
    names = problem.unrolled.roster.names
    return seat, problem.unrolled.own_name(names[guest]) if guest < len(names) else None


# A variable of the lowered Model and its value, as a key and a value of the problem's own solution.
_ENTRIES: dict[type, Callable[[Any, str, int], tuple[Any, Any]]] = {
    Seating: _seat_and_guest,
    Queens: lambda _, queen, column: (int(queen.removeprefix("q")), column),
    Model: lambda _, variable, value: (variable, value),
}
