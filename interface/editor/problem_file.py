"""The file that keeps an editor's problem, and the sheets that it names."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from seatwise.models.common.errors import SHEET_SUFFIXES, InputError
from seatwise.models.formats.disk import FileName, as_file_name, read_bytes, stamp, write_atomically
from seatwise.models.formats.documents import changed_bytes, document
from seatwise.models.formats.notes import listening
from seatwise.models.formats.saving import save_file
from seatwise.models.formats.yaml_text import yaml_line
from seatwise.models.problem.base import FORMAT, Problem
from seatwise.models.storage.problems import from_bytes, linked_files, linked_names

Data = dict[str, Any]  # the keys and values of a problem


class ProblemFile:
    def __init__(self, path: FileName) -> None:
        self.path = Path(path).absolute()  # a later cell may change directory
        self.content = b""  # as it was last read or written
        self._stamps: dict[Path, object] = {}

    def read(self) -> None:
        self._stamps[self.path] = stamp(self.path)  # first, so that a change meanwhile is seen later
        self.content = read_bytes(self.path)
        with suppress(InputError):  # loading it says what is wrong
            sheets = {sheet: stamp(sheet) for sheet in linked_files(self.path, self.content)}
            self._stamps = {self.path: self._stamps[self.path], **sheets}

    def changes(self) -> list[str]:
        """The names of the files that something else has written since the last look."""
        seen, self._stamps = self._stamps, {path: stamp(path) for path in self._stamps}
        return [path.name for path in seen if seen[path] != self._stamps[path]]

    def holds(self, path: FileName) -> bool:
        return Path(path).resolve() in {own.resolve() for own in self._stamps}

    def problem(self, content: bytes) -> Problem:
        with listening(lambda _: None):  # a seating keeps its notes
            return from_bytes(self.path, content)

    def data(self, content: bytes | None = None) -> Any:
        with listening(lambda _: None), document(self.path, content or self.content) as data:
            return data

    def changed(self, change: Callable[[Data], None], content: bytes | None = None) -> bytes:
        with listening(lambda _: None):
            return changed_bytes(self.path, content or self.content, lambda data: apply_safely(change, data))

    def write(self, content: bytes) -> None:
        """What something else wrote in the last moment is copied first."""
        if content != self.content:
            save_file(self.path, content, lambda old: read_bytes(old) == self.content)
            self.content, self._stamps[self.path] = content, stamp(self.path)


def apply_safely(change: Callable[[Data], None], data: Data) -> None:
    """A change comes from the page, which must not get the editor to read a file of its choice."""
    named = set(linked_names(data))
    change(data)
    if not named.issuperset(linked_names(data)):
        raise InputError("that would name a file, and the editor reads only the files that the problem names already")


def problem_at(path: FileName) -> Path:
    """The file itself; or for a guest list, the problem beside it that reads it, which is started if there is none."""
    given = Path(as_file_name(path))
    if given.suffix.lower() not in SHEET_SUFFIXES:
        return given
    read_bytes(given)  # says so, if it cannot be read
    for number in count(1):
        beside = given.with_name(f"{given.stem}{f'-{number}' if number > 1 else ''}.yaml")
        if not beside.exists():
            guests = yaml_line([given.name])[1:-1]
            text = (
                f"# To go on, give this file to `seatwise edit`.\nformat: {FORMAT}\nkind: seating\nguests: {guests}\n"
            )
            write_atomically(beside, text.encode())
            break
        if given in linked_files(beside):  # one that cannot be read may be the user's work, and so is not passed over
            break
    return beside
