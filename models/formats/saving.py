"""Writing a file that a user names, without losing what was there."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from itertools import count
from pathlib import Path
from typing import IO

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, as_file_name, replacing
from seatwise.models.formats.notes import listening, note

# Whether the old file is Seatwise's own output, and holds nothing that the new one lacks. An InputError means no.
IsSpare = Callable[[Path], bool]


def save_file(path: FileName, data: bytes, is_spare: IsSpare) -> None:
    def is_same(old: Path) -> bool:
        return old.stat().st_size == len(data) and old.read_bytes() == data

    with saving(path, lambda old: is_same(old) or is_spare(old)) as file:
        file.write(data)


@contextmanager
def saving(path: FileName, is_spare: IsSpare) -> Iterator[IO[bytes]]:
    """What the block writes replaces the file whole. Unless that was spare, it is first copied, and a note says so."""
    target, copy = Path(as_file_name(path)), None
    refuse_unwritable(path)
    with replacing(path) as file:
        yield file
        if target.exists() and target.stat().st_size and not Context().run(_ask, is_spare, target):
            copy = _copy_of(target)
    if copy:
        note(f"held something that the new file does not, so it was first copied to {copy.name}", path)


def refuse_unwritable(path: FileName) -> None:
    """Renaming a new file into place would succeed even over one that is read-only, or is a device."""
    if not os.path.exists(path):  # noqa: PTH110 - unlike Path's, it is false for a name that is too long
        return
    if not Path(path).is_file():
        raise InputError("cannot be written (it is not a plain file); choose another path", file=str(path))
    if not os.access(path, os.W_OK):
        raise InputError("cannot be written (it is read-only); choose another path", file=str(path))


def _ask(is_spare: IsSpare, old: Path) -> bool:
    """In a context of its own, so that nobody hears the notes on a file that they did not ask to read."""
    try:
        with listening(lambda _: None):
            return is_spare(old)
    except InputError:
        return False


def _copy_of(old: Path) -> Path:
    """plan.old1.xlsx, or the next number that is free. It is never more widely readable than the old file."""
    for number in count(1):
        copy = old.with_stem(f"{old.stem}.old{number}")
        try:
            copy.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            if copy.is_file() and not copy.is_symlink() and filecmp.cmp(old, copy, shallow=False):
                break
        else:
            _fill(copy, old)
            break
    return copy


def _fill(copy: Path, old: Path) -> None:
    try:
        with old.open("rb") as source, copy.open("wb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        shutil.copystat(old, copy)
    except BaseException:
        copy.unlink()
        raise
