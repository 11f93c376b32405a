"""Other words for the rules. Spelling is a poor guide: `not_together` is nearest to its opposite."""

import difflib
import re
from collections.abc import Collection

_SYNONYMS = {
    "apart": "separate separated split avoid away far distance enemies conflict",
    "together": "group party family couple join joined cluster",
    "near": "next nextto beside close adjacent neighbour neighbor friends",
    "place": "seat sit fix fixed pin pinned assign reserve reserved at",
    "quota": "limit cap capacity count atmost atleast max min",
    "balance": "spread even evenly distribute mix average mean",
    "order": "sort sorted alphabetical ascending sequence",
    "share": "same alike match common similar",
    "differ": "different alternate unlike distinct",
    "affinity": "prefer preference like likes score points",
    "choice": "choices choose rank ranked ranking",
    "meet": "meets meeting meetings mingle repeat repeats",
    "visit": "visits rotate rotation turns",
    "stay": "stays remain host",
}
_MEANINGS = {word: rule for rule, words in _SYNONYMS.items() for word in (rule, *words.split())}
_OPPOSITES = {
    "together": "apart",
    "near": "apart",
    "allowed": "apart",
    "apart": "together",
    "share": "differ",
    "differ": "share",
}
_NEGATIONS = {"not", "no", "non", "never", "dont", "cannot", "cant"}
_FILLERS = {"keep", "must", "do", "be", "sit", "seat", "to", "by", "from", "with"}


def rule_meant(typed: str, rules: Collection[str]) -> str | None:
    """The rule that says what these words do, if that is plain."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", typed[:100].replace("'", "")).lower())
    said = [word for word in words if word not in _NEGATIONS]
    gist = "".join([word for word in said if word not in _FILLERS] or said)
    meanings = {word: rule for word, rule in _MEANINGS.items() if rule in rules} | {rule: rule for rule in rules}
    if not (nearest := difflib.get_close_matches(gist, meanings, n=1, cutoff=0.8)):
        return None
    rule = meanings[nearest[0]]
    return _OPPOSITES.get(rule, rule) if len(said) < len(words) else rule
