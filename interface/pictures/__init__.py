"""Pictures of layouts, problems and answers. Nothing that draws is imported until a picture is asked for."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from seatwise.models.common.errors import InputError, unknown, within
from seatwise.models.common.fields import as_texts
from seatwise.models.formats.disk import FileName, as_file_name
from seatwise.models.formats.saving import save_file
from seatwise.solvers.compare import CompareResult

__all__ = ["draw", "page", "svg"]

VIEWS = ("chart", "list", "tables", "cards", "itinerary", "report")
SHEET_VIEWS = ("list", "tables", "itinerary")  # these can be spreadsheets too
SHEETS = (".csv", ".tsv", ".xlsx")
View = str | Sequence[str] | None


def draw(value: object, path: FileName, *, view: View = None, turned: bool | None = None) -> None:
    """Save the picture of a layout, a problem or an answer: an .svg file, or an .html page to print.

    The view `list`, `tables` or `itinerary` may also be a spreadsheet: an .xlsx, .csv or .tsv file.

    `view` is one or several of chart, list, tables, cards, itinerary and report. Only a seating's report holds a score,
    a rule or a private trait; by default its plan gives the chart and the list. `turned` overrides that of `print`.
    """
    suffix = Path(as_file_name(path)).suffix.lower()
    if suffix in SHEETS and view is not None:
        from seatwise.models.readers.sheets.writing import sheet_bytes
        from seatwise.pictures import views

        save_file(path, sheet_bytes(views.rows(value, sheet_view(views_named(view))), path), lambda _: False)
        return
    form = {".svg": svg, ".html": page, ".htm": page}.get(suffix)
    if form is None:
        raise InputError("a picture is SVG or HTML; end the name with .svg or .html", file=str(path))
    save_file(path, form(value, view=view, turned=turned).encode(), _is_untouched)


def svg(value: object, *, view: View = None, turned: bool | None = None) -> str:
    """What `draw` writes, as a standalone SVG document."""
    from seatwise.pictures import views

    return _signed(views.written(value, "svg", views_named(view), turned))


def page(value: object, *, view: View = None, turned: bool | None = None) -> str:
    """What `draw` writes, as a self-contained HTML page for printing."""
    from seatwise.pictures import views

    return _signed(views.written(value, "html", views_named(view), turned))


def _signed(text: str) -> str:
    return text + _signature(text.encode())


def _signature(data: bytes) -> str:
    """A last line, by which a picture that nobody has edited is known when it is to be replaced."""
    return f"<!-- Seatwise {hashlib.sha256(data).hexdigest()[:12]} -->\n"


def _is_untouched(old: Path) -> bool:
    data, length = old.read_bytes(), len(_signature(b""))
    return data[-length:] == _signature(data[:-length]).encode()


def needs_report() -> InputError:
    cause = "an explanation names rules and traits, which only the view `report` may hold"
    return InputError(f"{cause}; ask for it with --view report (in Python, view='report')")


def views_named(view: View) -> tuple[str, ...]:
    with within("view"):
        names = () if view is None else tuple(dict.fromkeys(as_texts(view)))
        if stray := [name for name in names if name not in VIEWS]:
            raise unknown("view", stray[0], VIEWS)
    return names


def sheet_view(views: Sequence[str]) -> str:
    if len(views) != 1 or views[0] not in SHEET_VIEWS:
        mend = "give `list`, `tables` or `itinerary`, or write an .html or .svg file"
        raise InputError(f"a spreadsheet holds one view, and no picture; {mend}", ("view",))
    return views[0]


def notebook_html(value: object) -> str | None:
    """The picture as a notebook shows it; None for a value that has none."""
    from seatwise.pictures import comparisons, contents, formats

    if isinstance(value, CompareResult):
        return comparisons.comparison_html(value)
    return formats.as_output(contents.sheet_of(value)) if contents.has_sheet(value) else None
