"""Numbers as people type them: `1.50`, `1,5`, `1 250`, `$1,250`, `50%`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from seatwise.models.common.fields import Shown

_CURRENCY = r"(?:[$£¥¤\u20a0-\u20bf]\s?)?"
_NUMERAL = re.compile(rf"([-+−]?){_CURRENCY}([-−]?)([0-9.,](?:[0-9.,'’\s]{{0,40}}[0-9])?)\s?(%?){_CURRENCY}")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,20})?[eE][-+][0-9]{2}")  # as spreadsheets write it; 1E5 may be a class
_SHOWN = re.compile(r"(\W{0,4}?)(\.?[0-9](?:[0-9,. ]{0,40}[0-9])?)(\W{0,4})")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")
_DIGITS = {  # by decimal sign. Thousands are grouped by the other sign, a space or an apostrophe.
    sign: re.compile(rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+)(?:[{sign}]([0-9]+))?")
    for sign, other in (".,", ",.")
}


def number(text: str, decimal_sign: str = ".") -> Fraction | None:
    """None if the text is no number. The sign settles only what can be read in two ways, such as `1,250`."""
    readings = _readings(text)
    return readings.get(decimal_sign, next(iter(readings.values()), None))


def decimal_sign(texts: Iterable[str]) -> str:
    """A comma if some of the texts need it to be one, and none needs a point."""
    readings = [_readings(text).keys() for text in texts if "," in text or "." in text]
    return "," if {","} in readings and {"."} not in readings else "."


def denotes(text: str, number: str) -> bool:
    """Whether a number could be shown as this text, unrounded: 0.5 as `50%`, `0,50` or `$0.50`."""
    if isinstance(text, Shown):
        return text.stored == number
    if not (parts := _SHOWN.fullmatch(text)) or not re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", number):
        return False
    sign = -1 if re.search("[-−(]", parts[1]) else 1
    digits = parts[2].replace(" ", "")
    readings = [digits.replace(",", ""), digits.replace(".", "").replace(",", ".")]
    if not re.search(r",[0-9]{3}\b|^[^,]*$", digits):
        readings = readings[1:]  # the comma is a decimal one
    elif "," not in digits:
        readings = readings[:1]
    size = sign * Decimal(number) * (100 if "%" in parts[3] else 1)
    return any(reading.count(".") < 2 and Decimal(reading) == size for reading in readings)


def written(value: Fraction) -> str:
    """For a message: to two decimals, without needless zeros."""
    return f"{float(value):,.2f}".rstrip("0").rstrip(".")


def _readings(text: str) -> dict[str, Fraction]:
    if _EXPONENT.fullmatch(text := text.translate(_FULL_WIDTH)):
        return dict.fromkeys(_DIGITS, Fraction(text.replace(",", ".")))
    if not (parts := _NUMERAL.fullmatch(text)):
        return {}
    scale = Fraction(-1 if parts[1] in ("-", "−") or parts[2] else 1, 100 if parts[4] else 1)
    found = ((sign, digits.fullmatch(parts[3])) for sign, digits in _DIGITS.items())
    return {sign: scale * Fraction(f"0{re.sub('[^0-9]', '', it[1])}.{it[2] or 0}") for sign, it in found if it}
