"""Writes the parts of views as one page to print. The browser breaks the listings; the drawings come in pages."""

from collections.abc import Iterable, Sequence

from seatwise.pictures.formats import html_document, viewport
from seatwise.pictures.markup import Content, Markup, number, printable, tag
from seatwise.pictures.shapes import Box
from seatwise.pictures.theme import FONT
from seatwise.pictures.views.parts import CELL_PADDING, LANDSCAPE, PORTRAIT, Block, Listing, Page, Part

_STYLE = Markup(
    f":root{{color-scheme:light dark;print-color-adjust:exact}}body{{font:13px/1.25 {FONT};margin:0;color:#1d2430}}"
    "section.new{break-before:page}section:first-child{break-before:auto}.wide{page:wide}"
    "svg{display:block;width:100%;height:auto;overflow:visible;break-inside:avoid}"
    "h1,h2,p,th,td{overflow-wrap:anywhere}h1,h2{text-align:center;margin:0}h1{font-size:26px;line-height:1.3}"
    "h2{font-size:16px;font-weight:400;opacity:.75;margin-bottom:14px}p{margin:0 0 8px}"
    ".blocks{column-gap:24px}.block{padding-bottom:10px}.whole,tr{break-inside:avoid}"
    "h3{font-size:1.15em;margin:0;padding:2px 0;border-bottom:1.5px solid;break-after:avoid;overflow-wrap:anywhere}"
    "table{width:100%;table-layout:fixed;border-collapse:collapse}"
    f"th,td{{text-align:left;vertical-align:top;padding:2px {CELL_PADDING - 4}px 2px 0;border-bottom:1px solid #8884}}"
    "th{font-weight:400;font-style:italic;opacity:.75}.place{font-weight:700}"
    "td.place:nth-child(2):last-child{text-align:right;padding-right:0}"
    ".totals{margin:3px 0 0;break-before:avoid;font-style:italic}"
    "@page{margin:12mm}@page wide{size:landscape}"
    f"@media screen{{section{{max-width:{PORTRAIT.width + 140}px;margin:40px auto;padding:0 16px}}"
    f".wide{{max-width:{LANDSCAPE.width + 140}px}}}}"
    "@media screen and (prefers-color-scheme:dark){body{background:#16191e;color:#e9ecf1}}"
)


def as_html(title: str, parts: Iterable[Part], style: Markup) -> str:
    sections = (_page(part) if isinstance(part, Page) else _listing(part) for part in parts)
    return html_document(title, [_STYLE, _running_foot(title), style], tag("body", sections))


def _running_foot(title: str) -> Markup:
    """With every character of the title escaped, so that none can end the string or the style."""
    words = "".join(f"\\{ord(character):06x}" for character in printable(title[:70] + "…" * (len(title) > 70)))
    look = f"font:12px {FONT};color:#586273"
    return Markup(f'@page{{@bottom-left{{content:"{words}";{look}}}@bottom-right{{content:counter(page);{look}}}}}')


def _page(page: Page) -> Markup:
    picture = viewport(Box(0, 0, page.drawing.width, page.drawing.height), page.drawing.body, class_="sw")
    return tag("section", picture, class_=("new wide" if page.paper == LANDSCAPE else "new") if page.is_new else None)


def _listing(listing: Listing) -> Markup:
    total = sum(listing.widths)
    columns = [tag("col", style=f"width:{number(100 * width / total)}%") for width in listing.widths]
    style = f"font-size:{listing.size}px;columns:{round(max(total, 190))}px"
    return tag(
        "section",
        listing.title and tag("h1", tag("bdi", listing.title)),
        listing.subtitle and tag("h2", listing.subtitle),
        (tag("p", note) for note in listing.notes),
        tag("div", (_block(listing, block, columns) for block in listing.blocks), class_="blocks", style=style),
        class_="new" if listing.title else None,
    )


def _isolated(cell: str, style: str) -> Content:
    """A name runs in its own direction. A sentence is English, whichever name it begins with."""
    return cell and tag("bdi", cell, dir="ltr" if style == "prose" else None)


def _block(listing: Listing, block: Block, columns: Sequence[Markup]) -> Markup:
    def row(cells: Sequence[str]) -> Content:
        styled = zip(cells, listing.styles, strict=True)
        return tag("tr", (tag("td", _isolated(cell, style), class_=style) for cell, style in styled))

    head = tag("thead", tag("tr", (tag("th", title) for title in listing.titles))) if listing.titles else None
    return tag(
        "div",
        block.heading and tag("h3", tag("bdi", block.heading)),
        tag("table", tag("colgroup", columns), head, tag("tbody", map(row, block.rows))),
        (tag("p", line, class_="totals") for line in block.totals),
        class_="block whole" if block.whole else "block",
    )
