"""The look of every drawing. Colours are spelt out, since few SVG readers but browsers know CSS variables."""

from string import Template

from seatwise.pictures.markup import Markup

FONT = "Helvetica,Arial,'Liberation Sans',sans-serif"

# Each colour on a light and on a dark ground.
_COLOURS = {
    "paper": ("#ffffff", "#16191e"),
    "card": ("#f7f8fa", "#272c35"),
    "wood": ("#f3ede2", "#2f2b26"),
    "rim": ("#ddd0b8", "#4a4339"),
    "ink": ("#1d2430", "#e9ecf1"),
    "muted": ("#586273", "#aab3c2"),
    "line": ("#b4bcc8", "#5b6575"),
    "light": ("#f6f1e7", "#39414d"),
    "dark": ("#ddd0b8", "#272d36"),
    "good": ("#17785a", "#5ccfa5"),
    "bad": ("#c8202f", "#ff7d85"),
    "wish": ("#9a6000", "#f0b545"),
    "pick": ("#1f5fd0", "#7fb0ff"),
}
_TINTS = (
    ("#d3e5fb", "#25405f"),
    ("#fde0bf", "#59401f"),
    ("#d0edd2", "#254a31"),
    ("#e5d9f7", "#433465"),
    ("#fbf1b5", "#4e4a1c"),
    ("#fad6e3", "#5b2d42"),
    ("#c6ecec", "#1b4b4f"),
    ("#e6d8cb", "#463a33"),
    ("#e3f0b8", "#394a1c"),
    ("#dbdee6", "#3b414f"),
    ("#fccfc4", "#613229"),
    ("#cfd1fa", "#2f3270"),
)

_SHAPES = f"""
.sw text{{font-family:{FONT};text-anchor:middle;white-space:pre}}
.sw text.left{{text-anchor:start}}.sw text.right{{text-anchor:end}}.sw .bold{{font-weight:700}}
.sw .empty{{stroke-dasharray:3 3}}.sw .link{{stroke-width:1.5}}.sw .shared{{stroke-width:2.5}}
"""
_PAINT = Template("""
.sw text,.sw .ink{fill:$ink}.sw .muted{fill:$muted}.sw .paper{fill:$paper}.sw .line{fill:$line}
.sw .light{fill:$light}.sw .dark{fill:$dark}
.sw .card{fill:$card;stroke:$line}.sw .empty{fill:$paper;stroke:$line}.sw .table{fill:$wood;stroke:$rim}
.sw .link{fill:none;stroke:$line}.sw .shared{fill:none;stroke:$good}.sw .pill{fill:$paper;stroke:$good}
.sw .fixture{fill:$line;fill-opacity:.25;stroke:$line}
.sw .walls{fill:none;stroke:$line}.sw .faint{stroke:$line;stroke-width:.5}
""")
_MARKS = Template("""
.sw .good{fill:$good}.sw .bad{fill:$bad}.sw .wish{fill:$wish}.sw .pick{fill:$pick}
.sw .broken{fill:none;stroke:$bad;stroke-width:2.5;stroke-dasharray:7 4}
.sw .unmet{fill:none;stroke:$wish;stroke-width:2;stroke-dasharray:.1 4;stroke-linecap:round}
.sw .picked{fill:none;stroke:$pick;stroke-width:3}.sw .rule{fill:none;stroke:$muted}.sw .halo{stroke:$paper}
""")


def tint(number: int) -> str:
    """The class that fills a shape with a group's colour."""
    return f"t{number % len(_TINTS)}"


def _paint(ground: int, templates: tuple[Template, ...]) -> str:
    colours = {name: pair[ground] for name, pair in _COLOURS.items()}
    tints = (f".sw .{tint(i)}{{fill:{pair[ground]}}}" for i, pair in enumerate(_TINTS))
    return "".join([*(template.substitute(colours) for template in templates), *tints])


def _style(*templates: Template) -> Markup:
    # Inside an image, the query follows the colour scheme of the page around it: the notebook's theme.
    dark = f"@media screen and (prefers-color-scheme:dark){{{_paint(1, templates)}}}"
    return Markup(f"{_SHAPES}{_paint(0, templates)}{dark}".replace("\n", ""))


STYLE = _style(_PAINT, _MARKS)
UNMARKED_STYLE = _style(_PAINT)  # for guests, whose files do not so much as name a rule or a wish
