"""Pictures of layouts, problems and answers. Nothing that draws is imported until a picture is asked for."""

from collections.abc import Sequence
from pathlib import Path

from seatwise.models.common.errors import InputError, unknown, within
from seatwise.models.common.fields import as_texts
from seatwise.models.formats.disk import FileName, write_atomically
from seatwise.solvers.compare import CompareResult

__all__ = ["draw", "page", "svg"]

VIEWS = ("chart", "list", "tables", "cards", "report")
View = str | Sequence[str] | None


def draw(value: object, path: FileName, *, view: View = None, turned: bool | None = None) -> None:
    """Save the picture of a layout, a problem or an answer: an .svg file, or an .html page to print.

    `view` is one or several of chart, list, tables, cards and report. A seating's solution gives the chart and
    the list by default, which hold no score, rule or private trait. `turned` overrides that of `print`.
    """
    form = {".svg": svg, ".html": page, ".htm": page}.get(Path(path).suffix.lower())
    if form is None:
        raise InputError("a picture is SVG or HTML; end the name with .svg or .html", file=str(path))
    write_atomically(path, form(value, view=view, turned=turned).encode())


def svg(value: object, *, view: View = None, turned: bool | None = None) -> str:
    """What `draw` writes, as a standalone SVG document."""
    from seatwise.pictures import views

    return views.written(value, "svg", views_named(view), turned)


def page(value: object, *, view: View = None, turned: bool | None = None) -> str:
    """What `draw` writes, as a self-contained HTML page for printing."""
    from seatwise.pictures import views

    return views.written(value, "html", views_named(view), turned)


def views_named(view: View) -> tuple[str, ...]:
    with within("view"):
        names = () if view is None else tuple(dict.fromkeys(as_texts(view)))
        if stray := [name for name in names if name not in VIEWS]:
            raise unknown("view", stray[0], VIEWS)
    return names


def notebook_html(value: object) -> str | None:
    """The picture as a notebook shows it; None for a value that has none."""
    from seatwise.pictures import comparisons, contents, formats

    if isinstance(value, CompareResult):
        return comparisons.comparison_html(value)
    return formats.as_output(contents.sheet_of(value)) if contents.has_sheet(value) else None
