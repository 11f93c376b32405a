"""Writes a sheet as a notebook's output, as an SVG file, or as a page to print."""

import base64
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, starmap

from seatwise.models.seating import Seating
from seatwise.pictures.handout import Handout
from seatwise.pictures.lettering import width_of, wrap
from seatwise.pictures.markup import Content, Markup, join, number, tag
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import MARGIN, PAGE_WIDTH, Box, Drawing, moved, rect, text
from seatwise.pictures.sheet import MOST_NAMED, Sheet, drawn
from seatwise.pictures.theme import FONT, STYLE

MOST_LISTED = 12  # of a list, in a notebook or an SVG file
MOST_PRINTED = 60
MOST_FOLDED = 100_000  # characters of a list, which a notebook stores with every run
LONGEST_LINE = 400
_SIGNS = {"plain": "", "good": "✓ ", "bad": "✕ ", "open": "… "}
_CLASSES = {"plain": "ink", "good": "good", "bad": "bad", "open": "wish"}
# White can be read on these in any theme.
_GROUNDS = {"plain": "#5b6575", "good": "#17785a", "bad": "#c8202f", "open": "#9a6000"}
_PAGE_STYLE = Markup(
    f":root{{color-scheme:light dark;print-color-adjust:exact}}body{{font:14px/1.4 {FONT};max-width:1100px;"
    "margin:24px auto;padding:0 16px}"
    "@media screen and (prefers-color-scheme:dark){body{background:#16191e}}"
    "svg{display:block;max-width:100%;height:auto;break-inside:avoid}"
    "h2{font-size:16px;margin:20px 0 8px;break-after:avoid}"
    "ul{columns:200px;column-gap:32px;margin:0;padding:0}"
    "li{display:flex;justify-content:space-between;gap:12px;break-inside:avoid;border-bottom:1px dotted #999;"
    "padding:2px 0;overflow-wrap:anywhere}li b{flex:none;max-width:60%}"
    "@page{margin:12mm}@media print{body{margin:0;padding:0;font-size:12px}svg{max-height:235mm}}"
    "@page wide{size:landscape}.wide{page:wide}@media screen{.wide,.wide svg{max-width:none}}"
)


def as_output(sheet: Sheet) -> str:
    """Notebooks strip <svg> and <style> from untrusted output, but keep images and inline styles."""
    drawings = [drawn(scene, brief=True) for scene in sheet.scenes]
    shrink = 0.7 if len(drawings) > 1 else 1
    images = [_image(drawing, f"{sheet.title}: {sheet.summary}", shrink) for drawing in drawings]
    nameless = any(isinstance(s.problem, Seating) and len(s.problem.room.seats) > MOST_NAMED for s in sheet.scenes)
    advice = "Too many seats to name here: seatwise.draw(..., 'chart.html') writes the whole chart."
    return _as_text(
        heading(sheet),
        tag("div", images, style="overflow-x:auto") if images else None,
        tag("div", advice, style="opacity:0.75") if nameless else None,
        lists(sheet, MOST_LISTED),
    )


def as_page(sheet: Sheet) -> str:
    drawings = [drawn(scene) for scene in sheet.scenes]
    body = join(
        heading(sheet),
        (_strips(drawing, f"drawing-{i}") for i, drawing in enumerate(drawings)),
        _by_name(sheet.scenes[0]) if len(sheet.scenes) == 1 else None,
        lists(sheet, MOST_PRINTED),
    )
    wide = any(drawing.width > 1.2 * PAGE_WIDTH for drawing in drawings)
    title = f"{sheet.title}: {sheet.summary}"
    return html_document(title, [_PAGE_STYLE, STYLE], tag("body", body, class_="wide" if wide else None))


def html_document(title: str, styles: Content, body: Markup) -> str:
    head = join(
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width,initial-scale=1"),
        tag("title", title),
        tag("style", styles),
    )
    return "<!doctype html>\n" + tag("html", tag("head", head), body, lang="en") + "\n"


def as_svg(sheet: Sheet) -> str:
    drawings = [drawn(scene) for scene in sheet.scenes]
    title = _SIGNS[sheet.tone] + sheet.title
    width = max([440, 1.1 * width_of(title, 16) + 2 * MARGIN, *(drawing.width for drawing in drawings)])
    parts: list[Markup] = []
    y = MARGIN - 4

    def write(words: str, size: float, style: str = "", indent: float = 0) -> None:
        nonlocal y
        for line in wrap(words, width - 2 * MARGIN - indent, size, 12) if words else ():
            parts.append(text((MARGIN + indent, y + 0.7 * size), line, size, f"left {style}".strip()))
            y += 1.45 * size

    write(title, 16, f"bold {_CLASSES[sheet.tone]}")
    write(sheet.summary, 12, "muted")
    write(sheet.note or "", 13)
    for drawing in drawings:
        parts.append(moved((0, y), drawing.body))
        y += drawing.height
    for name, lines in _cut(sheet, MOST_LISTED):
        write(name, 12, "bold")
        indent = min(120, max(width_of(label, 12) + 10 * bool(label) for label, _ in lines))
        for label, words in lines:
            parts.append(text((MARGIN, y + 8.4), wrap(label, 112, 12, 1)[0], 12, "left muted"))
            write(words, 12, indent=indent)
        y += 8
    height = y if drawings and parts[-1].startswith("<g") else y + MARGIN / 2
    return document(Drawing(width, height, join(tag("title", f"{sheet.title}: {sheet.summary}"), parts))) + "\n"


def heading(sheet: Sheet) -> Markup:
    badge = f"background-color:{_GROUNDS[sheet.tone]};color:#ffffff;padding:2px 9px;border-radius:10px"
    title = tag("b", _SIGNS[sheet.tone] + sheet.title, style=f"{badge};margin-right:6px")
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


def _cut(sheet: Sheet, most: int) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    for section in sheet.sections:
        lines = [(label, _shortened(words)) for label, words in section.lines[:most]]
        if more := len(section.lines) - len(lines):
            lines.append(("", f"and {more:,} more"))
        if lines:
            yield section.heading, lines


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


def _strips(drawing: Drawing, name: str) -> Iterator[Markup]:
    """The drawing cut into strips that join up, so that a page ends between tables and not across one."""
    cuts = [0.0]
    for y, next_y in pairwise([*drawing.breaks, drawing.height]):
        if next_y - cuts[-1] > max(330, drawing.width / 4):
            cuts.append(y)
    contents = tag("g", drawing.body, id=name, class_="sw")
    for top, bottom in pairwise([*cuts, drawing.height]):
        yield viewport(Box(0, top, drawing.width, bottom - top), contents)
        contents = tag("use", href=f"#{name}")


def _by_name(scene: Scene) -> Content:
    problem = scene.problem
    if not isinstance(problem, Seating) or scene.solution is None or not problem.guests:
        return None
    index = Handout.of(problem, scene.solution, whole_names=True).index()
    entries = (tag("li", tag("bdi", guest.name), tag("b", place)) for guest, place in index)
    return tag("h2", "By name"), tag("ul", entries)
