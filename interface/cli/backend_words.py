"""Backends as the command line names them: `name`, or `name:option=value:option=value`."""

import argparse
import re
from collections.abc import Iterator

import seatwise as sw
from seatwise.models.common.errors import quote
from seatwise.solvers.backends import Solver
from seatwise.solvers.backends.outside.catalogue import PREFIX


def backends_of(words: list[str]) -> dict[str, Solver | str]:
    """By the word for each. Commas part backends too, except in options."""
    return {word: _backend(word) for word in _split(words)}


def backend_argument(word: str) -> Solver | str:
    try:
        return _backend(word)
    except sw.InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _split(words: list[str]) -> Iterator[str]:
    for word in words:
        listed, equals, options = word.partition("=")
        names = listed.replace(",", " ").split()
        yield from [*names[:-1], "".join(names[-1:]) + equals + options] if equals else names


def _backend(word: str) -> Solver | str:
    if word.startswith(PREFIX) and "=" not in word:
        return word
    name, *settings = word.split(":")
    if word.startswith(PREFIX):
        name = PREFIX + settings.pop(0)
    options: dict[str, object] = {}
    for setting in settings:
        option, equals, text = setting.partition("=")
        if not equals:
            raise sw.InputError(f"write {quote(setting)} as option=value")
        options[option] = text.split(",") if option == "order" else _value(text)
    return sw.backend(name, **options) if options else name


def _value(text: str) -> object:
    if re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]+)?", text):
        return float(text) if "." in text else int(text)
    return {"true": True, "false": False}.get(text.lower(), text)
