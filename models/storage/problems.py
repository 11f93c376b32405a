"""Problems from files and dicts, and back."""

import re
from pathlib import Path
from typing import Any

from seatwise.models.common import limits
from seatwise.models.common.errors import SHEET_SUFFIXES, InputError, listing, within
from seatwise.models.common.fields import as_integer
from seatwise.models.common.garbage import uncollected
from seatwise.models.common.value import parse_tagged
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName, as_file_name, read_bytes
from seatwise.models.formats.documents import document, document_bytes
from seatwise.models.formats.notes import listening, tell
from seatwise.models.formats.saving import save_file
from seatwise.models.problem.base import FORMAT, Problem, check_format
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.links import Link, layout_links, link_at
from seatwise.models.seating.rules.linked import links_of
from seatwise.models.seating.rules.plan_references import ToPlans

SUFFIXES = (".yaml", ".yml", ".json")  # that can be written
KINDS: dict[str, type[Queens | Seating | Model]] = {"queens": Queens, "seating": Seating, "model": Model}


def parse(data: object) -> Queens | Seating | Model:
    """A problem from the keys and values that its file would hold."""
    if isinstance(data, dict):
        with within("format"):  # first, since a later format may have other kinds and keys
            check_format(as_integer(data.get("format", FORMAT)))
        data = {key: value for key, value in data.items() if key != "$schema"}  # an editor's own note
    return parse_tagged(data, "kind", KINDS)


def load(path: FileName) -> Queens | Seating | Model:
    """A problem from a YAML, JSON or FlatZinc file. Files that it names are found relative to it."""
    _refuse_sheet(path)
    if _is_flatzinc(path):
        from seatwise.models.readers.flatzinc import read_flatzinc

        return read_flatzinc(path)
    return from_bytes(path, read_bytes(path))


def from_bytes(path: FileName, content: bytes) -> Queens | Seating | Model:
    """The problem that this YAML or JSON file would hold with this content."""
    heard: list[str] = []
    with uncollected(), listening(heard.append), document(path, content) as data:
        for holder, key in _links(data):
            holder[key] = str(Path(path).parent / holder[key])
        if isinstance(data, dict) and "format" in data and re.search(rb"(?m)^#", content):
            data["format"] = data.pop("format")  # `save` writes no comment, and a Seating knows its work by the order
        problem = parse(data)
    if isinstance(problem, Seating):
        vars(problem)["_file"] = Path(path).absolute()  # beside the fields, so that no copy has it
        return problem._noting(heard)
    for sentence in heard:  # the other kinds keep no notes
        tell(sentence)
    return problem


def file_of(problem: Problem) -> Path | None:
    """That from which a seating was loaded."""
    file: Path | None = vars(problem).get("_file")
    return file


def linked_files(path: FileName, content: bytes | None = None) -> list[Path]:
    """The files that a problem file names. Its notes are left for `load` to give."""
    if _is_flatzinc(path):
        return []
    with listening(lambda _: None), document(path, content) as data:
        return [Path(path).parent / name for name in linked_names(data)]


def linked_names(data: object) -> list[str]:
    return [holder[key] for holder, key in _links(data)]


def save(problem: Problem, path: FileName) -> None:
    _refuse_sheet(path)
    if Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"end the name in {listing(SUFFIXES, last='or')}", file=str(path))
    stored = problem.to_dict()
    data = document_bytes(stored, path)
    if len(data) > limits.FILE_BYTES:
        cause = f"would pass the limit of {limits.FILE_BYTES >> 20} MB, and could not be loaded again"
        raise InputError(f"{cause}; use fewer pairs or rows", file=str(path))
    save_file(path, data, lambda old: _is_spare(old, stored))


def _is_spare(path: Path, new: dict[str, Any]) -> bool:
    """Whether `save` wrote it, so that it has no comment or link, and each guest, rule or constraint in it stays."""
    old = load(path).to_dict()
    if old["kind"] != new["kind"] or not old.keys() <= new.keys() or document_bytes(old, path) != read_bytes(path):
        return False
    lists = (key for key, value in old.items() if isinstance(value, list))
    return all({*map(repr, old[key])} <= {*map(repr, new[key])} for key in lists)


def _is_flatzinc(path: FileName) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix in (".mzn", ".dzn"):
        mend = "run `minizinc --solver seatwise` on it, or add `-c` to get a .fzn file"
        raise InputError(f"Seatwise reads MiniZinc once it is flattened; {mend}", file=str(path))
    return suffix == ".fzn"


def _refuse_sheet(path: FileName) -> None:
    if Path(as_file_name(path)).suffix.lower() in set(SHEET_SUFFIXES) - {".txt"}:
        cause = "a problem is a YAML or JSON file, not a sheet; a problem can name this one as its `guests`"
        raise InputError(cause, file=str(path))


def _links(data: Any) -> list[Link]:
    """Each place at which a path stands, once, though an alias may put it in several."""
    if not isinstance(data, dict):
        return []
    rules = data["rules"] if isinstance(data.get("rules"), list) else []
    links = [
        *link_at(data, "guests"),
        *(ToPlans().links(data, "earlier") if "earlier" in data else ()),
        *layout_links(data.get("layout")),
        *(link for rule in rules for link in links_of(rule)),
    ]
    return list({(id(holder), key): (holder, key) for holder, key in links}.values())
