"""A progress bar for long work, shown only where a person is watching."""

import sys
import warnings
from typing import Any, Self

from seatwise.solvers.runtime.clock import current_clock

DELAY = 1.5  # seconds of work before a bar appears
_WITH_TOTAL = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
_WITHOUT_TOTAL = "{desc}{postfix}"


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
            self._bar.n = self._total or 0  # a notebook would keep an unfinished bar, in red
            self._bar.close()

    def show(self, done: float = 0, note: str = "") -> None:
        """Say how much is done in all, as often as is convenient, from one thread."""
        if self._bar is None:
            if self._clock.now() - self._started < DELAY or not watched():
                return
            self._bar = self._open()
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(min(done, self._total or done) - self._bar.n)

    def _open(self) -> Any:
        with warnings.catch_warnings(action="ignore"):  # without ipywidgets, a notebook gets the text bar
            from tqdm.auto import tqdm

        bar = tqdm(
            desc=self._label,
            total=self._total,
            initial=self._initial,
            bar_format=_WITH_TOTAL if self._total else _WITHOUT_TOTAL,
            leave=False,
            dynamic_ncols=True,
            miniters=0,
            smoothing=0,
        )
        bar.start_t -= self._clock.now() - self._started  # the time left follows from all the work so far
        return bar


def watched() -> bool:
    """Whether a bar would be seen: on a terminal or in a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())
