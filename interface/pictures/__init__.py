"""Pictures of layouts, problems and answers. Nothing that draws is imported until a picture is asked for."""

from pathlib import Path

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, write_atomically
from seatwise.solvers.tasks.compare import CompareResult

__all__ = ["draw", "page", "svg"]


def draw(value: object, path: FileName) -> None:
    """Save the picture of a layout, a problem or an answer: an .svg file, or an .html page to print."""
    form = {".svg": svg, ".html": page, ".htm": page}.get(Path(path).suffix.lower())
    if form is None:
        raise InputError("a picture is SVG or HTML; end the name with .svg or .html", file=str(path))
    write_atomically(path, form(value).encode())


def svg(value: object) -> str:
    """The picture as a standalone SVG document."""
    from seatwise.pictures import contents, formats

    return formats.as_svg(contents.sheet_of(value))


def page(value: object) -> str:
    """The picture as a self-contained HTML page for printing, with a list of the guests by name."""
    from seatwise.pictures import contents, formats

    return formats.as_page(contents.sheet_of(value))


def notebook_html(value: object) -> str | None:
    """The picture as a notebook shows it; None for a value that has none."""
    from seatwise.pictures import comparisons, contents, formats

    if isinstance(value, CompareResult):
        return comparisons.comparison_html(value)
    return formats.as_output(contents.sheet_of(value)) if contents.has_sheet(value) else None
