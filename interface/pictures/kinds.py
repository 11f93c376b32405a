"""What differs between the pictures of a seating, of queens and of a Model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from seatwise.models.common.errors import counted, listing
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem, for_kind
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import round_title
from seatwise.models.seating.rules import Rule
from seatwise.models.seating.selectors import Via, Within
from seatwise.pictures.board import draw_board
from seatwise.pictures.chart import draw_chart, draw_overview
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import join
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import MARGIN, Drawing, moved, text
from seatwise.pictures.tiles import draw_tiles
from seatwise.solvers.advice.results import Explanation, Move

MOST_NAMED = 500  # seats in a notebook, where a picture is stored with every run


class Kind(NamedTuple):
    """A spot is what a diagram can mark: a seat, a square or a variable."""

    diagram: Callable[[Any, Scene], Drawing]
    size: Callable[[Any], str]
    rules: Callable[[Any], Sequence[str]]
    key: str  # the pattern of a solution's key in words
    entry: str  # and of a key with its value
    spot: Callable[[Any, Any], str]  # of a key with its value
    moved_to: Callable[[Move], str]
    at_fault: Callable[[Explanation], Sequence[str]]


def rule_in_words(rule: Rule) -> str:
    extras = [f"via {_relations(via)}" for via in rule.named_relations() if via != ("adjacent",)]
    if rule.weight:
        extras.append(f"a wish of weight {rule.weight}")
    if rule.rounds:
        extras.append(f"in {listing(map(round_title, rule.rounds))}")
    words = f"{rule.rule}: {rule.describe()}"
    return f"{words} ({'; '.join(extras)})" if extras else words


def _relations(via: Via) -> str:
    return listing((f"within {r.within:g}" if isinstance(r, Within) else r for r in via), last="or")


def _size(problem: Seating) -> str:
    words = f"{counted(problem.roster.headcount, 'guest')}, {counted(len(problem.room.seats), 'seat')}"
    return f"{words}, {counted(len(problem.rounds), 'round')}" if problem.rounds else words


_KINDS: dict[type, Kind] = {
    Seating: Kind(
        diagram=draw_chart,
        size=_size,
        rules=lambda problem: [rule_in_words(rule) for rule in problem.rules],
        key="{}",
        entry="{1} on {0}",
        spot=lambda seat, _: seat,
        moved_to=lambda move: str(move.new),
        at_fault=lambda explanation: explanation.seats,
    ),
    Queens: Kind(
        diagram=draw_board,
        size=lambda problem: counted(problem.n, "queen"),
        rules=lambda _: [],
        key="row {}",
        entry="a queen on row {0}, column {1}",
        spot=square_name,
        moved_to=lambda move: square_name(int(move.who.split()[-1]), int(move.new)),
        at_fault=lambda explanation: explanation.seats,
    ),
    Model: Kind(
        diagram=draw_tiles,
        size=lambda model: (
            f"{counted(len(model.variables), 'variable')}, {counted(len(model.constraints), 'constraint')}"
        ),
        rules=lambda model: [constraint.in_brief() for constraint in model.constraints],
        key="{}",
        entry="{0} = {1}",
        spot=lambda variable, _: variable,
        moved_to=lambda move: move.who,
        at_fault=lambda explanation: explanation.guests,
    ),
}


def kind_of(problem: Problem) -> Kind:
    return for_kind(_KINDS, problem)


def size_of(problem: Problem) -> str:
    return kind_of(problem).size(problem)


def is_too_large_to_name(problem: Problem) -> bool:
    return isinstance(problem, Seating) and len(problem.room.seats) * max(1, len(problem.rounds)) > MOST_NAMED


def drawn(scene: Scene, *, brief: bool = False) -> Drawing:
    """With `brief`, a very large room is drawn without its names."""
    problem: Any = scene.problem
    diagram: Callable[[Any, Scene], Drawing] = kind_of(problem).diagram
    if brief and is_too_large_to_name(problem):
        diagram = draw_overview
    if not (isinstance(problem, Seating) and problem.rounds):
        return diagram(problem, scene)
    if scene.solution is None and not scene.starred:  # the empty room is the same in each round
        return diagram(problem, scene)
    scenes = {round_title(name): scene.in_round(name) for name in problem.rounds}
    return _one_below_another({title: diagram(own.problem, own) for title, own in scenes.items()})


def _one_below_another(drawings: Mapping[str, Drawing]) -> Drawing:
    parts, y = [], 0.0
    for title, drawing in drawings.items():
        parts += [text((MARGIN, y + 22), title, 15, "bold left"), moved((0, y + 26), drawing.body)]
        y += 26 + drawing.height
    return Drawing(
        max(max(it.width, 1.1 * width_of(title, 15) + 2 * MARGIN) for title, it in drawings.items()), y, join(parts)
    )
