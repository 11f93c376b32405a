"""Reading and writing YAML. Scalars stay text, so that No, 007 and 12:30 are what was typed."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import yaml

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, Where, quote
from seatwise.models.formats.outline import fits_a_line, repeated, too_deep, too_many

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_EMITTER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_TAG = "tag:yaml.org,2002:"
_HARMLESS_TAGS = {None, "!", *(_TAG + name for name in ("str", "int", "float", "bool", "seq", "map"))}
_BLANKS = ("", "~", "null")
_PICTURES = (("board",), ("regions",), ("layout", "map"))
_SELECTORS = ("who", "others", "at", "not_at")
_PICTURE_STYLE = (
    "a picture must be a `|` block or a list of quoted rows, since YAML joins plain lines and reads # as"
    " a comment; write `|` after the colon, with the rows below it, all indented alike"
)
_UNPRINTABLE = "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"


@dataclass(slots=True)
class _Anchored:
    value: object
    size: int  # values in it, with long text counting as many
    height: int


class YamlDocument:
    """Built from the parser's events, which is what bounds depth and aliases before they cost anything."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines: dict[int, dict[str | int, int]] = {}  # by a collection's id, then by key
        self._blocks: set[Where] = set()  # pictures whose rows are lines of the file
        self._anchors: dict[str, _Anchored] = {}
        self._size = self._repeated = self._deepest = 0
        self._reading: Where = ()
        if odd := re.search(_UNPRINTABLE, text):
            line = text.count("\n", 0, odd.start()) + 1
            raise InputError(f"this holds the control character {quote(odd[0])}; remove it", line=line)
        if sum(map(text.count, (",", "- ", ": "))) > limits.NODES:  # each all but certainly starts a value
            raise too_many()
        self._events = yaml.parse(text, _PARSER)
        try:
            self.data = self._only_document()
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except (yaml.YAMLError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"this is not valid YAML ({error}); retype it") from None

    def line_of(self, where: Where) -> int | None:
        """The line of the value at these keys, or of the nearest one that holds it."""
        value: Any = self.data
        line = min(self._lines.get(id(value), {}).values(), default=1)
        for depth, step in enumerate(where):
            if isinstance(step, int) and where[:depth] in self._blocks:
                return line + 1 + step + len(value) - len(value.lstrip("\n"))
            if step not in self._lines.get(id(value), ()):
                break
            value, line = value[step], self._lines[id(value)][step]
        return line

    def _only_document(self) -> object:
        data = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                found = self._value(next(self._events), ())
                if data is not None and found is not None:
                    raise InputError("a second document starts here; keep one to a file", line=_line(event))
                data = data if found is None else found
        return data

    def _value(self, event: Any, where: Where) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, where)
        if event.tag not in _HARMLESS_TAGS:
            cause = f"YAML reads {quote(event.tag)} as a tag; remove it, or put the text in quotes"
            raise InputError(cause, line=_line(event))
        if len(where) >= limits.NESTING:
            raise too_deep(_line(event))
        size, deepest = self._size, self._deepest
        self._deepest = len(where)
        value: object
        if isinstance(event, yaml.ScalarEvent):
            if where in _PICTURES or where[:-1] in _PICTURES:
                self._check_picture(event, where)
            elif event.implicit[0]:
                self._check_plain(event, where)
            value = None if event.implicit[0] and event.value in _BLANKS else event.value
            self._size += len(event.value) // 64
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(where)
        else:
            value = self._mapping(where, event.flow_style)
        self._size += 1
        if self._size > limits.NODES:
            raise too_many(_line(event))
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._size - size, self._deepest - len(where))
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, where: Where) -> object:
        if (anchored := self._anchors.get(event.anchor)) is None:
            cause = f"YAML reads *{event.anchor} as an alias of nothing above; put the text in quotes"
            raise InputError(cause, line=_line(event))
        self._size += anchored.size
        self._repeated += anchored.size
        self._deepest = max(self._deepest, len(where) + anchored.height)
        if self._repeated > limits.ALIASED_NODES:
            cause = f"aliases repeat more than {limits.ALIASED_NODES:,} values, the limit; use fewer"
            raise InputError(cause, line=_line(event))
        if self._deepest >= limits.NESTING:
            raise too_deep(_line(event))
        return anchored.value

    def _list(self, where: Where) -> list[object]:
        items: list[object] = []
        lines = self._lines[id(items)] = {}
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            lines[len(items)] = _line(event)
            items.append(self._value(event, (*where, len(items))))
        return items

    def _mapping(self, where: Where, in_braces: bool) -> dict[str, object]:
        mapping: dict[str, object] = {}
        merged: dict[str, object] = {}
        lines = self._lines[id(mapping)] = {}
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                raise InputError("a key must be text; put it in quotes", line=_line(key))
            if key.value in mapping:
                raise repeated(key.value, _line(key))
            self._reading = (*where, key.value)
            value = self._value(next(self._events), self._reading)
            if value is None and in_braces and not self._is_before_colon(key):
                cause = f"{quote(key.value)} has no value; write `key: value`, and quote text that has a comma"
                raise InputError(cause, line=_line(key))
            if key.value == "<<" and key.implicit[0]:
                merged = _merged(value, _line(key)) | merged
            else:
                mapping[key.value], lines[key.value] = value, _line(key)
        mapping.update({name: value for name, value in merged.items() if name not in mapping})
        return mapping

    @cached_property
    def _source(self) -> list[str]:
        return [*re.split("[\n\x85\u2028\u2029]", self._text), ""]

    def _is_before_colon(self, key: Any) -> bool:
        """In {name: Lee, Ann} it is not, and Ann would quietly become a blank trait."""
        return bool(re.compile(r"\s*:").match(self._source[key.end_mark.line], key.end_mark.column))

    def _check_plain(self, event: Any, where: Where) -> None:
        """Slips after which the YAML is still valid, but means something else."""
        if not event.value and len(where) == 3 and where[0] == "rules" and where[2] in _SELECTORS:
            cause = "this is blank; select something, in quotes if it starts with #, or remove the key"
            raise InputError(cause, where, line=_line(event))
        for line in range(event.start_mark.line + 1, event.end_mark.line + 1):
            if self._source[line].lstrip().startswith("- "):
                raise InputError("YAML joins this item to the one above; indent the two alike", line=line + 1)

    def _check_picture(self, event: Any, where: Where) -> None:
        first, last = event.start_mark.line, event.end_mark.line
        if event.style == "|":
            self._blocks.add(where)
            # A row that starts with # left of the first row ends the block, as a comment.
            widths = {len(row.strip()) for row in event.value.splitlines()}
            row = re.fullmatch(r" +(#\S+) *", self._source[last])
            if row and not event.end_mark.column and (len(row[1]) in widths or not row[1].strip("#.Q")):
                cause = "YAML reads this row as a comment; indent all rows alike, or if it is one, put a space after #"
                raise InputError(cause, where, line=last + 1)
            return
        if event.style in ("'", '"'):
            lines = pairwise(line.strip() for line in self._source[first : last + 1])
            intact = not any(above and below and not above.endswith("\\") for above, below in lines)
        else:
            intact = where in _PICTURES and event.value in ("~", "null")
        if not intact:
            raise InputError(_PICTURE_STYLE, where, line=first + 1)

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> InputError:
        marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark] or [0]
        if "nesting depth" in (error.problem or ""):  # newer parsers look ahead, and stop first
            return too_deep(marks[0] + 1)
        context, source = error.context or "", self._source[marks[0]]
        unclosed = "flow" in context or "quoted" in context
        if "\t" in source[: len(source) - len(source.lstrip())]:
            mend = "indent with spaces, not tabs"
        elif re.search(r"(?m)(^ *|[:-])\xa0", self._text):
            mend = "replace the no-break spaces with plain ones"
        elif self._reading in _PICTURES:
            mend = _PICTURE_STYLE
        elif unclosed:
            mend = f"check the commas, and close the bracket or quote opened on line {marks[-1] + 1}"
        else:
            mend = "check the indentation and the space after each colon, and quote text with symbols in it"
        line = marks[-1] if "quoted" in context or "simple key" in context else marks[0]
        last = self._text.rstrip().count("\n")
        return InputError(f"this is not valid YAML ({error.problem}); {mend}", line=min(line, last) + 1)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _merged(value: object, line: int) -> dict[str, object]:
    """What `<<:` brings in; the first of several mappings wins."""
    merged: dict[str, object] = {}
    for mapping in value if isinstance(value, list) else [value]:
        if not isinstance(mapping, dict):
            raise InputError("`<<` merges keys and values; follow it with an alias of some", line=line)
        merged = mapping | merged
    return merged


def yaml_text(data: object) -> str:
    return str(yaml.serialize(_node(data, ()), Dumper=_EMITTER, allow_unicode=True, width=10**6))


def yaml_line(data: object) -> str:
    return str(yaml.safe_dump(data, default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**6)).strip()


def _node(value: Any, where: Where) -> yaml.Node:
    if where in _PICTURES:
        if all(row and row == row.strip() and row.isprintable() for row in value):
            return yaml.ScalarNode(_TAG + "str", "\n".join(value) + "\n", style="|")
        rows = [yaml.ScalarNode(_TAG + "str", row, style='"') for row in value]
        return yaml.SequenceNode(_TAG + "seq", rows, flow_style=False)
    if isinstance(value, dict):
        entries = [(_scalar(key), _node(item, (*where, key))) for key, item in value.items()]
        flow = fits_a_line(value, len(where)) and not any((*where, key) in _PICTURES for key in value)
        return yaml.MappingNode(_TAG + "map", entries, flow_style=flow)
    if isinstance(value, list):
        items = [_node(item, (*where, number)) for number, item in enumerate(value)]
        return yaml.SequenceNode(_TAG + "seq", items, flow_style=fits_a_line(value, len(where)))
    return _scalar(value)


def _scalar(value: object) -> yaml.ScalarNode:
    if isinstance(value, str):
        return yaml.ScalarNode(_TAG + "str", value, style=None if value.isprintable() else '"')
    return yaml.representer.SafeRepresenter().represent_data(value)  # type: ignore[return-value]
