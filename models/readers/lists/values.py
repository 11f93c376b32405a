"""Doubts on the values of a trait, where `where` or a rule would miss some whom it was meant for."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import as_stored, fold
from seatwise.models.common.spelling import is_placeholder
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.sheet_options import TraitFile
from seatwise.models.readers.sheets.sheet import title_key
from seatwise.models.seating import numerals
from seatwise.models.seating.guests import Guest, trait_values
from seatwise.models.seating.guests.attendance import TraitUse
from seatwise.models.seating.guests.lookalikes import similar_values, slips
from seatwise.models.seating.selectors import Criterion

_BETWEEN = re.compile(r"\s*[,;|]\s*")
Holders = Mapping[str, Sequence[Place]]  # by each value as it was typed


def question_traits(guests: Sequence[Guest], places: Mapping[str, Place], use: TraitUse, source: TraitFile) -> None:
    titles = {fold(title): title for guest in guests[:1] for title in guest.traits}
    for trait in dict.fromkeys((*use.grouping, *(fold(key) for selector in use.selectors for key in selector))):
        if trait not in titles:
            continue
        holders = defaultdict(list)
        for guest in guests:
            for value in trait_values(guest[trait]):
                holders[value].append(places[guest.name])
        selected = use.values(trait)
        question_values(titles[trait], holders, source, selected, all_matter=trait in use.grouping)
        if any(isinstance(wanted, Criterion) and wanted.is_range for wanted in use.wanted(trait)):
            words = [
                it
                for it in holders
                if numerals.number(it) is None and not is_placeholder(it) and fold(it) not in selected
            ]
            if words and len(words) < len(holders) and not _is_ignored(trait, source):
                facts = {
                    "title": quote(titles[trait]),
                    "cells": listing(map(quote, words), 4),
                    "ignore": [titles[trait]],
                }
                doubt("not a number", holders[words[0]][0], source, **facts)


def question_values(
    title: str, holders: Holders, source: TraitFile, selected: Collection[str], all_matter: bool
) -> None:
    """`selected` are the folded values that something asks for by name."""
    if _is_ignored(title, source):
        return
    typed = {fold(value): value for value in reversed(list(holders))}
    facts = {"title": quote(title), "ignore": [title]}
    if title_key(title) not in map(title_key, source.lists):
        lists = [key for key in typed if _BETWEEN.search(key) and key not in selected and numerals.number(key) is None]
        parts = ((key, part) for key in lists for part in _BETWEEN.split(key))
        alone = {key for key in typed if all_matter and key not in lists}
        if found := next(((key, part) for key, part in parts if part in selected or part in alone), None):
            cell = typed[found[0]]
            doubt("list", holders[cell][0], source, cell=quote(cell), part=quote(found[1]), lists=[title], **facts)
    counts: dict[str, int] = defaultdict(int)
    for value, places in holders.items():
        counts[fold(value)] += len(places)
    stored = {as_stored(value): key for key, value in typed.items()}  # a workbook may show one number in two ways
    pairs = [
        *similar_values(counts),
        *((stored[as_stored(it)], key) for key, it in typed.items() if stored[as_stored(it)] != key),
    ]
    pairs = [(a, b) for a, b in pairs if (all_matter or a in selected or b in selected) and not {a, b} <= {*selected}]
    pairs += [(common, lone) for common, lone in slips(counts) if common in selected and lone not in selected]
    for first, second in ((typed[a], typed[b]) for a, b in pairs):
        doubt("values", holders[second][0], source, first=quote(first), second=quote(second), **facts)


def _is_ignored(title: str, source: TraitFile) -> bool:
    return title_key(title) in map(title_key, source.ignore)
