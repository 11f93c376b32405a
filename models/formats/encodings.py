"""From bytes to text, in whatever encoding people's programs saved them."""

import codecs
import re
import unicodedata
from collections.abc import Callable
from functools import partial

from seatwise.models.common.errors import InputError, listing, quote

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}

# The letters beyond ASCII of each language. A name keeps to one language, though a list need not.
_WESTERN = ("áéíóúüñ", "àâçéèêëîïôùûœ", "äöüßé", "áâãàçéêíóôõú", "àèéìòù", "æøåé", "åäöé", "àçèéíïòóú")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíľňóôšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ", "äöüßé")
_BALTIC = ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž")
_TURKISH = "âçğıİöşü"
_ICELANDIC = "áæðéíóöúýþ"
# Spellings that those languages lack, and that misreading one of the others produces: Babiæ for Babić.
_MISSPELT = re.compile(
    "[æè]$|^è[^v]|ñ(?![aeiouáéíóú])|œ(?![uil])|õ(?![eiujhrn])|[ìòù].|ê[bdkpgz]|ø[aeiou]n|zû"
    "|(?<![aeiıouöüâ])ğ|(sk|ck|[rtč]n|v)ı$"
)

# For each code page, the commonest first: what its users mostly write, and what they sometimes do.
# Scripts are in capitals.
_CODE_PAGES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "cp1252": (_WESTERN, (_ICELANDIC, "äöõüšž", "áéíýšž")),
    "cp1254": ((_TURKISH, *_WESTERN), ()),
    "cp1250": (_CENTRAL, _WESTERN),
    "cp1257": (_BALTIC, ()),
    "mac_roman": ((), _WESTERN),
    "cp850": ((), _WESTERN),
    "cp1251": (("CYRILLIC",), ()),
    "cp1253": (("GREEK",), ()),
    "cp1255": (("HEBREW",), ()),
    "cp1256": (("ARABIC",), ()),
    "cp874": ((), ("THAI",)),
    "cp949": (("HANGUL",), ()),
    "cp932": (("CJK HIRAGANA KATAKANA KATAKANA-HIRAGANA IDEOGRAPHIC",), ()),
    "gb18030": (("CJK",), ()),
    "cp950": (("CJK",), ()),
}
_USUAL, _RARE, _ODD, _GARBLED = 0, 1, 3, 6  # how unlikely a word is
_PUNCTUATION = "\xa0\u3000‘’“”„«»–—…·•€°、。，・（）"
_CLEAR_LEAD = 2  # of chardet's confidence in one reading over the next
_ENOUGH = 10  # bytes beyond ASCII, for statistics alone to decide
_SAMPLE = 100_000  # bytes that a guess is made from


def decode(data: bytes, encoding: str | None, mend: Callable[[str], str]) -> str:
    """Text with \\n for line ends. `mend` words how the user would choose a given encoding."""
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    encoding = marked or encoding or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            line = data[: error.start].decode(encoding, "replace").count("\n") + 1
            raise InputError(f"this is not {encoding} text; save the file as UTF-8", line=line) from None
        text = _from_code_page(data, mend)
    except (LookupError, ValueError):
        raise InputError(f"cannot be read as {quote(encoding)}; use a name such as utf-8 or cp1252") from None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is not text (it holds a zero byte); save the file as UTF-8 text", line=line)
    return text


def _unmarked_utf16(data: bytes) -> str | None:
    """Separators and line ends are ASCII, so they put zeros in every other byte."""
    even, odd = data[:4000:2].count(0), data[1:4000:2].count(0)
    if len(data) % 2 or max(even, odd) < max(2, len(data[:4000]) // 20):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _from_code_page(data: bytes, mend: Callable[[str], str]) -> str:
    """The one reading whose words look like words. Statistics alone misread short lists of names."""
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if not line.isascii()]
    _refuse_mixture(lines[:1000])
    sample = b"\n".join(line for _, line in lines[:1000])[:_SAMPLE]
    readings = {page: sample.decode(page, "ignore") for page in _CODE_PAGES if _can_read(data, page)}
    oddity = {page: _oddity(text, page) for page, text in readings.items()}
    distinct: dict[str, str] = {}
    for page in sorted(readings, key=oddity.__getitem__):
        distinct.setdefault(readings[page], page)
    ranked = list(distinct.values())
    rivals = _likeliest(sample, [page for page in ranked if oddity[page] == oddity[ranked[0]]])
    if len(rivals) == 1 and oddity[rivals[0]] < _ODD / 2:
        return data.decode(rivals[0])
    choices = (rivals if len(rivals) > 1 else ranked)[:3]
    differing = (pair for pair in lines if len({pair[1].decode(page, "replace") for page in choices}) > 1)
    number, line = next(differing, lines[0])
    shown = listing((f"{quote(line.decode(page, 'replace'))} ({page})" for page in choices), last="or")
    raise InputError(f"the encoding is uncertain: this may be {shown}; {mend(choices[0])}", line=number)


def _refuse_mixture(lines: list[tuple[int, bytes]]) -> None:
    """Rows pasted from two programs. A code page hardly ever spells a whole word of UTF-8 by chance."""
    texts = {number: line.decode() for number, line in lines if _can_read(line, "utf-8")}
    others = [number for number, _ in lines if number not in texts]
    for number, text in texts.items() if others else ():
        if any(len(word) > 2 and min(map(partial(_word_oddity, word), _CODE_PAGES)) == _USUAL for word in _words(text)):
            cause = f"this line is not UTF-8, but line {number} is; retype its letters beyond ASCII, and save as UTF-8"
            raise InputError(cause, line=others[0])


def _can_read(data: bytes, page: str) -> bool:
    try:
        data.decode(page)
    except UnicodeDecodeError:
        return False
    return True


def _likeliest(sample: bytes, pages: list[str]) -> list[str]:
    """Of pages that are equally plausible, those that cannot be told from the best."""
    if len(pages) == 1 or pages[0] == "cp1252":  # a few accents say less than how common this page is
        return pages[:1]
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=pages, compat_names=False, no_match_encoding=pages[0]
    )
    by_codec = {codecs.lookup(guess["encoding"] or "ascii").name: guess["confidence"] for guess in guesses}
    confidence = {page: by_codec.get(codecs.lookup(page).name, 0.0) for page in pages}
    best = max(confidence.values())
    if confidence[pages[0]] == best > 0:  # both the commonest and the likeliest
        return pages[:1]
    if sum(byte > 127 for byte in sample) < _ENOUGH:
        return pages
    return [page for page in pages if confidence[page] * _CLEAR_LEAD >= best]


def _oddity(text: str, page: str) -> float:
    """The mean unlikeliness of the words that are not plain ASCII."""
    words = _words(text)
    return sum(_word_oddity(word, page) for word in words) / len(words) if words else _USUAL


def _words(text: str) -> set[str]:
    return {word for word in re.split(rf"[\0-@\[-`{{-\x7f{_PUNCTUATION}]+|£(?![a-z])", text) if not word.isascii()}


def _word_oddity(word: str, page: str) -> int:
    foreign = [letter for letter in word if not letter.isascii()]
    if any(unicodedata.category(letter)[0] not in "LM" for letter in foreign):
        return _GARBLED
    if not word.isupper() and any(letter.isupper() and not letter.isascii() for letter in word[1:]):
        return _GARBLED
    if _MISSPELT.search(word.lower()):
        return _ODD
    for oddity, alphabets in zip((_USUAL, _RARE), _CODE_PAGES[page], strict=True):
        if any(_is_written_in(word, foreign, alphabet) for alphabet in alphabets):
            return oddity
    return _ODD


def _is_written_in(word: str, foreign: list[str], alphabet: str) -> bool:
    if alphabet.isupper():
        return all(unicodedata.name(letter, "?").split()[0] in alphabet.split() for letter in word)
    mostly_ascii = len(foreign) <= max(2, len(word) * 2 // 3)
    return mostly_ascii and all(letter in alphabet or letter.lower() in alphabet for letter in foreign)
