"""The file that records a count's finished pieces. docs/long-runs.md describes the format.

It only ever grows, by whole lines that carry a checksum, so a crash or a full disk can spoil nothing
but the end of the last line.
"""

import hashlib
import json
import os
import re
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, astuple, dataclass
from decimal import Decimal
from io import FileIO
from pathlib import Path
from typing import Any, BinaryIO

from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName, write_atomically
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import options_of
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.counting.job import Job

FORMAT = 1
_SIGNATURE = re.compile(rb"seatwise checkpoint (\d{1,9}) ")
_RECORD = re.compile(rb"(\d{1,9}) (\d+) [0-9a-f]{8}\n")
_TORN_RECORD = re.compile(rb"(\d+( (\d+( [0-9a-f]{0,8})?)?)?)?\0*")  # a power cut can leave zeros
_LONGEST_LINE = 2**20
_SYNC_EVERY = 1.0  # seconds; what was written outlives the process at once, and the machine after this
_START_AFRESH = "name another file, or delete this one to start afresh"


@dataclass(frozen=True)
class Header:
    """What a checkpoint is of."""

    problem: str
    model: str
    backend: str
    options: dict[str, Any]
    split: str
    pieces: int

    @classmethod
    def of(cls, problem: Problem, model: Model, backend: Backend, job: Job) -> "Header":
        return cls(digest(problem), digest(model), backend.name, stored_options(backend), job.fingerprint, job.pieces)

    def line(self) -> bytes:
        return _sealed(f"seatwise checkpoint {FORMAT} {json.dumps(asdict(self))}".encode(), b"")


def stored_options(backend: Backend) -> dict[str, Any]:
    """As JSON gives them back, less those that it cannot hold, such as a listener."""
    stored = {}
    for option, value in options_of(backend).items():
        with suppress(TypeError, ValueError):
            stored[option] = json.loads(json.dumps(value, allow_nan=False))
    return stored


def digest(problem: Problem) -> str:
    """Of what the problem says, whichever version of the file format says it."""
    content = {key: value for key, value in problem.to_dict().items() if key != "format"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


def _sealed(text: bytes, header: bytes) -> bytes:
    """The checksum covers the header too, so that a line from another checkpoint does not pass."""
    return b"%s %08x\n" % (text, zlib.crc32(text, zlib.crc32(header)))


@dataclass(frozen=True)
class Contents:
    header: Header
    counts: dict[int, int]  # by piece
    length: int  # in bytes, without a torn last line

    def refuse_unless(self, expected: Header, path: FileName) -> None:
        if self.header.problem != expected.problem:
            raise InputError(f"is the checkpoint of another problem; {_START_AFRESH}", file=str(path))
        if self.header != expected:
            made = f"{quote(self.header.backend)} with the options {json.dumps(self.header.options)}"
            mend = "count as that run did, or name another file"
            raise InputError(f"was split in another way, by {made}; {mend}", file=str(path))


def read(path: FileName) -> Contents:
    """What a checkpoint holds. It may be in use meanwhile."""
    try:
        _refuse_special(path)
        with Path(path).open("rb") as file:
            return _parse(file, str(path))
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path", file=str(path)) from None


def _parse(file: BinaryIO, name: str) -> Contents:
    def damaged(line: int) -> InputError:
        return InputError(f"this checkpoint is damaged; restore a copy, {_START_AFRESH}", file=name, line=line)

    first = file.readline(_LONGEST_LINE)
    signature = _SIGNATURE.match(first)
    if not signature:
        raise InputError("is not a checkpoint, or is damaged; name another file", file=name)
    if (version := int(signature[1])) != FORMAT:
        raise InputError(f"this release reads checkpoint format {FORMAT}, not {version}; upgrade", file=name)
    try:
        header = Header(**json.loads(first[signature.end() :].rpartition(b" ")[0]))
    except (ValueError, TypeError, RecursionError):
        raise damaged(1) from None
    if first != header.line() or tuple(map(type, astuple(header))) != (str, str, str, dict, str, int):
        raise damaged(1)
    counts: dict[int, int] = {}
    length = len(first)
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 2):
        if _TORN_RECORD.fullmatch(line) and not file.read(1):
            break
        record = _RECORD.fullmatch(line)
        if not record or line != _sealed(line[: record.end(2)], first):
            raise damaged(number)
        piece, count = int(record[1]), int(Decimal(record[2].decode()))  # int() refuses thousands of digits
        if piece >= header.pieces or counts.setdefault(piece, count) != count:
            raise damaged(number)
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
        self._file, self._header = file, contents.header.line()
        self._synced = time.monotonic()
        self._unsynced = False

    def record(self, finished: list[tuple[int, int]]) -> None:
        texts = (f"{piece} {Decimal(count):f}".encode() for piece, count in finished)
        lines = b"".join(_sealed(text, self._header) for text in texts)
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
    """Start or resume a checkpoint. A file that is refused is left as it was."""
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
            if not target.exists() or not target.stat().st_size:
                write_atomically(path, header.line())
            contents = read(path)
            contents.refuse_unless(header, path)
            file = stack.enter_context(FileIO(os.fspath(path), "a"))
            if file.tell() > contents.length:
                file.truncate(contents.length)
        checkpoint = Checkpoint(file, contents)
        stack.callback(checkpoint.sync)
        yield checkpoint


@contextmanager
def _writing(path: FileName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot be written ({error.strerror}); what it holds is kept, so mend that and run again"
        raise InputError(cause, file=str(path)) from None
