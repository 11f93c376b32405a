"""The editor in a notebook: gestures and replies travel as a widget's messages."""

import secrets
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from seatwise.editor.editor import Editor
from seatwise.editor.view import script, still, style
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict


class EditorWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """A seating or a board to change by hand."""

    _esm, _css = script("widget.js"), style()
    _view = traitlets.Dict().tag(sync=True)
    _still_class = traitlets.Unicode().tag(sync=True)

    def __init__(self, editor: Editor) -> None:
        self._editor, self._still = editor, DisplayHandle(f"sw-{secrets.token_hex(8)}")
        self._displayed = False
        super().__init__(_view=editor.view(), _still_class=self._still.display_id)
        self.on_msg(lambda _widget, gesture, _buffers: self._answer(gesture))

    @property
    def solution(self) -> Any:
        """What is placed now, whether or not it is complete or valid, with its pins."""
        return self._editor.draft.solution

    @property
    def verdict(self) -> Verdict:
        """The checker's word on it. Guests who still wait are not violations."""
        return self._editor.draft.verdict

    @property
    def problem(self) -> Problem:
        """With the changes that were made to it here."""
        return self._editor.draft.verdict.problem

    def __repr__(self) -> str:
        return f"Editor({self._view['status']})"

    def _picture(self) -> dict[str, str]:
        return {"text/html": still(self._view, self._still_class)}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)
        return data | self._picture(), metadata

    def _ipython_display_(self) -> None:
        """The still picture is an output of its own, as JupyterLab shows nothing else of one that has a widget."""
        data, metadata = super()._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        self._still.display(self._picture(), raw=True)
        self._displayed = True

    def _answer(self, gesture: dict[str, Any]) -> None:
        """The page waits for a reply, so every way out sends one."""
        number, reply = gesture.pop("number", None), dict[str, Any](refusal="That failed. The log may say why.")
        try:
            reply = self._editor.answer(gesture)
            if view := reply.pop("view", None):
                self._view = view  # as a trait, it reaches every output that shows this widget
            if view and self._displayed:
                self._still.update(self._picture(), raw=True)
        finally:
            self.send(reply | {"number": number})
