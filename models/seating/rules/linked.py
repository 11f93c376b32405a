"""The files that rules name. Each field's Reference says where their paths stand, and reads them."""

from collections.abc import Iterator, Mapping
from typing import Any

from seatwise.models.common.errors import InputError, within
from seatwise.models.seating.links import Link, Setting
from seatwise.models.seating.rules import RULES
from seatwise.models.seating.rules.base import BaseRule
from seatwise.models.seating.rules.references import Reference


def links_of(rule: Any) -> Iterator[Link]:
    """In a rule as its file holds it."""
    for key, reference, _ in _fields(rule):
        yield from reference.links(rule, key)


def inlined(number: int, rule: Any, setting: Setting) -> Any:
    """A rule, or its keys and values, with what its files hold in their place."""
    changes = {}
    for key, reference, value in _fields(rule):
        try:
            with within("rules", number, key):
                read = reference.read(value, setting)
        except InputError:
            setting()  # a fault of the layout or the guests is not this rule's
            raise
        if read is not value:
            changes[key] = read
    if not changes:
        return rule
    return rule.replace(**changes) if isinstance(rule, BaseRule) else {**rule, **changes}


def _fields(rule: Any) -> list[tuple[str, Reference, Any]]:
    """None of what is no rule, which validation refuses later."""
    if isinstance(rule, BaseRule):
        return [(key, reference, getattr(rule, key)) for key, reference in rule.references.items()]
    if not (isinstance(rule, Mapping) and isinstance(kind := rule.get("rule"), str) and kind in RULES):
        return []
    return [(key, reference, rule[key]) for key, reference in RULES[kind].references.items() if key in rule]
