"""The file that records a count's finished pieces. docs/long-runs.md describes the format.

It only ever grows, by whole lines that carry a checksum, so a crash or a full disk can spoil nothing
but the end of the last line.
"""

import os
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from io import FileIO
from pathlib import Path
from typing import BinaryIO

from seatwise.models.common.errors import InputError, quote
from seatwise.models.formats.disk import FileName, unreadable, write_atomically
from seatwise.solvers.count.header import Header, damaged, sealed

__all__ = ["Checkpoint", "Contents", "Header", "opened", "read", "stored_header"]

_RECORD = re.compile(rb"(\d{1,9}) (\d+) [0-9a-f]{8}\n")
_TORN_RECORD = re.compile(rb"(\d+( (\d+( [0-9a-f]{0,8})?)?)?)?\0*")  # a power cut can leave zeros
_LONGEST_HEADER, _LONGEST_LINE = 2**30, 2**20
_SYNC_EVERY = 1.0  # seconds; a write survives a crash of the process at once, and a power cut after this


@dataclass(frozen=True)
class Contents:
    header: Header
    counts: dict[int, int]  # by piece
    length: int  # in bytes, without a torn last line


def read(path: FileName) -> Contents:
    """What a checkpoint holds. It may be in use meanwhile."""
    with _reading(path), Path(path).open("rb") as file:
        return _parse(file, str(path))


def stored_header(path: FileName) -> Header | None:
    """None if the count has not started."""
    with _reading(path):
        if not _is_started(Path(path)):
            return None
        with Path(path).open("rb") as file:
            return Header.parse(file.readline(_LONGEST_HEADER), str(path))


def _is_started(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _parse(file: BinaryIO, name: str) -> Contents:
    first = file.readline(_LONGEST_HEADER)
    header = Header.parse(first, name)
    counts: dict[int, int] = {}
    length, checksum = len(first), zlib.crc32(first)
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 2):
        if _TORN_RECORD.fullmatch(line) and not file.read(1):
            break
        record = _RECORD.fullmatch(line)
        if not record or line != sealed(line[: record.end(2)], checksum):
            raise damaged(name, number)
        piece, count = int(record[1]), int(Decimal(record[2].decode()))  # int() refuses thousands of digits
        if piece >= header.pieces or counts.setdefault(piece, count) != count:
            raise damaged(name, number)
        length += len(line)
    return Contents(header, counts, length)


def _refuse_special(path: FileName) -> None:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a file name, not {quote(path)}", ("checkpoint",))
    if "\0" in str(path) or (Path(path).exists() and not Path(path).is_file()):
        raise InputError("is not a plain file; name a file for the checkpoint", file=str(path))


class Checkpoint:
    """An open checkpoint, which no other run can write to."""

    def __init__(self, file: FileIO, contents: Contents) -> None:
        self.counts = contents.counts  # as it was opened
        self._file, self._checksum = file, zlib.crc32(contents.header.line())
        self._synced = time.monotonic()
        self._unsynced = False

    def record(self, finished: list[tuple[int, int]]) -> None:
        texts = (f"{piece} {Decimal(count):f}".encode() for piece, count in finished)
        lines = b"".join(sealed(text, self._checksum) for text in texts)
        self._unsynced |= bool(lines)
        with _writing(self._file.name):
            while lines:
                lines = lines[self._file.write(lines) :]
        if time.monotonic() > self._synced + _SYNC_EVERY:
            self.sync()

    def sync(self) -> None:
        if self._unsynced:
            with _writing(self._file.name):
                os.fsync(self._file.fileno())
            self._synced, self._unsynced = time.monotonic(), False


@contextmanager
def opened(path: FileName, header: Header) -> Iterator[Checkpoint]:
    """Start or resume a checkpoint. A file keeps its format, and one that is refused is left as it was."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        with _writing(path):
            _refuse_special(path)
            target = Path(path).resolve()
            if not target.parent.is_dir():
                raise InputError("its folder does not exist; create it first", file=str(path))
            try:
                # The system drops the lock when its process dies, however that happens.
                stack.enter_context(FileLock(f"{target}.lock", timeout=0, thread_local=False))
            except Timeout:
                cause = "is in use by another run; wait for that to end, or name another file"
                raise InputError(cause, file=str(path)) from None
            if not _is_started(target):
                write_atomically(path, header.line())
            contents = read(path)
            contents.header.refuse_unless(header, path)
            file = stack.enter_context(FileIO(os.fspath(path), "a"))
            if file.tell() > contents.length:
                file.truncate(contents.length)
        checkpoint = Checkpoint(file, contents)
        stack.callback(checkpoint.sync)
        yield checkpoint


@contextmanager
def _reading(path: FileName) -> Iterator[None]:
    try:
        _refuse_special(path)
        yield
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def _writing(path: FileName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be written ({error.strerror}); what it holds is kept, so mend that and run again"
        raise InputError(cause, file=str(path)) from None
