"""The editor's Python half: it answers the browser's gestures, keeps their history, and saves."""

import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from seatwise.editor.draft import Draft, Refusal, draft_of
from seatwise.editor.gestures import changed
from seatwise.editor.plan_file import PlanFile
from seatwise.editor.view import Painter, still
from seatwise.models.common.errors import InputError, quote
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem
from seatwise.models.problem.solutions import pins_of, with_pins
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.pictures.board import LARGEST_BOARD
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.markup import printable
from seatwise.pictures.sheet import Section, Sheet
from seatwise.solvers.advice.hint import hint
from seatwise.solvers.advice.starts import Start, entries, read_start
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.solve.api import solve

_SCRIPTS = "dragging.js", "finding.js", "editor.js"  # anywidget takes one module
_NOT_SAVING = 'Nothing is being saved: running the cell again loses every move. Give edit() save_to="plan.json".'


class Editor(anywidget.AnyWidget):  # type: ignore[misc]
    """A seating or a board to change by hand."""

    _esm = "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in _SCRIPTS)
    _css = Path(__file__).with_name("editor.css").read_text("utf-8")
    # The spots travel as text, as ipywidgets would search each of them for binary buffers.
    _view = traitlets.Dict().tag(sync=True, to_json=lambda view, _: view | {"spots": json.dumps(view.get("spots"))})

    def __init__(self, problem: Problem, solution: Any, time_limit: float | None, save_to: FileName | None) -> None:
        Run(time_limit)  # refuses a bad limit now, and not at the first press
        if not isinstance(problem, Seating | Queens):
            raise InputError(f"the editor takes a seating or queens, not {quote(problem)}")
        if isinstance(problem, Queens) and problem.n > LARGEST_BOARD:
            raise InputError(f"this board is too large to edit by hand; keep n to {LARGEST_BOARD}")
        file = None if save_to is None else PlanFile(save_to)
        resumed = file.load(problem) if file else None
        first, misfits = resumed or (_first_draft(problem, solution), [])
        super().__init__()
        self._draft, self._file, self._time_limit = first, file, time_limit
        self._past: list[Draft] = []
        self._undone: list[Draft] = []
        self._painter, self._still = Painter(problem), DisplayHandle(f"sw-{secrets.token_hex(8)}")
        self._displayed = False
        self._copies: list[tuple[str, str]] = []  # the latest first
        on_reading = Section("On reading the file", [("", misfit) for misfit in misfits])
        self._notices = [on_reading, Section("Copies", self._copies)]
        self._saving = "off", _NOT_SAVING
        if file:
            origin = "Started from the plan saved there." if resumed else ""
            self._saving = "on", f"Every move is saved to {file.name}. {origin}".strip()
        self._show()
        self.on_msg(lambda _widget, gesture, _buffers: self._answer(**gesture))

    @property
    def solution(self) -> Any:
        """What is placed now, whether or not it is complete or valid, with its pins."""
        return with_pins(self.verdict.solution, self._draft.pins)

    @property
    def verdict(self) -> Verdict:
        """The checker's word on it. Guests who still wait are not violations."""
        return self._draft.verdict

    def __repr__(self) -> str:
        return f"Editor({self.verdict.status})"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)
        return {**data, "text/html": still(self._view)}, metadata

    def _ipython_display_(self) -> None:
        """The still picture is an output of its own, as JupyterLab shows nothing else of one that has a widget."""
        data, metadata = self._repr_mimebundle_()
        picture = {"text/html": data.pop("text/html")}
        display(data, metadata=metadata, raw=True)
        self._still.display(picture, raw=True)
        self._displayed = True

    def _answer(self, action: str, source: str | list[str] | None = None, target: str | None = None) -> None:
        """Act on a gesture. The browser waits for a new view, so every way out sends one."""
        draft, advice, message = self._draft, None, ""
        try:
            if action == "undo":
                message = self._travel(self._past, self._undone)
            elif action == "redo":
                message = self._travel(self._undone, self._past)
            elif action == "hint":
                with self._heartbeat():
                    advice = sheet_of(hint(draft.problem, draft.verdict.solution, time_limit=self._time_limit))
                message = advice.note or f"{advice.title}."
            elif action in ("complete", "rearrange"):
                with self._heartbeat():
                    message = self._solve(draft if action == "complete" else draft.cleared())
            else:
                self._keep(changed(draft, action, source, target))
                message = self._draft.outcome(draft)
        except (Refusal, InputError) as refusal:
            message = str(refusal)
        except KeyboardInterrupt:
            message = "Interrupted."
        except Exception as error:
            message = f"That failed: {error!r}"
            raise
        finally:
            if self._file and self._draft is not draft and _starts_afresh(action, draft, self._draft):
                self._file.keep()
            if self._draft is not draft or self._saving[0] == "failed":
                self._save()
            self._show(message, advice)

    def _keep(self, draft: Draft) -> None:
        if draft != self._draft:
            self._travel([draft], self._past)
            self._undone.clear()

    def _travel(self, ahead: list[Draft], behind: list[Draft]) -> str:
        if not ahead:
            return ""
        left, self._draft = self._draft, ahead.pop()
        behind.append(replace(left))  # without its verdict, which is far larger than itself
        return self._draft.outcome(left)

    def _save(self) -> None:
        if self._file is None:
            return
        try:
            copies = self._file.save(self._draft)
        except InputError as error:
            self._saving = "failed", f"Not saved: {self._file.name} {error.cause}. The next move tries again."
            return
        self._saving = "on", f"Saved to {self._file.name}."
        self._copies[:0] = [("", words) for words in copies]

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        """A beat a second tells the browser a long search from a kernel that is gone."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(1):
                self.send("searching")

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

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
        state, words = self._saving
        self._view = self._painter.view(self._draft, advice, self._notices) | {
            "turn": self._view.get("turn", 0) + 1,  # makes each view differ from the last, so it is sent
            "message": printable(message),
            "saving": [state, printable(words)],
            "still": self._still.display_id,
            "undo": bool(self._past),
            "redo": bool(self._undone),
        }
        if self._displayed:
            self._still.update({"text/html": still(self._view)}, raw=True)


def _first_draft(problem: Seating | Queens, solution: Any) -> Draft:
    given = getattr(solution, "solution", solution)  # a result or a verdict stands for its solution
    verdict = read_start(problem, {} if given is None else given)
    return draft_of(problem, with_pins(verdict.solution, pins_of(given)), [])


def _starts_afresh(action: str, before: Draft, after: Draft) -> bool:
    """Whether the plan is given up, and not just changed. Removing most of its guests at once is as good as Clear."""
    lost = len(before.held) - len(after.held)
    return bool(before.held) and (action in ("clear", "rearrange") or lost > max(1, len(after.held)))
