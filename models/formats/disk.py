"""Bounded reads and atomic writes."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote

FileName = str | os.PathLike[str]


@contextmanager
def in_file(path: FileName) -> Iterator[None]:
    """Place any InputError from the block in this file, unless it is in another."""
    try:
        yield
    except InputError as error:
        error.file = error.file or str(path)
        raise


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.line = error.line or number
        raise


def as_file_name(path: object) -> str:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise InputError(f"expected the path of a file, not {quote(path)}")
    return name


def unreadable(path: FileName, error: Exception) -> InputError:
    cause = getattr(error, "strerror", None) or str(error)
    return InputError(f"cannot be read ({cause}); check the path", file=str(path))


def unwritable(path: FileName, error: OSError) -> InputError:
    mend = "free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "choose another path"
    return InputError(f"cannot be written ({error.strerror or error}); {mend}", file=str(path))


def read_bytes(path: FileName) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"is larger than the limit of {limits.FILE_BYTES >> 20} MB", file=str(path))
    return data


def stamp(path: FileName) -> tuple[int, ...] | None:
    """It differs once the file has been written again. None if there is no such file."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def write_atomically(path: FileName, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: FileName) -> Iterator[IO[bytes]]:
    """What the block writes replaces the file whole, or leaves it as it was."""
    target = Path(path).resolve()
    draft = target.with_name(f".seatwise-{secrets.token_hex(6)}.tmp")
    try:
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(path, error) from None
