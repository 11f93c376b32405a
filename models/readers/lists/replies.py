"""Who comes, by their replies: the doubts on a column of them, whether `where` reads it or not."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.formats.doubts import doubt
from seatwise.models.readers.lists.options import GuestList
from seatwise.models.readers.sheets.records import Record
from seatwise.models.readers.sheets.sheet import title_key
from seatwise.models.seating.guests.lookalikes import loosely
from seatwise.models.seating.selectors import Criterion, Wanted, stored_selector

# These words only ever raise a question. None of them decides who comes.
YES = (
    r"yes|y|yep|yeah|yup|true|x|ja|oui|sí|si|sì|sim|tak|[aá]no|igen|да|так|kyllä|evet|ναι|כן|نعم|はい|是|예|네|wahr"
    r"|vrai|verdadero|[✓✔☑✅👍]\ufe0f?"
)
NO = (
    r"no|n|nope|false|nein|non|n[ãa]o|nee|nej|nei|nie|ne|ei|nem|hayır|нет|ні|όχι|לא|لا|いいえ|否|아니요|falsch|faux"
    r"|falso|[✗✘❌☐]"
)
_DECLINES = re.compile(
    r"\bdeclin(?!\w* to (say|state|answer))|\bregret|\bcancell?ed|withdr[ae]wn?\b|dropped out|no[ -]show|^absente?\b"
    r"|\bnot (be )?(attend|com(e|ing)\b|going|join)|(can.?t|cannot|won.?t|unable to|not able to"
    r"|not be able to) (be able to )?(come|attend|make it|be there|join|be attending|be coming)|^apolog|abgesagt|absage"
    r"|^abwesend|komme?n? (leider )?nicht|nicht (dabei|teil|komm)|décliné|refusé|annulé|\bne \w+ (\w+ )?pas (venir|là"
    r"|présent)|ne viend\w+ pas|no (asist|podr|pued)|rechaz|cancelad|non (partecip|ci sar|posso|potr)|rifiut|não (vou"
    r"|poder|irei)|recusad|afgemeld|afwezig|kom\w* niet|kommer i(nte|kke)|не (приду|смогу)|отказ|欠席|不参加|불참"
)
_ACCEPTS = re.compile(
    r"\baccept|^(attend(ing|s)?|coming|going|confirm|pr[ée]sent|registered|ok|sure|1$|j$|of course|absolutely"
    r"|definitely)|(will|.ll) (attend|come|be there|be attending)|count (me|us) in|zugesagt|zusage|komme|dabei"
    r"|nehmen? .*teil|serai|asistir|confermat|parteciper|aanwezig|приду|出席|参加|참석"
)
_UNSURE = re.compile(
    r"maybe|perhaps|tentative|pending|await|invited|^sent|not (yet|sure|repl|respon|confirm)|no (respon|reply|answer"
    r"|rsvp)|unknown|undecided|unsure|unconfirmed|^tb[acd]$|wait(ing)? ?list|^n/a$|^[-–—?]+$|vielleicht|offen|peut.être"
    r"|en attente|quiz[aá]|tal ?vez|pendiente|forse|misschien|kanske"
)
_ASKS = (
    r"r\.?s\.?v\.?p\.?|attend(ing|ance|s)?|coming|comes|zusage|zugesagt|teilnahme|komm(t|st|en)|pr[ée]sence|asist\w+"
    r"|presenza|presença|aanwezig\w*|komt|kommer|osa|obecność|出欠|出席|참석"
)
_REPLY = re.compile(
    rf"\b({_ASKS}|repl(y|ied)|respon(se|ded)|answer|confirm\w*|conferma\w*|accepted|going|pr[ée]sente?|joining|come"
    r"|be there|join us|make it|see you|participat\w+|antwort|rückmeldung|dabei|anwesend|nimm\w+ .*teil|nehmen .*teil"
    r"|r[ée]ponse|vien[st]|vene[zs]|viendr\w+|respuesta|vienes?|vendr\w+|partecip\w+|risposta|resposta|comparec\w+"
    r"|kom je|svar|deltar|przyjd\w+|прид[её]\w+|участие|ответ)\b|出欠|参加|참석|^((invit\w+|registration|guest|attendee"
    r"|booking) )?(status|statut|estado|stato|статус)\W*$|^(invited|yes ?/ ?no|y/n)\W*$"
)
_OTHER_MATTER = re.compile(
    r"\b(coming|come|going) (by|from)\b|payment|deposit|terms|consent|address|e-?mail|before\b|last year"
)
_AGAINST = re.compile(
    r"\b(absent|declined|cancell?ed|regrets|withdrawn|not (attending|coming|going)|absage|abgesagt)\b"
)
_TIME_OR_SHARE = re.compile(r"\d ?%|\d[-/.:]\d\d?[-/.:]?\d|\b\d{4}\b|^\d\d? \w{3,9}$|^\w{3,9} \d\d?$")


def meaning(cell: str) -> Literal["yes", "no", "unsure"] | None:
    text = fold(cell)[:200]
    if re.match(rf"(?:{YES})(?![\w/])", text):
        return "yes"
    if not text or _UNSURE.search(text):
        return "unsure"
    if re.match(rf"(?:{NO}|0|sorry|sadly|unfortunately|leider|désolée?)(?![\w/])", text) or _DECLINES.search(text):
        return "no"
    return "yes" if _ACCEPTS.search(text) else None


def cells_under(title: str, records: Sequence[Record]) -> dict[str, Record]:
    """Each different cell as it was first typed, with its row."""
    first: dict[str, tuple[str, Record]] = {}
    for record in records:
        cell = record.glance(title)
        first.setdefault(fold(cell), (cell, record))
    return dict(first.values())


def shown(cells: Sequence[str]) -> str:
    return listing((quote(cell) if cell else "blank" for cell in cells), 6)


def question_unused(title: str, seated: Sequence[Record], source: GuestList) -> None:
    """Ask about a column that seems to say that some of those who would be seated do not come."""
    key, rows = title_key(title), cells_under(title, seated)
    cells = [cell for cell in rows if not _TIME_OR_SHARE.search(cell) or _AGAINST.search(key) or meaning(cell)]
    is_titled = bool(_REPLY.search(key)) and not _OTHER_MATTER.search(key)
    if not (is_titled or _AGAINST.search(key) or any(_DECLINES.search(fold(cell[:200])) for cell in cells)):
        return
    yes, no, unsure, other = ([cell for cell in cells if meaning(cell) == it] for it in ("yes", "no", "unsure", None))
    each: Sequence[str] = ()
    if _AGAINST.search(key):
        yes, no = [], [cell for cell in cells if cell and cell not in ("-", *no)]
        is_doubt = bool(no)
    elif is_titled and not yes and not no:  # in words that we do not know
        each = other[:4]
        is_doubt = bool(re.fullmatch(rf"({_ASKS})\W*", key) and other and 1 < len(cells) <= 6)
    elif is_titled:
        is_doubt = yes != cells
    else:  # a remark may mention anything, so it must be brief, or be one of a few set answers
        declining = [cell for cell in no if _DECLINES.search(fold(cell))]
        is_set = bool(yes) and not other
        yes, no = (yes, no) if is_set else ([], [cell for cell in declining if len(cell.split()) <= 4])
        is_doubt = bool(declining and no)
    if is_doubt:
        against = [*no, *unsure, *other]
        doubt(
            "replies",
            rows[(no or against)[0]].place,
            source,
            title=quote(title),
            cells=shown(cells),
            accepting=yes and _where(source, title, _none_of(against) if other else yes),
            not_declining=no and (unsure or other or not yes) and no != cells and _where(source, title, {"not": no}),
            each=[_where(source, title, [cell]) for cell in each],
            ignore=[title],
        )


def question_where(key: str, wanted: Wanted, records: Sequence[Record], source: GuestList) -> bool:
    """Ask about any replies that `where` takes for the opposite of what they seem to say, and say if there are."""
    rows = cells_under(key, records)
    is_titled = bool(_REPLY.search(title_key(key)))
    if isinstance(wanted, Criterion):
        excluded = wanted.excluded or ()
        folded, loose = set(map(fold, excluded)), set(map(loosely, excluded))
        coming = [cell for cell in rows if fold(cell) not in folded and (cell or wanted.blank is not False)]
        is_refusal = not _AGAINST.search(title_key(key)) and (is_titled or "no" in map(meaning, excluded))
        odd = [cell for cell in coming if _is_like(cell, loose) or (is_refusal and meaning(cell) == "no")]
        if odd and excluded:
            staying = _where(source, key, wanted.stored() | {"not": [*excluded, *odd]})
            doubt(
                "let in", rows[odd[0]].place, source, title=quote(key), cells=shown(odd), staying=staying, ignore=[key]
            )
        return bool(odd and excluded)
    folded, loose = set(map(fold, wanted)), set(map(loosely, wanted))
    left = [cell for cell in rows if fold(cell) not in folded]
    like: set[str | None] = {it for it in map(meaning, wanted) if it in ("yes", "no")}
    if not is_titled and all(map(str.isdecimal, wanted)):
        like = set()
    elif is_titled and like == {"yes"}:
        like.add(None)  # `Wouldn't miss it`
    starts = tuple(f"{value}{end}" for value in folded for end in " ,!") if is_titled else ()
    if odd := [
        cell for cell in left if meaning(cell) in like or _is_like(cell, loose) or fold(cell).startswith(starts)
    ]:
        doubt(
            "left out",
            rows[odd[0]].place,
            source,
            title=quote(key),
            cells=shown(odd),
            coming=_where(source, key, [*wanted, *odd]),
            staying=len(left) < len(rows) and _where(source, key, _none_of(left)),
        )
    return bool(odd)


def _is_like(cell: str, loose: set[str]) -> bool:
    """As `Yes!` is like `yes`. In a number or a grade, signs matter."""
    return len(loosely(cell)) > 1 and not any(map(str.isdigit, cell)) and loosely(cell) in loose


def _none_of(cells: Sequence[str]) -> dict[str, Any]:
    return {"not": list(filter(None, cells)), "blank": False}


def _where(source: GuestList, key: str, wanted: object) -> dict[str, Any]:
    """The option as it is, but for this key."""
    earlier = stored_selector(source.where or {})
    return {**(earlier if isinstance(earlier, Mapping) else {"name": earlier}), key: wanted}
