"""What the browser reports, and what each gesture does to the plan or to the problem."""

from collections.abc import Sequence
from typing import Literal

from pydantic import FiniteFloat

from seatwise.editor import changes, forms, tables
from seatwise.editor.changes import Change
from seatwise.editor.draft import QUEEN, Draft, Refusal, SeatingDraft
from seatwise.models.common.value import Value
from seatwise.pictures.chart import Chart

SEAT, GUEST, TABLE = "seat:", "guest:", "table:"  # the kinds of spot; a guest may be named like a seat

Action = Literal[
    "move", "remove", "pin", "clear",  # of the plan
    "rule", "remove rule", "absent", "present", "table", "remove table", "shift table",  # of the problem
    "hint", "complete", "rearrange", "mend", "stop",
    "undo", "redo", "answer", "print", "details", "look",
]  # fmt: skip


class Gesture(Value):
    action: Action
    source: str | list[str] | None = None  # a spot, or a list of them that move as a group; or a question
    target: str | None = None  # a spot; or an answer, a kind of rule, a round or a view
    index: int | None = None  # of a rule or a table
    fields: forms.Fields = {}  # noqa: RUF012 - pydantic copies it
    offset: tuple[FiniteFloat, FiniteFloat] = (0, 0)  # pixels to the right and down
    round: str = ""  # that the page shows
    tab: str = ""  # names the page that sends it
    version: int | None = None  # of the plan and problem that the user was looking at
    turn: int | None = None  # of the view that the page has

    @property
    def sources(self) -> list[str]:
        return [self.source] if isinstance(self.source, str) else self.source or []


def moved(draft: Draft, gesture: Gesture) -> Draft:
    keys, target = gesture.sources, gesture.target or ""
    places = [place for place in _named(SEAT, keys) if place in draft.held]
    waiting = _named(GUEST, keys)
    goal = next(iter(_named(SEAT, [target])), None)
    match gesture.action:
        case "clear":
            return draft.cleared()
        case "pin":
            return draft.pin(places)
        case "remove":
            return draft.remove(places)
        case "move" if target.startswith(TABLE):
            return draft.gather(places, waiting, draft.empty_seat_at(target.removeprefix(TABLE)))
        case "move" if goal and isinstance(gesture.source, list):
            return draft.gather(places, waiting, draft.known(goal))
        case "move" if goal and places:
            return draft.move(places[0], draft.known(goal))
        case "move" if goal and (waiting or not keys):  # queens wait nowhere
            return draft.put(waiting[0] if waiting else QUEEN, draft.known(goal))
        case "move" if target and len(places) == len(keys) == 1:  # onto a guest who waits, and who takes the seat
            return draft.put(target.removeprefix(GUEST), places[0])
    return draft


def changed(draft: SeatingDraft, shown: str, chart: Chart, gesture: Gesture) -> Change:
    """`shown` is the round that the chart is of."""
    problem, held, keys = draft.problem, draft.of_round(shown).held, gesture.sources
    names = list(dict.fromkeys([*_named(GUEST, keys), *(held[seat] for seat in _named(SEAT, keys) if seat in held)]))
    match gesture.action, gesture.index:
        case "rule", None:
            kind = gesture.target or ""
            return changes.with_rule(kind, forms.rule_fields(problem, kind, gesture.fields))
        case "rule" | "remove rule", int(number) if number not in range(len(problem.rules)):
            raise Refusal("There is no such rule.")
        case "rule", int(number):
            return changes.with_fields(number, forms.rule_fields(problem, problem.rules[number].rule, gesture.fields))
        case "remove rule", int(number):
            return changes.without_rule(number)
        case "absent", _ if names:
            return changes.absent(problem, names, shown if gesture.target else "")
        case "present", _ if names:
            return changes.present(problem, names, shown)
        case "table", None:
            return tables.added(problem, forms.table_fields(gesture.fields))
        case "table", int(number):
            return tables.changed(problem, number, forms.table_fields(gesture.fields))
        case "remove table", int(number):
            return tables.removed(problem, number)
        case "shift table", int(number):
            return tables.shifted(chart, number, gesture.offset)
    raise Refusal("Select something first.")


def _named(kind: str, keys: Sequence[str]) -> list[str]:
    return [key.removeprefix(kind) for key in keys if key.startswith(kind)]
