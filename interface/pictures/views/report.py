"""The `report` view: all that the organiser alone should see. It is the only view of queens and of a Model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from seatwise.models.seating import Seating
from seatwise.models.seating.guests import trait_values
from seatwise.pictures.handout import Handout, in_words, itineraries
from seatwise.pictures.kinds import drawn
from seatwise.pictures.shapes import Drawing, moved
from seatwise.pictures.sheet import Section, Sheet
from seatwise.pictures.views.chart import chart
from seatwise.pictures.views.parts import NARROWEST, Block, Listing, Page, Paper, Part, dotted
from seatwise.pictures.wording import rules_of

PRIVATE = "Report, for the organiser only"
MOST_LINES = 1000  # of a list under a diagram; a Model may have a million constraints
HEADING = 140  # the height that is left for it above a diagram


def report(sheet: Sheet, handouts: Sequence[Handout], papers: Sequence[Paper]) -> Iterator[Part]:
    notes = (sheet.note or "").splitlines()
    if handouts and handouts[0].is_plan:
        yield from _of_a_plan(sheet, [dotted(sheet.title, sheet.summary), *notes], handouts, papers)
        return
    yield Listing(sheet.signed_title, dotted(PRIVATE if handouts else None, sheet.summary), (), (), notes)
    yield from (_fitted(drawn(scene), papers[0]) for scene in sheet.scenes)
    if blocks := [_shortened(section) for section in sheet.sections if section.lines]:
        yield Listing("", "", ("place", "prose"), blocks)


def _fitted(drawing: Drawing, paper: Paper) -> Page:
    """With margins, so that it fits the page when it is stretched to the paper's width."""
    width = max(NARROWEST, drawing.width, drawing.height * paper.width / (paper.height - HEADING))
    return Page(Drawing(width, drawing.height, moved(((width - drawing.width) / 2, 0), drawing.body)), paper, False)


def _shortened(section: Section) -> Block:
    more = len(section.lines) - MOST_LINES
    return Block(section.heading, section.lines[:MOST_LINES], [f"and {more:,} more"] if more > 0 else ())


def _of_a_plan(
    sheet: Sheet, notes: Sequence[str], handouts: Sequence[Handout], papers: Sequence[Paper]
) -> Iterator[Part]:
    scene = sheet.scenes[0]
    problem = scene.problem
    assert isinstance(problem, Seating)
    sections = [*sheet.sections, rules_of(problem, "Rules")]
    blocks = [Block(section.heading, section.lines) for section in sections if section.lines]
    yield Listing(handouts[0].title, PRIVATE, ("place", "prose"), blocks, notes)

    roster = problem.roster
    read = (trait for rule in problem.rules for trait in rule.named_traits(roster))
    if traits := list(dict.fromkeys([*read, *roster.traits(problem.print.show)])):
        guests = {guest.name: in_words(traits, [trait_values(guest[t]) for t in traits]) for guest in problem.guests}
        rows = [(guest.name, dotted(*places), guests[guest.name]) for guest, places in itineraries(handouts)]
        yield Listing("", "", ("name", "place", "prose"), [Block("Traits", rows)])
    for handout in handouts:
        marked = scene.in_round(handout.round) if handout.round else scene
        yield from chart(replace(handout, remark=dotted(PRIVATE, handout.remark)), papers, marked)
