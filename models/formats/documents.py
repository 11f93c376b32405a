"""YAML and JSON files as plain dicts, lists and text, with the line that each value came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import FileName, in_file, read_bytes
from seatwise.models.formats.encodings import decode
from seatwise.models.formats.json_text import JsonDocument, json_text
from seatwise.models.formats.yaml_text import YamlDocument, yaml_text


def _is_json(path: FileName) -> bool:
    return Path(path).suffix.lower() == ".json"


@contextmanager
def document(path: FileName) -> Iterator[Any]:
    """The file's data. An InputError from the block is given the file, and the line of its keys."""
    with in_file(path):
        text = decode(read_bytes(path), path, None, "save the file with the encoding UTF-8")
        if not text.strip():
            raise InputError("the file is empty; check that it was saved")
        read = JsonDocument(text) if _is_json(path) else YamlDocument(text)
        try:
            yield read.data
        except InputError as error:
            if error.file is None:
                error.line = read.line_of(error.where)
            raise


def document_bytes(data: dict[str, object], path: FileName) -> bytes:
    """As JSON if the name ends in .json, else as YAML."""
    return (json_text(data) if _is_json(path) else yaml_text(data)).encode()
