"""YAML and JSON files as plain dicts, lists and text, with the line that each value came from."""

import json
from collections.abc import Callable, Iterator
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


def _text(path: FileName, content: bytes) -> str:
    return decode(content, path, None, "save the file with the encoding UTF-8")


@contextmanager
def document(path: FileName, content: bytes | None = None) -> Iterator[Any]:
    """The file's data, if it held this content. An InputError from the block is given the file, and its keys' line."""
    with in_file(path):
        if not (text := _text(path, read_bytes(path) if content is None else content)).strip():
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


def changed_bytes(path: FileName, content: bytes, change: Callable[[dict[str, Any]], None]) -> bytes:
    """The content after a change to its data, with its comments, its order and its line ends."""
    text = _text(path, content)
    data: Any
    if _is_json(path):  # a number such as 1.50 may be a name
        data = json.loads(text, parse_float=lambda typed: float(typed) if str(float(typed)) == typed else typed)
        change(data)
        text = json_text(data)
    else:
        from seatwise.models.formats.rewriting import rewritten

        data = YamlDocument(text).data
        change(data)
        text = rewritten(text, data)
    return text.replace("\n", "\r\n" if b"\r\n" in content else "\n").encode()
