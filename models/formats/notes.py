"""Notes: what a careful person would want to hear about a file that was read without an error.

A reader calls `note`, and need not know who is listening.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName

Listener = Callable[[str], object]
_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


def note(remark: str, file: FileName, line: int | None = None) -> None:
    """Say something about a place in a file, which is named as an error would name it."""
    tell(str(InputError(remark, file=str(file), line=line)))


def tell(sentence: str) -> None:
    """With nobody listening, the note is a warning, so that it is never lost."""
    for listener in _listeners.get():
        listener(sentence)
    if not _listeners.get():
        warnings.warn(sentence, stacklevel=2)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Hear the notes made in the block. Those who were listening already hear them too."""
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)
