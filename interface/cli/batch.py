"""`count queens --batch`: an online judge's input and output."""

import sys
from collections.abc import Iterator
from typing import Any

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import Options, flag, given
from seatwise.cli.replies import Exit, reply
from seatwise.models.common import limits
from seatwise.models.common.errors import quote
from seatwise.models.formats.disk import in_file, on_line

_SOURCE = "standard input"


def count_batch(options: Options, keywords: dict[str, Any]) -> int:
    """Read the number of cases and then one n a line, and print `#1 92` and so on."""
    if options.problem != "queens":
        raise sw.InputError("--batch is only for the built-in `queens`; leave it out")
    if stray := list(given(options, "n", "checkpoint")):
        raise sw.InputError(f"--batch reads its boards from {_SOURCE}; leave out {flag(stray[0])}")
    with in_file(_SOURCE):
        boards = _boards()
    results: dict[int, sw.CountResult] = {}
    for case, board in enumerate(boards, 1):
        if board.n not in results:
            results[board.n] = sw.count(board, **keywords)
        result = results[board.n]
        if not options.json:
            terminal.say([f"#{case} {'' if result.exact else 'at least '}{result.count}"])
        if result.stats.interrupted:
            raise KeyboardInterrupt
    reply(options, [results[board.n] for board in boards], [])
    return Exit.YES if all(result.exact for result in results.values()) else Exit.NO_ANSWER


def _boards() -> list[sw.Queens]:
    numbers = list(_numbers())
    if not numbers:
        raise sw.InputError("it is empty; give the number of cases, and then one n on each line")
    (first, cases), *sides = numbers
    if cases != len(sides):
        cause = f"the number of cases is {cases}, but {len(sides)} follow; make them agree"
        raise sw.InputError(cause, line=first)
    boards = []
    for line, n in sides:
        with on_line(line):
            boards.append(sw.Queens(n=n))
    return boards


def _numbers() -> Iterator[tuple[int, int]]:
    """Each number, after the number of its line."""
    try:
        text = sys.stdin.read(limits.FILE_BYTES + 1) if sys.stdin else ""
    except UnicodeError:
        raise sw.InputError("it is not plain text; save it as UTF-8") from None
    if len(text) > limits.FILE_BYTES:
        raise sw.InputError(f"it is larger than the limit of {limits.FILE_BYTES >> 20} MB")
    for line, words in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        for word in words.split():
            if not word.isdecimal() or len(word) > 18:
                raise sw.InputError(f"expected a whole number, not {quote(word)}", line=line)
            yield line, int(word)
