"""The file that keeps an editor's plan and pins."""

import os
from contextlib import suppress
from pathlib import Path

from seatwise.editor.draft import Draft, draft_of
from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, read_bytes, stamp
from seatwise.models.formats.notes import listening
from seatwise.models.formats.saving import save_file
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.storage.solutions import check_suffix, is_spare, load_solution, solution_bytes


class PlanFile:
    """The file is spare only while it is as this editor wrote it, or read it whole."""

    def __init__(self, path: FileName) -> None:
        check_suffix(path)
        self.name, self._path = os.fspath(path), Path(path).absolute()  # a later cell may change directory
        if not self._path.parent.is_dir():
            raise InputError("there is no such folder; make it, or choose another path", file=self.name)
        self._spare, self._stamp = b"", stamp(self._path)

    @property
    def has_changed(self) -> bool:
        """Whether something else has written it since this editor last read or wrote it."""
        return stamp(self._path) not in (None, self._stamp)

    def load(self, problem: Seating | Queens) -> tuple[Draft, list[str]] | None:
        """What still fits the problem, and remarks on all that does not; None if there is no file yet."""
        if not self._path.exists():
            return None
        remarks: list[str] = []
        self._stamp, found = stamp(self._path), read_bytes(self._path)
        with listening(remarks.append):
            stored = load_solution(problem, self._path)
            draft = draft_of(problem, stored, remarks)
            with suppress(InputError):
                if not remarks and is_spare(draft.verdict, draft.pins, {}, self._path):
                    self._spare = found
        return draft, [remark.replace(str(self._path), self.name) for remark in dict.fromkeys(remarks)]

    def keep(self) -> None:
        """Have the next save copy the file first."""
        self._spare = b""

    def save(self, draft: Draft) -> list[str]:
        """Returns a sentence on the copy, if one was made."""
        data, notes = solution_bytes(draft.verdict, self._path, draft.pins, {}), list[str]()
        with listening(notes.append):
            save_file(self._path, data, lambda old: read_bytes(old) == self._spare)
        self._spare, self._stamp = data, stamp(self._path)
        return [sentence.replace(str(self._path), self.name) for sentence in notes]
