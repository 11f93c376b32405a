"""A Replay as HTML: its last frame, and a script that adds the slider wherever scripts may run."""

import base64
import gzip
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from seatwise.models.checker import check
from seatwise.pictures import formats
from seatwise.pictures.kinds import drawn
from seatwise.pictures.markup import Markup, printable, tag
from seatwise.pictures.scene import Scene
from seatwise.pictures.sheet import Sheet

if TYPE_CHECKING:
    from seatwise.replay import Replay

_SCRIPT = Markup(Path(__file__).with_name("player.js").read_text("utf-8"))


def player(replay: "Replay") -> str:
    problem = replay.problem
    pieces: dict[str, int] = {}  # frames have most of their SVG in common, and it is stored once
    frames = []
    for placed, caption, spot in replay.frames:
        solution = check(problem, placed, partial=True).solution
        drawing = drawn(Scene(problem, solution, starred={spot or ""}), brief=True)
        parts = re.split("(?=<g |<rect )", formats.document(drawing))
        frames.append([printable(caption), [pieces.setdefault(part, len(pieces)) for part in parts]])
    film = gzip.compress(json.dumps({"pieces": list(pieces), "frames": frames}).encode(), mtime=0)
    advice = "Run this cell, or trust the notebook, for a slider through all the steps."
    return tag(
        "div",
        formats.heading(Sheet("Partial", "open", [replay.reason])) if replay.reason else None,
        tag("div", advice, class_="sw-controls", style="opacity:0.75;margin:4px 0"),
        tag("div", caption, class_="sw-caption", style="margin:4px 0"),
        tag("img", src=Markup(formats.data_uri(drawing)), alt="the search so far", style="max-width:100%"),
        tag("seatwise-player-1", data_film=base64.b64encode(film).decode()),
        tag("script", _SCRIPT),
        class_="seatwise tex2jax_ignore mathjax_ignore",
    )
