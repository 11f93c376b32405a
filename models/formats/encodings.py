"""From bytes to text, in whatever encoding people's programs saved them."""

import codecs

from seatwise.models.common.errors import InputError, quote
from seatwise.models.formats.disk import FileName
from seatwise.models.formats.notes import note

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# These spell other scripts in ASCII, so a plain name such as ~{ab~} could be taken for one of them.
_SEVEN_BIT = ("utf-7", "hz", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext", "iso2022_kr")


def decode(data: bytes, file: FileName, encoding: str | None, mend: str) -> str:
    """Text with \\n for line ends. `mend` says how the user would correct a wrong guess."""
    data = data.rstrip(b"\x1a") if data.endswith(b"\n\x1a") else data  # DOS's end of file
    given = None if data.startswith(_MARKS) else encoding
    encoding = given or _guess(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"this is not {encoding} text; save the file as UTF-8", line=line) from None
    except (LookupError, ValueError):
        raise InputError(f"cannot be read as {quote(encoding)}; use a name such as utf-8 or cp1252") from None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("this is not text (it holds a zero byte); save the file as UTF-8 text", line=line)
    if not (given or encoding.startswith("utf") or text.isascii()):
        at = next(at for at, letter in enumerate(text) if not letter.isascii())
        start = max(text.rfind("\n", 0, at) + 1, at - 30)  # a long line is cut, but never before its accent
        shown = quote(text[start : start + 100].partition("\n")[0])
        remark = f"the encoding was guessed as {encoding}, which gives {shown}; if that is wrong, {mend}"
        note(remark, file, text.count("\n", 0, at) + 1)
    return text


def _guess(data: bytes) -> str:
    """chardet names no encoding for text with control characters, which Seatwise itself writes as UTF-8."""
    import chardet

    guess = chardet.detect(data, prefer_superset=True, max_bytes=len(data) or 1, exclude_encodings=_SEVEN_BIT)
    return codecs.lookup(guess["encoding"] or "utf-8").name
