"""Editing a seating or a board by hand: one editor, shown by a notebook's widget or by a local server."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from seatwise.models.common.errors import needs_extra
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem

if TYPE_CHECKING:
    from seatwise.editor.widget import EditorWidget


def edit(
    problem: Problem | FileName, solution: Any = None, *, save_to: FileName | None = None, time_limit: float | None = 10
) -> "EditorWidget":
    """An editor to show in a notebook. Its `solution`, `verdict` and `problem` follow each change.

    The problem may be given as its file, or as a guest list to start one from. `save_to` names a solution's file that
    keeps the plan and its pins after every move. If it exists, the editor starts from it and not from `solution`.
    `time_limit` bounds each press of the buttons that search.
    """
    if find_spec("anywidget") is None:
        raise ImportError(needs_extra("the editor needs anywidget", "widget"), name="anywidget")
    from seatwise.editor.editor import Editor
    from seatwise.editor.widget import EditorWidget

    return EditorWidget(Editor(problem, solution, save_to, time_limit))
