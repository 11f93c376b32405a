"""The views that get printed. Unless one is the report, a seating's file is made from a `Handout` alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from seatwise.models.common.errors import InputError, listing
from seatwise.models.formats.notes import tell
from seatwise.pictures import formats, needs_report
from seatwise.pictures.contents import has_sheet, sheet_of
from seatwise.pictures.handout import Handout, handout_of
from seatwise.pictures.theme import STYLE, UNMARKED_STYLE
from seatwise.pictures.views import lists
from seatwise.pictures.views.as_html import as_html
from seatwise.pictures.views.as_svg import as_svg
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.parts import ENDLESS, LANDSCAPE, PORTRAIT, Listing, Paper, Part, dotted
from seatwise.pictures.views.place_cards import place_cards
from seatwise.pictures.views.report import report
from seatwise.solvers.advice.results import Explanation
from seatwise.solvers.compare import CompareResult
from seatwise.solvers.count.sampling import Sample


def written(value: object, form: Literal["svg", "html"], views: Sequence[str], turned: bool | None) -> str:
    """The value as a file's text, in the views that are named or else in its own."""
    handout = handout_of(value, whole_names="report" in views) if has_sheet(value) else None
    if handout is None or ("report" in views and not handout.is_plan):
        return _as_in_a_notebook(value, form, views, turned)
    if isinstance(value, Explanation):
        raise needs_report()
    if turned is not None:
        handout = replace(handout, turned=turned)
    if handout.is_plan and (alike := handout.namesakes()):
        tell(f"namesakes print alike ({listing(alike)}); to tell them apart, `show` the trait of `duplicates_by`")
    papers = [ENDLESS] if form == "svg" else [PORTRAIT, LANDSCAPE]
    views = views or (("chart", "list") if handout.is_plan else ("chart",))
    parts = [part for view in views for part in _parts(view, value, handout, papers)]
    nothing = Listing(handout.title, dotted("Nobody is seated", handout.remark), (), ())
    style = STYLE if "report" in views else UNMARKED_STYLE
    return (as_svg if form == "svg" else as_html)(handout.title, parts or [nothing], style)


def _as_in_a_notebook(value: object, form: str, views: Sequence[str], turned: bool | None) -> str:
    sheet = sheet_of(value)
    if stray := [view for view in views if view != "report"]:
        raise InputError(f"`{stray[0]}` is for a seating or its plan, which this is not; leave it out", ("view",))
    if turned:
        raise InputError("this is for the view `chart` of a seating; name that view, or leave it out", ("turned",))
    if isinstance(value, CompareResult) and not views:  # a remark may quote a seating's rule or score
        sheet = replace(sheet, facts=(), note=None, sections=[s for s in sheet.sections if s.heading == "Trials"])
    return formats.as_svg(sheet) if form == "svg" else formats.as_page(sheet)


def _parts(view: str, value: object, handout: Handout, papers: Sequence[Paper]) -> Iterator[Part]:
    if not handout.is_plan and view != "chart":
        if handout.remark:
            return iter(())
        raise InputError(f"`{view}` needs a solution; solve the problem first", ("view",))
    match view:
        case "chart":
            return chart(handout, papers)
        case "list":
            return lists.by_name(handout)
        case "tables":
            return lists.by_place(handout)
        case "cards":
            return place_cards(handout)
    assert view == "report"
    return report(sheet_of(value.solutions[0] if isinstance(value, Sample) else value), handout, papers)
