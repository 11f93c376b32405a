"""A sheet as a notebook's output."""

import base64
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import starmap

from seatwise.pictures.kinds import drawn, is_too_large_to_name
from seatwise.pictures.markup import Content, Markup, join, number, tag
from seatwise.pictures.shapes import Box, Drawing, rect
from seatwise.pictures.sheet import Sheet
from seatwise.pictures.theme import STYLE

MOST_LISTED = 12  # lines of a list; the rest are folded away
MOST_FOLDED = 100_000  # characters of a list, which a notebook stores with every run
LONGEST_LINE = 400
# White can be read on these in any theme.
_GROUNDS = {"plain": "#5b6575", "good": "#17785a", "bad": "#c8202f", "open": "#9a6000"}


def as_output(sheet: Sheet) -> str:
    """Notebooks strip <svg> and <style> from untrusted output, but keep images and inline styles."""
    drawings = [drawn(scene, brief=True) for scene in sheet.scenes]
    shrink = 0.7 if len(drawings) > 1 else 1
    images = [_image(drawing, f"{sheet.title}: {sheet.summary}", shrink) for drawing in drawings]
    nameless = any(is_too_large_to_name(scene.problem) for scene in sheet.scenes)
    advice = "Too many seats to name here: seatwise.draw(..., 'chart.html') writes the whole chart."
    return _as_text(
        heading(sheet),
        tag("div", images, style="overflow-x:auto") if images else None,
        tag("div", advice, style="opacity:0.75") if nameless else None,
        lists(sheet, MOST_LISTED),
    )


def html_document(title: str, styles: Content, body: Markup) -> str:
    head = join(
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width,initial-scale=1"),
        tag("title", title),
        tag("style", styles),
    )
    return "<!doctype html>\n" + tag("html", tag("head", head), body, lang="en") + "\n"


def heading(sheet: Sheet) -> Markup:
    badge = f"background-color:{_GROUNDS[sheet.tone]};color:#ffffff;padding:2px 9px;border-radius:10px"
    title = tag("b", sheet.signed_title, style=f"{badge};margin-right:6px")
    return join(
        tag("div", title, " ", tag("span", sheet.summary, style="opacity:0.8"), style="margin:6px 0 8px"),
        [tag("div", line, style="margin:4px 0") for line in (sheet.note or "").splitlines()],
    )


def lists(sheet: Sheet, most: int) -> Iterator[Markup]:
    """The lines of each list after the first `most` are folded away, and open with a click."""
    for section in sheet.sections:
        if section.lines:
            yield tag("div", tag("b", section.heading), style="margin-top:8px")
        yield from starmap(_line, section.lines[:most])
        if rest := section.lines[most:]:
            yield _folded(f"and {len(rest):,} more", _as_many_as_fit(rest), section.heading)


def _as_many_as_fit(lines: Sequence[tuple[str, str]]) -> Iterator[Markup]:
    size = 0
    for shown, line in enumerate(starmap(_line, lines)):
        if (size := size + len(line)) > MOST_FOLDED:
            yield _line("", f"and {len(lines) - shown:,} more, too many to show")
            return
        yield line


@lru_cache(maxsize=4096)  # a move in the editor leaves most lines as they were
def _line(label: str, words: str) -> Markup:
    marker = tag("span", label, style="display:inline-block;min-width:18px;margin-right:8px;opacity:0.7")
    start = join(label and marker, " ", tag("bdi", _shortened(words), dir="ltr"))
    if len(words) <= LONGEST_LINE:
        return tag("div", start, style=None if label else "margin-left:30px")
    rest = words[LONGEST_LINE : 10 * LONGEST_LINE] + "…" * (len(words) > 10 * LONGEST_LINE)
    return _folded(start, tag("bdi", "…", rest, dir="ltr"), label)


def _shortened(words: str) -> str:
    return words[:LONGEST_LINE] + "…" * (len(words) > LONGEST_LINE)


def _folded(summary: Content, contents: Content, name: str) -> Markup:
    return tag("details", tag("summary", summary, style="cursor:pointer"), contents, data_name=name)


def data_uri(drawing: Drawing) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(document(drawing).encode()).decode()


def _as_text(*contents: Content) -> Markup:
    """Keeps a notebook from typesetting a name with dollar signs as mathematics."""
    return tag("div", *contents, class_="seatwise tex2jax_ignore mathjax_ignore")


def viewport(view: Box, *contents: Content, **attributes: str) -> Markup:
    frame = " ".join(map(number, view))
    return tag("svg", *contents, width=view.width, height=view.height, viewBox=frame, **attributes)


def document(drawing: Drawing, style: Markup = STYLE) -> Markup:
    """It brings its own ground, so that it can be read even where the viewer's theme is not known."""
    whole = Box(0, 0, drawing.width, drawing.height)
    contents = tag("style", style), rect(whole, "paper", 10), drawing.body
    return viewport(whole, contents, xmlns="http://www.w3.org/2000/svg", class_="sw")


def _image(drawing: Drawing, description: str, shrink: float) -> Markup:
    # A wide chart scrolls rather than shrink past reading.
    least = round(0.65 * drawing.width) if drawing.seats else 0
    style = f"display:inline-block;max-width:100%;min-width:{least}px;margin:0 6px 4px 0;vertical-align:top"
    return tag("img", src=Markup(data_uri(drawing)), alt=description, width=round(shrink * drawing.width), style=style)
