"""The editor's Python half: it makes the moves, and sends the browser a picture with spots to press."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from seatwise.models.common.errors import InputError, quote
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.pictures import formats
from seatwise.pictures.board import LARGEST_BOARD
from seatwise.pictures.cards import Cards
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.markup import join, printable
from seatwise.pictures.shapes import Box, Drawing
from seatwise.pictures.sheet import Sheet, drawn
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.solve.api import solve
from seatwise.solvers.tasks.advice.hint import hint
from seatwise.solvers.tasks.advice.starts import Start, entries, read_start
from seatwise.widget.draft import QUEEN, Draft, QueensDraft, Refusal, SeatingDraft

SEAT, GUEST = "seat:", "guest:"  # the two kinds of spot; a guest may be named like a seat


class Editor(anywidget.AnyWidget):  # type: ignore[misc]
    """A seating or a board to change by hand."""

    _esm = Path(__file__).with_name("editor.js").read_text("utf-8")
    _css = Path(__file__).with_name("editor.css").read_text("utf-8")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(self, problem: Problem, solution: Any, time_limit: float | None) -> None:
        Run(time_limit)  # refuses a bad limit now, and not at the first press
        first = _first_draft(problem, solution)
        super().__init__()
        self._drafts = [first]
        self._time_limit = time_limit
        self._show()
        self.on_msg(lambda _widget, gesture, _buffers: self._answer(**gesture))

    @property
    def solution(self) -> Any:
        """What is placed now, whether or not it is complete or valid."""
        return self.verdict.solution

    @property
    def verdict(self) -> Verdict:
        """The checker's word on it. Guests who still wait are not violations."""
        return self._drafts[-1].verdict

    def __repr__(self) -> str:
        return f"Editor({self.verdict.status})"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Adds a still picture, for readers of the saved notebook who have no kernel."""
        data, metadata = super()._repr_mimebundle_(**options)
        return {**data, "text/html": formats.as_output(sheet_of(self.verdict))}, metadata

    def _answer(self, action: str, source: str | None = None, target: str | None = None) -> None:
        """Act on a gesture. The browser waits for a new view, so every way out sends one."""
        draft, advice, message = self._drafts[-1], None, ""
        try:
            if action == "undo":
                del self._drafts[max(1, len(self._drafts) - 1) :]
            elif action == "hint":
                advice = sheet_of(hint(draft.problem, draft.verdict.solution, time_limit=self._time_limit))
                message = advice.note or f"{advice.title}."
            elif action in ("complete", "rearrange"):
                message = self._solve(draft if action == "complete" else draft.cleared())
            else:
                self._keep(_changed(draft, action, source or "", target or ""))
        except (Refusal, InputError) as refusal:
            message = str(refusal)
        except KeyboardInterrupt:
            message = "Interrupted."
        except Exception as error:
            message = f"That failed: {error!r}"
            raise
        finally:
            self._show(message, advice)

    def _keep(self, draft: Draft) -> None:
        if draft != self._drafts[-1]:
            self._drafts.append(draft)

    def _solve(self, kept: Draft) -> str:
        if kept.verdict.status == "broken":
            fault = next((v for v in kept.verdict.violations if not v.shortfall), kept.verdict.violations[0])
            raise Refusal(f"Mend this first: {fault}.")
        start = Start.of(kept.problem, entries(kept.verdict.solution))
        remainder, read = start.variant({})
        result = solve(remainder, time_limit=self._time_limit)
        if result.status == "impossible":
            raise Refusal("This cannot be completed. Hint says why.")
        if result.solution is None:
            raise Refusal("Nothing was found in the time allowed; edit(..., time_limit=) gives more.")
        self._keep(kept.completed(read(result.solution)))
        if not kept.problem.scored:
            return "Completed."
        proved = result.status == "optimal"
        return "Completed, with the best score left." if proved else "Completed; a better score may exist."

    def _show(self, message: str = "", advice: Sheet | None = None) -> None:
        draft = self._drafts[-1]
        sheet = sheet_of(draft.verdict)
        scene = replace(sheet.scenes[0], pinned=draft.pinned)
        if advice:
            pointer = advice.scenes[0]
            scene = replace(scene, starred=pointer.starred, starred_guests=pointer.starred_guests)
            sheet = replace(sheet, sections=[*sheet.sections, advice.sections[-1]])
        drawing = drawn(scene)
        self._view = {
            "turn": self._view.get("turn", 0) + 1,  # makes each view differ from the last, so it is sent
            "picture": formats.data_uri(drawing),
            "width": drawing.width,
            "height": drawing.height,
            "room": [
                max(box.x + box.width for box in drawing.seats.values()),
                max(box.y + box.height for box in drawing.seats.values()),
            ],
            "board": isinstance(draft, QueensDraft),
            "spots": list(_spots(draft, drawing)),
            "heading": str(formats.heading(sheet)),
            "lists": str(join(formats.lists(sheet, formats.MOST_LISTED))),
            "message": printable(message),
            "undo": len(self._drafts) > 1,
        }


def _first_draft(problem: Problem, solution: Any) -> Draft:
    if not isinstance(problem, Seating | Queens):
        raise InputError(f"the editor takes a seating or queens, not {quote(problem)}")
    if isinstance(problem, Queens) and problem.n > LARGEST_BOARD:
        raise InputError(f"this board is too large to edit by hand; keep n to {LARGEST_BOARD}")
    given = getattr(solution, "solution", solution)  # a result or a verdict stands for its solution
    verdict = read_start(problem, {} if given is None else given)
    if isinstance(problem, Queens):
        return QueensDraft.of(problem, dict(enumerate(verdict.solution)))
    return SeatingDraft(problem, verdict.solution)


def _changed(draft: Draft, action: str, source: str, target: str) -> Draft:
    place, goal = source.removeprefix(SEAT), target.removeprefix(SEAT)
    seated = source.startswith(SEAT) and place in draft.held
    match action:
        case "clear":
            return draft.cleared()
        case "pin" if seated:
            return draft.pin(place)
        case "remove" if seated:
            return draft.remove(place)
        case "move" if seated and target.startswith(SEAT):
            return draft.move(place, goal)
        case "move" if seated:  # onto a guest who waits, and who takes the seat
            return draft.put(target.removeprefix(GUEST), place)
        case "move" if target.startswith(SEAT) and not source.startswith(SEAT):
            return draft.put(source.removeprefix(GUEST) or QUEEN, goal)
    return draft


def _spots(draft: Draft, drawing: Drawing) -> Iterator[dict[str, Any]]:
    traits = {}
    if isinstance(draft.problem, Seating):
        cards = Cards(draft.problem)
        traits = {name: cards.describe(guest) for name, guest in draft.problem.roster.index.items()}

    def spot(key: str, label: str, box: Box, who: str | None, **state: bool) -> dict[str, Any]:
        words = {"label": printable(label), "title": printable(traits.get(who or "", label))}
        return {"key": key, "box": list(box), "taken": who is not None, **words, **state}

    for place, box in drawing.seats.items():
        who, pinned = draft.held.get(place), place in draft.pinned
        yield spot(SEAT + place, f"{place}: {who or 'empty'}{', pinned' * pinned}", box, who, seat=True, pinned=pinned)
    for name, box in drawing.waiting.items():
        yield spot(GUEST + name, f"{name}: no seat", box, name)
