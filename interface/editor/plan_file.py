"""The file that keeps an editor's plan and pins."""

import io
import os
import zipfile
from collections import Counter
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from seatwise.editor.draft import Draft, QueensDraft, SeatingDraft
from seatwise.models.common.errors import InputError
from seatwise.models.common.spelling import speller
from seatwise.models.formats.disk import FileName, read_bytes, write_atomically
from seatwise.models.formats.notes import listening
from seatwise.models.queens import Queens, square_name
from seatwise.models.seating import Seating
from seatwise.models.storage.solutions import check_suffix, load_pins, load_solution, solution_bytes
from seatwise.solvers.advice.starts import entries


class PlanFile:
    """It overwrites only what the editor could write again. Anything else is first copied to a file of its own."""

    def __init__(self, path: FileName) -> None:
        check_suffix(path)
        self.name, self._path = os.fspath(path), Path(path).absolute()  # a later cell may change directory
        if not self._path.parent.is_dir():
            raise InputError("there is no such folder; make it, or choose another path", file=self.name)
        self._known = b""

    def load(self, problem: Seating | Queens) -> tuple[Draft, list[str]] | None:
        """What still fits the problem, and remarks on all that does not; None if there is no file yet."""
        if not self._path.exists():
            return None
        remarks: list[str] = []
        with listening(remarks.append):
            plan, pins = entries(load_solution(problem, self.name)), set(load_pins(problem, self.name))
        draft: Draft
        if isinstance(problem, Queens):
            draft = _fitting_queens(problem, plan, pins, remarks)
        else:
            draft = _fitting_guests(problem, plan, pins, remarks)
        self._known = solution_bytes(draft.verdict, self._path, draft.pins)
        return draft, list(dict.fromkeys(remarks))

    def save(self, draft: Draft) -> str | None:
        """Returns the name of the copy, if one had to be made."""
        data, copy = solution_bytes(draft.verdict, self._path, draft.pins), None
        if self._path.exists() and not _same(found := read_bytes(self._path), self._known):
            copies = (self._path.with_stem(f"{self._path.stem}.old{number}") for number in count(1))
            copy = next(path for path in copies if not path.exists())
            write_atomically(copy, found)
            self._known = found
        write_atomically(self._path, data)
        self._known = data
        return copy.name if copy else None


def _fitting_guests(problem: Seating, plan: Mapping[str, str], pins: set[str], remarks: list[str]) -> Draft:
    room, roster = problem.room, problem.roster
    seated: Counter[str] = Counter()
    kept = {}
    spell, spell_name = speller(room.seats), speller(roster.known_names)
    for typed in sorted(plan, key=lambda typed: spell(typed) not in pins):  # of a guest's seats, the pinned stay
        seat, name = spell(typed), roster.name(spell_name(plan[typed]))
        if name not in roster.index:
            misfit = "is absent" if name in roster.absent else "is no longer on the list"
        elif seat not in room.index or seat in kept:
            misfit = "has no seat now, as that seat is gone"
        elif seated[name] == roster.copies[roster.index[name]]:
            misfit = "has enough seats without it"
        else:
            kept[seat], seated[name] = name, seated[name] + 1
            continue
        remarks.append(f"{name} ({seat}{', pinned' * (seat in pins)}) {misfit}")
    remarks += [f"the pin on {seat} holds nobody" for seat in sorted(pins.difference(map(spell, plan)))]
    return SeatingDraft(problem, kept, frozenset(pins.intersection(kept)))


def _fitting_queens(problem: Queens, plan: Mapping[int, int], pins: set[int], remarks: list[str]) -> Draft:
    given = dict(problem.placed)
    kept = {}
    for row, column in plan.items():
        if not (0 <= row < problem.n and 0 <= column < problem.n):
            remarks.append(f"the queen on {square_name(row, column)} is off the board")
        elif given.get(row, column) != column:
            remarks.append(f"the queen on {square_name(row, column)} gives way to the problem's own")
        else:
            kept[row] = column
    return QueensDraft.of(problem, kept, pins.intersection(kept))


def _same(data: bytes, other: bytes) -> bool:
    """Workbooks are the same if they differ only in when they were written."""
    try:
        return data == other or _parts(data) == _parts(other)
    except zipfile.BadZipFile:
        return False


def _parts(workbook: bytes) -> dict[str, int]:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return {part.filename: part.CRC for part in archive.infolist() if part.filename != "docProps/core.xml"}
