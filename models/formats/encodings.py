"""From bytes to text, in whatever encoding people's programs saved them."""

import codecs
import re

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.formats.disk import FileName
from seatwise.models.formats.notes import note

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Unicode, the Windows code pages and Mac Roman. Among all that it knows, chardet takes Russian for Kazakh.
_LIKELY = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5hkscs", "mac-roman", "iso-8859-9"),  # the last is its only name for some Turkish
)
_MOST_SHOWN = 1000  # cells that are not ASCII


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
        cells = dict.fromkeys(cell.strip(' "') for cell in re.split(r"[\n,;\t|]", text) if not cell.isascii())
        remark = f"the encoding was guessed as {encoding}, which gives {listing(map(quote, cells), _MOST_SHOWN)}"
        first = next(number for number, line in enumerate(text.split("\n"), 1) if not line.isascii())
        note(f"{remark}; if that is wrong, {mend}", file, first)
    return text


def _guess(data: bytes) -> str:
    """chardet names no encoding for text with control characters, which Seatwise itself writes as UTF-8."""
    import chardet

    guess = chardet.detect(
        data, prefer_superset=True, max_bytes=len(data) or 1, include_encodings=_LIKELY, no_match_encoding="utf-8"
    )
    return codecs.lookup(guess["encoding"] or "utf-8").name
