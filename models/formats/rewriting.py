"""Changing a YAML file that someone wrote, so that its comments, its order and every untouched line stay."""

import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import ScalarEvent
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from seatwise.models.common.errors import InputError
from seatwise.models.formats.yaml_text import YamlDocument, yaml_line

_BLOCKS = ("layout", "tables", "guests", "rules")  # these get a line for each entry


def rewritten(text: str, new: dict[str, Any]) -> str:
    """The text, changed as little as it can be so that it holds the new data."""
    old, yaml = YamlDocument(text).data, _round_trip()
    try:
        tree = yaml.load(text)
        before = _dumped(yaml, tree)
        result = "".join(_merged(text, before, _dumped(yaml, _updated(tree, old, new))))
        if YamlDocument(result).data == _as_read(new):
            return result
    except (YAMLError, InputError, KeyError):
        pass
    raise InputError("this part of the file cannot be changed safely from here; change it in a text editor")


class _AllText(VersionedResolver):
    """As in Seatwise's own reader, `007` and `True` are text, and so they are written back as they were."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode and value not in ("", "<<"):
            return self.DEFAULT_SCALAR_TAG
        return super().resolve(kind, value, implicit)


def _round_trip() -> YAML:
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AllText, True, 10**9
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dumped(yaml: YAML, tree: object) -> str:
    yaml.dump(tree, stream := io.StringIO())
    return stream.getvalue()


def _as_read(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_read(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_read, value))
    return value if value is None or isinstance(value, str) else str(value).lower()


def _node(value: Any, key: str = "") -> Any:
    node: Any
    if isinstance(value, dict):
        node = CommentedMap((_node(name), _node(item, name)) for name, item in value.items())
    elif isinstance(value, list | tuple):
        node = CommentedSeq(map(_node, value))
    elif isinstance(value, str) and not value.isdecimal() and yaml_line([value]) != f"[{value}]":
        return DoubleQuotedScalarString(value)
    else:
        return _as_read(value)
    if key in _BLOCKS:
        node.fa.set_block_style()
    else:
        node.fa.set_flow_style()
    return node


def _updated(node: Any, old: Any, new: Any, key: str = "") -> Any:
    """The node, changed in place where that can be, as its comments belong to it."""
    if old == _as_read(new):
        return node
    if isinstance(node, CommentedMap | CommentedSeq) and node.anchor.value:  # its aliases are to stay as they were
        return _node(new, key)
    if key in _BLOCKS and isinstance(node, CommentedSeq):
        node.fa.set_block_style()
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old.keys() - new.keys():
            del node[name]
        for position, (name, item) in enumerate(new.items()):
            if name not in old:
                node.insert(position, _node(name), _node(item, name))
            elif old[name] != _as_read(item):
                node[name] = _updated(node[name], old[name], item, name)
        return node
    if not (old and isinstance(old, list) and isinstance(new, list)):
        return _node(new, key)
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, _as_read(new))), autojunk=False)
    for _, start, end, first, last in reversed(matcher.get_opcodes()):
        paired = min(end - start, last - first)
        for step in range(paired):
            node[start + step] = _updated(node[start + step], old[start + step], new[first + step])
        for position in reversed(range(start + paired, end)):
            del node[position]
        for step in range(paired, last - first):
            node.insert(start + step, _node(new[first + step]))
    return node


class _Entry(NamedTuple):
    """A key or an item that starts a line."""

    above: str  # comments and blank lines
    text: str
    remarks: Sequence[str] = ()  # the comments within it

    @property
    def columns(self) -> list[int]:
        """Of each dash that it starts with, and of what follows them."""
        lead = re.split(r"(?!- )[^ ]", self.text, maxsplit=1)[0]
        return [*(column for column, mark in enumerate(lead) if mark == "-"), len(lead)]

    @property
    def indent(self) -> int:
        return self.columns[0]


def _merged(original: str, before: str, after: str) -> Iterator[str]:
    """Carry just the difference of two dumps over to the original.

    ruamel.yaml lays every line out afresh, and ties a comment to the entry above it, with which it would move or go.
    """
    firsts = _first_scalars(before)
    *typed, end = _entries(original, firsts)
    old, new = _entries(before, firsts)[:-1], _entries(after, _first_scalars(after))[:-1]
    indents = {0: 0}  # the original's, by that of the dump
    matcher = SequenceMatcher(None, [it.text for it in old], [it.text for it in new], autojunk=False)
    for kind, start, stop, first, last in matcher.get_opcodes():
        added = [] if kind == "equal" else new[first:last]
        for dumped, entry in zip(old[start:stop], typed[start:stop], strict=True):
            indents = {it: own for it, own in indents.items() if it < dumped.indent}
            indents |= zip(dumped.columns, entry.columns, strict=False)
            yield entry.above + (entry.text if kind == "equal" else "")
            dropped = (remark for remark in entry.remarks if added and not any(remark in it.remarks for it in added))
            yield from (f"{' ' * entry.indent}{remark}\n" for remark in dropped)
        yield from (_indented(entry, indents) for entry in added)
    yield end.above


def _indented(entry: _Entry, indents: Mapping[int, int]) -> str:
    """As its neighbours in the original are."""

    def own(column: int) -> int:
        known = max(it for it in indents if it <= column)
        return indents[known] + column - known

    *dashes, last = entry.columns
    lead = ""
    for dash in dashes:
        lead = lead.ljust(own(dash)) + "- "
    first, _, rest = entry.text[last:].partition("\n")
    return f"{lead.ljust(own(last))}{first}\n" + textwrap.indent(textwrap.dedent(rest), " " * (own(last) + 2))


def _scalars(text: str) -> list[Any]:
    """Without those that are blank, which have no place of their own."""
    return [event for event in _round_trip().parse(text) if isinstance(event, ScalarEvent) and event.value]


def _first_scalars(text: str) -> list[int]:
    lines = [scalar.start_mark.line for scalar in _scalars(text)]
    return [number for number, line in enumerate(lines) if not number or line > lines[number - 1]]


def _entries(text: str, firsts: Sequence[int]) -> list[_Entry]:
    """One for each of these scalars, and an empty one for the comments at the end."""
    lines, scalars = [f"{line}\n" for line in text.removesuffix("\n").split("\n")], _scalars(text)
    starts = [*(scalars[first].start_mark.line for first in firsts), len(lines)]
    entries, done, remarks = [], 0, _comments(lines, scalars)
    for start, stop, following in zip(starts, starts[1:], [*firsts[1:], len(scalars)], strict=False):
        mark = scalars[following - 1].end_mark  # a row of a picture may start with #
        while stop > mark.line + bool(mark.column) and re.match(r"\s*(#|$|\.\.\.$)", lines[stop - 1]):
            stop -= 1
        own = [remark for remark in remarks[start:stop] if remark]
        entries.append(_Entry("".join(lines[done:start]), "".join(lines[start:stop]), own))
        done = stop
    return [*entries, _Entry("".join(lines[done:]), "")]


def _comments(lines: Sequence[str], scalars: Sequence[Any]) -> list[str]:
    """By line: from the first # after its last scalar."""
    free = [0] * (len(lines) + 1)
    for scalar in scalars:
        for line in range(scalar.start_mark.line, scalar.end_mark.line):
            free[line] = len(lines[line])
        free[scalar.end_mark.line] = scalar.end_mark.column
    return ["".join(line[start:].partition("#")[1:]).rstrip() for line, start in zip(lines, free, strict=False)]
