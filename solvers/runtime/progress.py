"""A progress bar for long work, shown only where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Self, TypeVar

from seatwise.solvers.runtime.clock import current_clock

T = TypeVar("T")
DELAY = 1.5  # seconds of work before a bar appears
CELL_WIDTH = 100  # characters of a bar in a notebook
_WITH_TOTAL = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
_WITHOUT_TOTAL = "{desc}{postfix}"

_default_note: ContextVar[Callable[[], str]] = ContextVar("default_note", default=str)
_is_hidden = ContextVar("is_hidden", default=False)


class Progress:
    """A context manager whose bar is wiped at the end. Until the bar appears, `show` costs next to nothing.

    `total` is the whole work in any unit, if known, and `done` what an earlier run did of it.
    """

    def __init__(self, label: str, total: float | None = None, *, done: float = 0) -> None:
        self._label, self._total, self._initial = label, total, done
        self._clock = current_clock()
        self._started = self._clock.now()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, done: float = 0, note: str = "") -> None:
        """Say how much is done in all, as often as is convenient, from one thread."""
        if self._bar is None:
            if self._clock.now() - self._started < DELAY or not watched():
                return
            self._bar = self._open()
        self._bar.set_postfix_str(note or _default_note.get()(), refresh=False)
        self._bar.update(min(done, self._total or done) - self._bar.n)

    def _open(self) -> Any:
        from tqdm import tqdm

        place = {"file": _CellOutput(), "ncols": CELL_WIDTH} if _in_notebook() else {"dynamic_ncols": True}
        bar = tqdm(
            desc=self._label,
            total=self._total,
            initial=self._initial,
            bar_format=_WITH_TOTAL if self._total else _WITHOUT_TOTAL,
            leave=False,
            miniters=0,
            smoothing=0,
            **place,
        )
        bar.start_t -= self._clock.now() - self._started  # the time left follows from all the work so far
        return bar


class _CellOutput:
    """A line of text under a notebook's cell. A widget would be saved as a reference to a kernel that is gone."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        if text.startswith("\r"):  # the rest only moves a terminal's cursor
            self._handle.update({"text/plain": text.strip()}, raw=True)


def watched() -> bool:
    """Whether a bar would be seen: on a terminal or in a notebook."""
    return not _is_hidden.get() and (_in_notebook() or (sys.stderr is not None and sys.stderr.isatty()))


def unwatched() -> AbstractContextManager[None]:
    """For a step of some larger work, which has its own bar."""
    return _setting(_is_hidden, True)


def noting(note: Callable[[], str]) -> AbstractContextManager[None]:
    """Give a note to the bars within that have none: only a caller knows what their work adds up to."""
    return _setting(_default_note, note)


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
