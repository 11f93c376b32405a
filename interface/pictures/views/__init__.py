"""The views of a seating that get printed. All but the report see only a `Handout`, which holds nothing private."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from seatwise.models.common.errors import InputError, counted
from seatwise.models.problem.solutions import Assignment
from seatwise.models.problem.verdict import Verdict
from seatwise.models.seating import Seating
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures import formats
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.handout import Handout
from seatwise.pictures.theme import STYLE, UNMARKED_STYLE
from seatwise.pictures.views import lists
from seatwise.pictures.views.as_html import as_html
from seatwise.pictures.views.as_svg import as_svg
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.parts import ENDLESS, LANDSCAPE, PORTRAIT, Listing, Paper, Part, dotted
from seatwise.pictures.views.place_cards import place_cards
from seatwise.pictures.views.report import report
from seatwise.solvers.count.sampling import Sample
from seatwise.solvers.solve.results import Result

FOR_GUESTS = ("chart", "list")  # what a plan gives by default
_PLANS = (Assignment, Result, Sample)  # which get passed on; all else is the organiser's own


def written(value: object, form: Literal["svg", "html"], views: Sequence[str], turned: bool | None) -> str:
    """The value as a file's text, in the views that are named or else in its own."""
    handout = _handout(value)
    if handout and isinstance(value, _PLANS):
        views = views or FOR_GUESTS
    if handout is None or not views or (views == ("report",) and _solution(value) is None):
        return _as_in_a_notebook(value, form, views, turned)
    if turned is not None:
        handout = replace(handout, turned=turned)
    papers = [ENDLESS] if form == "svg" else [PORTRAIT, LANDSCAPE]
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
    return formats.as_svg(sheet) if form == "svg" else formats.as_page(sheet)


def _parts(view: str, value: object, handout: Handout, papers: Sequence[Paper]) -> Iterator[Part]:
    if _solution(value) is None:
        if isinstance(value, _PLANS):
            return iter(())
        if view != "chart":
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
    return report(sheet_of(_solution(value) if isinstance(value, Sample) else value), handout, papers)


def _solution(value: object) -> Assignment[str] | None:
    if isinstance(value, Sample):
        return next(iter(value.solutions), None)
    solution = value.solution if isinstance(value, Result | Verdict) else value
    return solution if isinstance(solution, Assignment) else None


def _handout(value: object) -> Handout | None:
    """None if the value is not a seating, its room or a plan of it."""
    if isinstance(value, Layout):
        value = Seating(layout=value, guests=())
    problem = value.problem if isinstance(value, (*_PLANS, Verdict)) else value
    return Handout.of(problem, _solution(value), _remark(value)) if isinstance(problem, Seating) else None


def _remark(value: object) -> str:
    """Never a result's reason, which may quote a rule."""
    if not isinstance(value, Result | Sample):
        return ""
    if _solution(value) is None:
        return "there is no solution" if value.status == "impossible" else "the search ended without an answer"
    if value.stats.interrupted:
        return "Draft: the search was interrupted"
    if isinstance(value, Sample) and len(value.solutions) > 1:
        return f"The first of {counted(len(value.solutions), 'sample')}"
    return ""
