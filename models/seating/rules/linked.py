"""What rules need before they are validated: the files that they name, and the traits that they read."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, cast

from seatwise.models.common.errors import InputError, within
from seatwise.models.common.fields import as_texts, fold
from seatwise.models.formats.doubts import asking
from seatwise.models.seating.guests.attendance import TraitUse
from seatwise.models.seating.links import Link, Setting
from seatwise.models.seating.rules import RULES
from seatwise.models.seating.rules.base import BaseRule
from seatwise.models.seating.rules.references import Reference, ToGuests, ToTraits
from seatwise.models.seating.selectors import Wanted, as_selector


def links_of(rule: Any) -> Iterator[Link]:
    """In a rule as its file holds it."""
    for key, reference, _ in _fields(rule):
        yield from reference.links(rule, key)


def inlined(number: int, rule: Any, setting: Setting) -> Any:
    """A rule, or its keys and values, with what its files hold in their place."""
    changes = {}
    for key, reference, value in _fields(rule):
        try:
            with within("rules", number, key), asking("rules", number, key):
                read = reference.read(value, setting)
        except InputError:
            setting.roster()  # a fault of the layout or the guests is not this rule's
            raise
        if read is not value:
            changes[key] = read
    if not changes:
        return rule
    return rule.replace(**changes) if isinstance(rule, BaseRule) else {**rule, **changes}


def trait_use(rules: Iterable[Any]) -> TraitUse:
    """Of rules that may not be validated yet. What is faulty in them is left for validation to refuse."""
    selectors, grouping, together = [], set[str](), set[str]()
    for rule in rules:
        kind = rule.get("rule") if isinstance(rule, Mapping) else getattr(rule, "rule", None)
        for _, reference, value in _fields(rule):
            with suppress(InputError):
                if isinstance(reference, ToGuests) and isinstance(value, Mapping):
                    selectors.append(cast(Mapping[str, Wanted], as_selector(value)))
                elif isinstance(reference, ToTraits) and value is not None and kind not in ("share", "order"):
                    grouping.update(traits := list(map(fold, as_texts(value))))
                    together.update(traits if kind == "together" else ())
    return TraitUse(selectors, grouping, together)


def _fields(rule: Any) -> list[tuple[str, Reference, Any]]:
    """None of what is no rule, which validation refuses later."""
    if isinstance(rule, BaseRule):
        return [(key, reference, getattr(rule, key)) for key, reference in rule.references.items()]
    if not (isinstance(rule, Mapping) and isinstance(kind := rule.get("rule"), str) and kind in RULES):
        return []
    return [(key, reference, rule[key]) for key, reference in RULES[kind].references.items() if key in rule]
