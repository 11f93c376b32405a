"""The `report` view: all that the organiser alone should see."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from seatwise.models.seating import Seating
from seatwise.models.seating.guests import trait_values
from seatwise.pictures.handout import Handout, in_words
from seatwise.pictures.sheet import Sheet
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.parts import Block, Listing, Paper, Part, dotted
from seatwise.pictures.wording import rules_of

PRIVATE = "Report, for the organiser only"


def report(sheet: Sheet, handout: Handout, papers: Sequence[Paper]) -> Iterator[Part]:
    scene = sheet.scenes[0]
    problem = scene.problem
    assert isinstance(problem, Seating)
    sections = [*sheet.sections, rules_of(problem, "Rules")]
    blocks = [Block(section.heading, section.lines) for section in sections if section.lines]
    notes = [dotted(sheet.title, sheet.summary), *(sheet.note or "").splitlines()]
    yield Listing(handout.title, PRIVATE, ("place", "prose"), blocks, notes)

    roster = problem.roster
    read = (trait for rule in problem.rules for trait in rule.named_traits(roster))
    if traits := list(dict.fromkeys([*read, *roster.traits(problem.print.show)])):
        guests = {guest.name: in_words(traits, [trait_values(guest[t]) for t in traits]) for guest in problem.guests}
        rows = [(guest.name, place, guests[guest.name]) for guest, place in handout.index()]
        yield Listing("", "", ("name", "place", "prose"), [Block("Traits", rows)])
    yield from chart(replace(handout, remark=dotted(PRIVATE, handout.remark)), papers, scene)
