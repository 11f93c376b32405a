"""Editing a seating or a board by hand in a notebook. anywidget is imported only when an editor opens."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from seatwise.models.common.errors import needs_extra
from seatwise.models.formats.disk import FileName
from seatwise.models.problem.base import Problem

if TYPE_CHECKING:
    from seatwise.editor.editor import Editor


def edit(
    problem: Problem, solution: Any = None, *, save_to: FileName | None = None, time_limit: float | None = 10
) -> "Editor":
    """An editor to show in a notebook. Its `solution` and `verdict` follow each move.

    `save_to` names a solution's file that keeps the plan and its pins after every move. If it exists, the editor
    starts from it and not from `solution`. `time_limit` bounds each press of the buttons that search.
    """
    if find_spec("anywidget") is None:
        raise ImportError(needs_extra("the editor needs anywidget", "widget"), name="anywidget")
    from seatwise.editor.editor import Editor

    return Editor(problem, solution, time_limit, save_to)
