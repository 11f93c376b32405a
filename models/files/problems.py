"""Problems from files and dicts, and back."""

import json
from pathlib import Path

import yaml

from seatwise.models.base import Problem, parse_tagged
from seatwise.models.core import Model
from seatwise.models.files.disk import FileName, read_bytes, write_atomically
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating

KINDS: dict[str, type[Queens | Seating | Model]] = {"queens": Queens, "seating": Seating, "model": Model}


def parse(data: object) -> Queens | Seating | Model:
    """A problem from the keys and values that its file would hold."""
    return parse_tagged(data, "kind", KINDS)


def load(path: FileName) -> Queens | Seating | Model:
    """A problem from a YAML or JSON file."""
    return parse(yaml.load(read_bytes(path), yaml.CBaseLoader))


def save(problem: Problem, path: FileName) -> None:
    data = problem.to_dict()
    text = json.dumps(data) if Path(path).suffix == ".json" else yaml.safe_dump(data, sort_keys=False)
    write_atomically(path, text.encode())
