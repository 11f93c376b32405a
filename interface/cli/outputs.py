"""The --output flag."""

import os
from pathlib import Path
from typing import Any

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import BUILT_IN, Options, Parser
from seatwise.cli.replies import plain
from seatwise.models.common.errors import listing
from seatwise.models.formats.disk import as_file_name, write_atomically
from seatwise.models.formats.documents import document_bytes
from seatwise.models.problem.base import FORMAT
from seatwise.models.storage import solutions
from seatwise.models.storage.problems import linked_files

PICTURES = (".svg", ".html")
SOLUTIONS = (*solutions.SUFFIXES, *PICTURES)


def add_output(parser: Parser, suffixes: tuple[str, ...]) -> None:
    meaning = f"also write a {listing(suffixes, last='or')} file; may be repeated"
    parser.add_argument("--output", "-o", action="append", default=[], metavar="FILE", help=meaning)
    parser.set_defaults(suffixes=suffixes)


def vet_output(options: Options) -> None:
    """Before the search, so that a long one is not lost to a slip in a name."""
    for name in options.output:
        path = Path(as_file_name(name))
        if path.suffix.lower() not in options.suffixes:
            raise sw.InputError(f"end the name in {listing(options.suffixes, last='or')}", file=name)
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise sw.InputError("cannot be written; choose a file in a folder that exists", file=name)
        if path.exists() and options.problem not in BUILT_IN:
            sources = [Path(options.problem), *linked_files(options.problem)]
            if any(map(path.samefile, sources)):
                raise sw.InputError("the problem is read from this file; choose another", file=name)


def write_result(options: Options, result: Any) -> None:
    """Write a result that has a `solution`."""
    for name in options.output:
        suffix = Path(name).suffix.lower()
        if result.solution is None:
            terminal.warn(f"there is no solution to write, so {name} is left as it was")
        elif suffix in PICTURES:
            _draw(result, name)
        elif suffix == ".json":
            write_atomically(name, document_bytes({"format": FORMAT, **plain(result)}, name))
        else:
            sw.save_solution(result.problem, result.solution, name)


def write_picture(options: Options, value: object) -> None:
    for name in options.output:
        _draw(value, name)


def _draw(value: object, name: str) -> None:
    from seatwise.pictures import page, svg

    draw = svg if Path(name).suffix.lower() == ".svg" else page
    write_atomically(name, draw(value).encode())
