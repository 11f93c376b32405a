"""The problem and the plan that are being edited: their history, and keeping their files in step."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from seatwise.editor import changes
from seatwise.editor.changes import Change
from seatwise.editor.draft import Draft, SeatingDraft, draft_of
from seatwise.editor.plan_file import PlanFile
from seatwise.editor.problem_file import Data, ProblemFile, apply_safely, problem_at
from seatwise.editor.questions import NoTables
from seatwise.editor.tables import require_same_selections
from seatwise.models.common.errors import InputError, NoSuchGuests, listing, quote
from seatwise.models.formats.disk import FileName
from seatwise.models.formats.doubts import DoubtError
from seatwise.models.formats.notes import listening
from seatwise.models.problem.base import Problem
from seatwise.models.problem.solutions import pins_of, with_pins
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.storage.problems import file_of, parse
from seatwise.pictures.board import LARGEST_BOARD
from seatwise.solvers.advice.starts import read_start

ASKED = DoubtError, NoSuchGuests, NoTables  # faults that a user can mend by answering
_NOT_SAVING = 'Nothing is being saved: running the cell again loses every move. Give edit() save_to="plan.json".'


class State(NamedTuple):
    draft: Draft | None  # None until the problem has been read once
    content: bytes = b""  # of the problem's file
    fault: InputError | None = None  # why that cannot be read. The draft then has the last problem that could


class Documents:
    def __init__(self, problem: Problem | FileName, solution: Any, save_to: FileName | None) -> None:
        self.plan_file = None if save_to is None else PlanFile(save_to)
        self.problem_file = _file_for(problem)
        if save_to is not None and self.problem_file and self.problem_file.holds(save_to):
            raise InputError(
                "this is the problem or one of its sheets; give the plan a file of its own", file=str(save_to)
            )
        self.past: list[State] = []
        self.undone: list[State] = []
        self.notices: dict[str, list[str]] = {}  # by heading
        self.saving = (
            ("on", f"Every move is saved to {self.plan_file.name}.") if self.plan_file else ("off", _NOT_SAVING)
        )
        self._first_solution, self._respelt = solution, dict[str, str]()
        self.state = State(None, self.problem_file.content if self.problem_file else b"")
        try:
            read = problem if isinstance(problem, Problem) else self._problem(self.state.content)
        except ASKED as fault:
            self.state = self.state._replace(fault=fault)
        else:
            self.state = self.state._replace(draft=self._first_draft(read))

    @property
    def draft(self) -> Draft:
        if self.state.draft is None:
            assert self.state.fault
            raise self.state.fault
        return self.state.draft

    @property
    def folder(self) -> str:
        return f"{self.problem_file.path.parent}{os.sep}" if self.problem_file else ""

    def data(self) -> Data:
        """Of the draft's problem, as it was typed if that is known."""
        file = None if self.state.fault else self.problem_file
        data: Data = file.data() if file else self.draft.problem.to_dict()
        return data

    def keep(self, draft: Draft, *, is_given_up: bool = False) -> None:
        """A plan that is given up, and not just changed, is copied first."""
        if draft != self.state.draft:
            if self.plan_file and is_given_up:
                self.plan_file.keep()
            self._record(self.state._replace(draft=draft))

    def change(self, change: Change) -> None:
        """One that makes a sound problem wrong is refused."""
        content = self.problem_file.changed(change.apply) if self.problem_file else b""
        try:
            problem = self._problem(content) if self.problem_file else self._changed_in_memory(change)
        except InputError as fault:
            if not self.state.fault and not (self.problem_file and isinstance(fault, DoubtError)):
                raise
            self._record(State(self.state.draft, content, fault))
            self._respelt |= change.guests
        else:
            if change.keeps_selections and isinstance(problem, Seating):
                require_same_selections(self.draft.problem, problem, change.tables)
            self._record(State(self._fitted(problem, change.tables, change.guests, []), content))

    def undo(self) -> None:
        self._travel(self.past, self.undone)

    def redo(self) -> None:
        self._travel(self.undone, self.past)

    def open_saved_plan(self) -> None:
        if self.plan_file and (found := self.plan_file.load(self.draft.problem)):
            self.notices["On reading the file"] = found[1]
            self.past.append(self.state)
            self.undone.clear()
            self.state = self.state._replace(draft=found[0])

    def follow_the_disk(self) -> str | None:
        """Read the problem again if any of its files has changed, and say so. The plan is kept as far as it fits."""
        if not self.problem_file or not (names := self.problem_file.changes()):
            return None
        before, remarks = self.state, list[str]()
        try:
            self.problem_file.read()
            draft = self._fitted(self._problem(self.problem_file.content), {}, {}, remarks)
            self.state = State(draft, self.problem_file.content)
        except InputError as fault:
            self.state = State(before.draft, self.problem_file.content, fault)
        if self.state == before:
            return None
        self.past, self.undone = [], []  # going back would undo what was done elsewhere
        news = f"{listing(names)} changed on disk"
        if isinstance(before.draft, SeatingDraft) and isinstance(self.state.draft, SeatingDraft):
            self.notices["Changed on disk"] = [*changes.differences(before.draft.problem, self.draft.problem), *remarks]
        if self.plan_file and remarks:
            self.plan_file.keep()
        return f"{news}. The plan is kept. {self.draft.losses(before.draft)}".strip() if before.draft else f"{news}."

    def save_plan(self) -> None:
        if self.plan_file is None or self.state.draft is None:
            return
        try:
            copies = self.plan_file.save(self.state.draft)
        except InputError as error:
            self.saving = "failed", f"Not saved: {self.plan_file.name} {error.cause}. The next move tries again."
        else:
            self.saving = "on", f"Saved to {self.plan_file.name}."
            self.notices["Copies"] = [*copies, *self.notices.get("Copies", ())]

    def _record(self, state: State) -> None:
        self._travel([state], self.past)
        self.undone.clear()

    def _travel(self, ahead: list[State], behind: list[State]) -> None:
        if not ahead:
            return
        if self.problem_file:
            with listening(lambda note: self.notices.setdefault("Copies", []).insert(0, note)):
                self.problem_file.write(ahead[-1].content)
        left, self.state = self.state, ahead.pop()
        behind.append(left._replace(draft=left.draft and replace(left.draft)))  # without its verdict, which is large
        if self.state.draft and (left.draft or self.state.draft.held):
            self.save_plan()

    def _problem(self, content: bytes) -> Problem:
        assert self.problem_file
        try:
            return self.problem_file.problem(content)
        except InputError:
            data = self.problem_file.data(content)
            if not isinstance(data, dict) or data.get("kind") != "seating" or "layout" in data:
                raise
        with_a_seat = self.problem_file.changed(lambda data: data.update(layout={"ring": 1}, rules=[]), content)
        guests = self.problem_file.problem(with_a_seat)
        assert isinstance(guests, Seating)
        raise NoTables(guests)

    def _changed_in_memory(self, change: Change) -> Problem:
        apply_safely(change.apply, data := self.data())
        with listening(lambda _: None):
            return parse(data)

    def _fitted(
        self, problem: Problem, tables: Mapping[str, str], guests: Mapping[str, str], remarks: list[str]
    ) -> Draft:
        draft = self.state.draft or self._first_draft(problem)
        guests, self._respelt = self._respelt | dict(guests), {}
        if isinstance(draft, SeatingDraft) and isinstance(problem, Seating):
            return draft.refitted(problem, tables, guests, remarks)
        if type(problem) is not type(draft.problem):
            raise InputError("the problem is of another kind now; open the editor again")
        return draft_of(_editable(problem), draft.solution, remarks)

    def _first_draft(self, problem: Problem) -> Draft:
        problem = _editable(problem)
        if self.plan_file and (found := self.plan_file.load(problem)):
            self.notices["On reading the file"] = found[1]
            self.saving = "on", f"Every move is saved to {self.plan_file.name}. Started from the plan saved there."
            return found[0]
        given = getattr(self._first_solution, "solution", self._first_solution)  # a result stands for its solution
        verdict = read_start(problem, {} if given is None else given)
        return draft_of(problem, with_pins(verdict.solution, pins_of(given)), [])


def _editable(problem: Problem) -> Seating | Queens:
    if not isinstance(problem, Seating | Queens):
        raise InputError(f"the editor takes a seating or queens, not {quote(problem)}")
    if isinstance(problem, Queens) and problem.n > LARGEST_BOARD:
        raise InputError(f"this board is too large to edit by hand; keep n to {LARGEST_BOARD}")
    return problem


def _file_for(problem: Problem | FileName) -> ProblemFile | None:
    """A problem that was loaded has its file, for as long as that still holds it."""
    if not isinstance(problem, Problem):
        (file := ProblemFile(problem_at(problem))).read()
        return file
    if path := file_of(problem):
        with suppress(InputError):
            (file := ProblemFile(path)).read()
            return file if file.problem(file.content) == problem else None
    return None
