"""The flags --output, --view and --turned."""

import os
from pathlib import Path

import seatwise as sw
from seatwise.cli import terminal
from seatwise.cli.arguments import BUILT_IN, Options, Parser, printing_notes
from seatwise.cli.replies import plain
from seatwise.models.common.errors import listing
from seatwise.models.formats.disk import as_file_name
from seatwise.models.formats.saving import refuse_unwritable
from seatwise.models.storage import solutions
from seatwise.models.storage.problems import linked_files
from seatwise.pictures import SHEETS, VIEWS, sheet_view, views_named

PICTURES = (".svg", ".html")
SOLUTIONS = (*solutions.SUFFIXES, *PICTURES)


def add_output(parser: Parser, suffixes: tuple[str, ...]) -> None:
    meaning = f"also write a {listing(suffixes, last='or')} file; may be repeated"
    parser.add_argument("--output", "-o", action="append", default=[], metavar="FILE", help=meaning)
    views = f"what a picture of a seating holds: {listing(VIEWS, last='or')}; may be repeated"
    parser.add_argument("--view", action="append", metavar="NAME", help=views)
    parser.add_argument("--turned", action="store_const", const=True, help="draw the chart as seen from the front")
    parser.set_defaults(suffixes=suffixes)


def vet_output(options: Options, problem: sw.Problem) -> None:
    """Before the search, so that a long one is not lost to a slip in a name."""
    vet_files(options)
    _vet_views(options, problem)


def vet_files(options: Options) -> None:
    for name in options.output:
        path = Path(as_file_name(name))
        if path.suffix.lower() not in options.suffixes and not _is_a_view(options, name):
            raise sw.InputError(f"end the name in {listing(options.suffixes, last='or')}", file=name)
        if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise sw.InputError("cannot be written; choose a file in a folder that exists", file=name)
        refuse_unwritable(name)
        if path.exists() and options.problem not in BUILT_IN:
            sources = [Path(options.problem), *linked_files(options.problem)]
            if any(map(path.samefile, sources)):
                raise sw.InputError("the problem is read from this file; choose another", file=name)


def _is_a_view(options: Options, name: str) -> bool:
    """Whether a spreadsheet is to hold the view. Beside a picture, it holds the plan."""
    if not getattr(options, "view", None) or Path(name).suffix.lower() not in SHEETS:
        return False
    return not any(Path(other).suffix.lower() in PICTURES for other in options.output)


def _vet_views(options: Options, problem: sw.Problem) -> None:
    options.view = views_named([name.strip() for given in options.view or () for name in given.split(",")])
    if not options.view and not options.turned:
        return
    keyword = ("view",) if options.view else ("turned",)
    if any(_is_a_view(options, name) for name in options.output) and not options.turned:
        sheet_view(options.view)
    elif not any(Path(name).suffix.lower() in PICTURES for name in options.output):
        raise sw.InputError("this is for a picture; add --output with an .html or .svg file", keyword)
    if not isinstance(problem, sw.Seating) and (options.turned or options.view != ("report",)):
        raise sw.InputError("this is for a seating; leave it out", keyword)


def write_result(options: Options, result: sw.Result | sw.Sample) -> None:
    """Of several samples, a file holds the first. JSON lists the others too."""
    solution = next(iter(result.solutions), None) if isinstance(result, sw.Sample) else result.solution
    for name in options.output:
        suffix = Path(name).suffix.lower()
        if solution is None:
            terminal.warn(f"there is no solution to write, so {name} is left as it was")
        elif suffix in PICTURES or _is_a_view(options, name):
            _draw(options, result, name)
        else:
            with printing_notes(options):
                solutions.save_with(result.problem, solution, name, plain(result) if suffix == ".json" else {})


def write_picture(options: Options, value: object) -> None:
    for name in options.output:
        _draw(options, value, name)


def _draw(options: Options, value: object, name: str) -> None:
    with printing_notes(options):
        sw.draw(value, name, view=options.view, turned=options.turned)
