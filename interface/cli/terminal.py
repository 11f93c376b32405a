"""Putting users' text on a terminal: harmless, aligned, and in whatever encoding the stream has."""

import shutil
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

_JOINERS = "\u200c\u200d"  # invisible, but part of Persian words and of emoji


def safe(text: str) -> str:
    """With control characters, and those that standard output cannot encode, as escapes."""
    if not text.isprintable():
        text = "".join(ascii(c)[1:-1] if _is_control(c) else c for c in text)
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp") and character not in _JOINERS


def width(text: str) -> int:
    """In terminal cells, as it will be shown."""
    if (text := safe(text)).isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))


def padded(text: str, cells: int) -> str:
    from wcwidth import ljust

    return str(ljust(safe(text), cells))


def centred(text: str, cells: int) -> str:
    from wcwidth import center

    return str(center(safe(text), cells))


def columns() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(padded, row, widths)) for row in rows]


def wrapped(label: str, items: Iterable[str], between: str = "   ") -> Iterator[str]:
    """A label and its items, on as many lines as the terminal needs."""
    limit, margin = columns() - width(between.rstrip()), " " * width(label)
    line, joint = label, ""
    for item in items:
        if joint and width(line + joint + item) > limit:
            yield line + joint
            line, joint = margin, ""
        line, joint = line + joint + item, between
    yield line


def say(lines: Iterable[str]) -> None:
    write("".join(safe(line).rstrip() + "\n" for line in lines))


def write(text: str) -> None:
    """Our own text, as it is."""
    print(text, end="", flush=True)


def warn(message: str, *more_lines: str) -> None:
    if sys.stderr:
        print(f"seatwise: {safe(message)}", *map(safe, more_lines), sep="\n", file=sys.stderr, flush=True)


def flush() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
