"""The file that keeps an editor's plan and pins."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from pathlib import Path

from seatwise.editor.draft import Draft, QueensDraft, SeatingDraft
from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, read_bytes
from seatwise.models.formats.notes import listening
from seatwise.models.formats.saving import save_file
from seatwise.models.problem.solutions import pins_of
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.storage.solutions import check_suffix, is_spare, load_solution, solution_bytes
from seatwise.solvers.advice.starts import entries


class PlanFile:
    """The file is spare only while it is as this editor wrote it, or read it whole."""

    def __init__(self, path: FileName) -> None:
        check_suffix(path)
        self.name, self._path = os.fspath(path), Path(path).absolute()  # a later cell may change directory
        if not self._path.parent.is_dir():
            raise InputError("there is no such folder; make it, or choose another path", file=self.name)
        self._spare = b""

    def load(self, problem: Seating | Queens) -> tuple[Draft, list[str]] | None:
        """What still fits the problem, and remarks on all that does not; None if there is no file yet."""
        if not self._path.exists():
            return None
        remarks: list[str] = []
        found = read_bytes(self._path)
        with listening(remarks.append):
            stored = load_solution(problem, self.name)
            draft = _FITTING[type(problem)](problem, entries(stored), pins_of(stored), remarks)
            with suppress(InputError):
                if not remarks and is_spare(draft.verdict, draft.pins, {}, self._path):
                    self._spare = found
        return draft, list(dict.fromkeys(remarks))

    def keep(self) -> None:
        """Have the next save copy the file first."""
        self._spare = b""

    def save(self, draft: Draft) -> list[str]:
        """Returns a sentence on the copy, if one was made."""
        data, notes = solution_bytes(draft.verdict, self._path, draft.pins, {}), list[str]()
        with listening(notes.append):
            save_file(self._path, data, lambda old: read_bytes(old) == self._spare)
        self._spare = data
        return [sentence.replace(str(self._path), self.name) for sentence in notes]


def _fitting_guests(problem: Seating, plan: Mapping[str, str], pins: Set[str], remarks: list[str]) -> Draft:
    room, roster = problem.room, problem.roster
    seated: Counter[str] = Counter()
    kept, own_name = {}, roster.names_in_plan(plan.values())
    for seat in sorted(plan, key=lambda seat: seat not in pins):  # of a guest's seats, the pinned stay
        name = own_name(plan[seat])
        if name not in roster.index:
            misfit = "is absent" if name in roster.absent else "is no longer on the list"
        elif seat not in room.index:
            misfit = "has no seat now, as that seat is gone"
        elif seated[name] == roster.copies[roster.index[name]]:
            misfit = "has enough seats without it"
        else:
            kept[seat], seated[name] = name, seated[name] + 1
            continue
        remarks.append(f"{name} ({seat}{', pinned' if seat in pins else ''}) {misfit}")
    remarks += [f"the pin on {seat} holds nobody" for seat in sorted(pins) if seat not in plan]
    return SeatingDraft(problem, kept, frozenset(pins).intersection(kept))


def _fitting_queens(problem: Queens, plan: Mapping[int, int], pins: Set[int], remarks: list[str]) -> Draft:
    given = dict(problem.placed)
    kept = {}
    for row, column in plan.items():
        if not (0 <= row < problem.n and 0 <= column < problem.n):
            remarks.append(f"the queen on {square_name(row, column)} is off the board")
        elif given.get(row, column) != column:
            remarks.append(f"the queen on {square_name(row, column)} gives way to the problem's own")
        else:
            kept[row] = column
    return QueensDraft.of(problem, kept, frozenset(pins).intersection(kept))


_FITTING: dict[type, Callable[..., Draft]] = {Seating: _fitting_guests, Queens: _fitting_queens}
