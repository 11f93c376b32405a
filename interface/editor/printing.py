"""A view of the editor's plan, as a file for the browser to print or to keep."""

import base64
from typing import Any

from seatwise.editor.draft import Draft
from seatwise.models.formats.notes import listening
from seatwise.models.problem.base import Problem
from seatwise.models.readers.sheets.writing import sheet_bytes
from seatwise.models.seating import Seating
from seatwise.pictures import SHEET_VIEWS, page, sheet_view, views

_WORDS = {
    "chart": ("Floor plan", "The room and who sits where, for the door"),
    "list": ("List of names", "From A to Z, each with its seat"),
    "tables": ("Tables", "Who sits at each, for the caterer"),
    "cards": ("Place cards", "To cut and fold"),
    "itinerary": ("Itineraries", "A card for each guest, with every round"),
    "report": ("Report", "Rules, scores and traits, for you alone"),
}


def offered(problem: Problem) -> list[dict[str, Any]]:
    names = _WORDS if isinstance(problem, Seating) else ["report"]
    return [
        {"view": name, "title": _WORDS[name][0], "words": _WORDS[name][1], "hasSheet": name in SHEET_VIEWS}
        for name in names
    ]


def printed(draft: Draft, view: str, as_sheet: bool) -> dict[str, Any]:
    notes: list[str] = []
    with listening(notes.append):
        if as_sheet:
            data = sheet_bytes(views.rows(draft.verdict, sheet_view([view])), name := f"{view}.xlsx")
        else:
            data, name = page(draft.verdict, view=view).encode(), f"{view}.html"
    return {"name": name, "data": base64.b64encode(data).decode(), "notes": notes}
