"""The views that get printed. Unless one is the report, a seating's file is made from a `Handout` alone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Literal

from seatwise.models.common.errors import InputError, listing
from seatwise.models.formats.notes import tell
from seatwise.pictures import needs_report
from seatwise.pictures.contents import has_sheet, sheet_of
from seatwise.pictures.handout import Handout, handouts_of
from seatwise.pictures.sheet import Sheet
from seatwise.pictures.theme import STYLE, UNMARKED_STYLE
from seatwise.pictures.views import lists, spreadsheets
from seatwise.pictures.views.as_html import as_html
from seatwise.pictures.views.as_svg import as_svg
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.itinerary_cards import itinerary_cards
from seatwise.pictures.views.parts import ENDLESS, LANDSCAPE, PORTRAIT, Listing, Paper, Part, dotted
from seatwise.pictures.views.place_cards import place_cards
from seatwise.pictures.views.report import report
from seatwise.solvers.advice.results import Explanation
from seatwise.solvers.compare import CompareResult
from seatwise.solvers.count.sampling import Sample

_OF_A_PLAN: dict[str, Callable[[Sequence[Handout]], Iterable[Part]]] = {
    "list": lists.by_name,
    "tables": lambda handouts: chain.from_iterable(map(lists.by_place, handouts)),
    "cards": lambda handouts: chain.from_iterable(map(place_cards, handouts)),
    "itinerary": itinerary_cards,
}
_AS_ROWS: dict[str, Callable[[Sequence[Handout]], spreadsheets.Rows]] = {
    "list": partial(spreadsheets.in_rounds, spreadsheets.by_name),
    "tables": partial(spreadsheets.in_rounds, spreadsheets.by_place),
    "itinerary": spreadsheets.by_rounds,
}


def written(value: object, form: Literal["svg", "html"], views: Sequence[str], turned: bool | None) -> str:
    """The value as a file's text, in the views that are named or else in its own."""
    papers = [ENDLESS] if form == "svg" else [PORTRAIT, LANDSCAPE]
    write = as_svg if form == "svg" else as_html
    handouts = handouts_of(value, whole_names="report" in views) if has_sheet(value) else []
    if not handouts:
        sheet = _not_a_seating(value, views, turned)
        return write(sheet.title, report(sheet, [], papers), STYLE)
    if isinstance(value, Explanation) and "report" not in views:
        raise needs_report()
    if turned is not None:
        handouts = [replace(handout, turned=turned) for handout in handouts]
    handout = handouts[0]
    if handout.is_plan and (alike := handout.namesakes()):
        tell(f"namesakes print alike ({listing(alike)}); to tell them apart, `show` the trait of `duplicates_by`")
    parts: list[Part] = []
    for view in views or (("chart", "list") if handout.is_plan else ("chart",)):
        if view == "report":
            plan = value.solutions[0] if isinstance(value, Sample) and value.solutions else value
            parts += report(sheet_of(plan), handouts, papers)
        else:
            parts += _for_guests(view, handouts, papers)
    nothing = Listing(handout.title, dotted("Nobody is seated", handout.remark), (), ())
    return write(handout.title, parts or [nothing], STYLE if "report" in views else UNMARKED_STYLE)


def rows(value: object, view: str) -> spreadsheets.Rows:
    """The view `list`, `tables` or `itinerary`, for a spreadsheet."""
    handouts = handouts_of(value) if has_sheet(value) else []
    if not handouts or not handouts[0].is_plan:
        raise InputError(f"`{view}` needs the solution of a seating, which this is not", ("view",))
    if handouts[0].is_draft:
        tell("this plan breaks a hard rule, so its spreadsheet is only a draft")
    return _AS_ROWS[view](handouts)


def _for_guests(view: str, handouts: Sequence[Handout], papers: Sequence[Paper]) -> Iterable[Part]:
    if view == "chart":
        return (part for handout in handouts for part in chart(handout, papers))
    if handouts[0].is_plan:
        return _OF_A_PLAN[view](handouts)
    if not handouts[0].remark:  # a result says why it has no plan
        raise InputError(f"`{view}` needs a solution; solve the problem first", ("view",))
    return ()


def _not_a_seating(value: object, views: Sequence[str], turned: bool | None) -> Sheet:
    sheet = sheet_of(value)
    if stray := [view for view in views if view != "report"]:
        raise InputError(f"`{stray[0]}` is for a seating or its plan, which this is not; leave it out", ("view",))
    if turned:
        raise InputError("this is for the view `chart` of a seating; leave it out", ("turned",))
    if isinstance(value, CompareResult) and not views:  # a remark may quote a seating's rule or score
        return replace(sheet, facts=(), note=None, sections=[s for s in sheet.sections if s.heading == "Trials"])
    return sheet
