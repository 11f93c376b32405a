"""How a command answers: in words or in JSON, and with an exit status."""

import dataclasses
import json
import math
import operator
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import Options
from seatwise.models.common.errors import counted


class Exit(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    FAILED = 4
    INTERRUPTED = 130  # these two as a shell reports the signals
    CLOSED_PIPE = 141


BY_STATUS = {
    "solved": Exit.YES,
    "optimal": Exit.YES,
    "agree": Exit.YES,
    "impossible": Exit.NO,
    "disagree": Exit.NO,
    "unknown": Exit.NO_ANSWER,
    "inconclusive": Exit.NO_ANSWER,
}


def reply(options: Options, result: object, lines: Iterable[str]) -> None:
    if options.json:
        answer = plain(result)
        if dataclasses.is_dataclass(result) and (notes := getattr(options, "notes", None)):
            answer["notes"] = [*answer.get("notes", ()), *notes]
        terminal.write(json.dumps(answer) + "\n")
    else:
        terminal.say(lines)


def plain(value: Any) -> Any:
    """A result as JSON holds it: its fields and properties under their Python names, less the problem."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, sw.Problem):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        properties = [name for name, member in vars(type(value)).items() if isinstance(member, property)]
        names = [*properties, *(field.name for field in dataclasses.fields(value))]
        members = {name: getattr(value, name) for name in names if name[0] != "_"}
        if not isinstance(members.get("problem"), str):  # a trial has only its label
            members.pop("problem", None)
        return plain(members)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, Iterable) else operator.index(value)


def effort(stats: sw.Stats) -> str:
    """'backtracker (bitboard), 0.012 s, 2,056 nodes'"""
    parts = [f"{stats.backend} ({stats.method})" if stats.method else stats.backend, f"{stats.seconds:.3f} s"]
    if stats.nodes:
        parts.append(counted(stats.nodes, "node"))
    if stats.interrupted:
        parts.append("interrupted")
    return ", ".join(parts)


def bulleted(heading: str, items: Iterable[object]) -> list[str]:
    lines = [f"  - {item}" for item in items]
    return [heading, *lines] if lines else []
