"""The text that a spreadsheet's number format, such as `0.00` or `0%`, makes of a number."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
_PLACES = {"0": "0", "#": "", "?": ""}  # each stands for a digit, or for this where there is none
_OTHER_NOTATION = re.compile(r"/|[eE][-+]|\[[<>=].*")  # fractions, exponents and conditions
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def plain(number: float) -> str:
    """As the format General has it, to the 15 digits that a spreadsheet keeps."""
    return str(int(number)) if number % 1 == 0 else f"{number:.15g}"


def formatted(number: float, code: str) -> str:
    """With a point for decimals, whatever the reader's locale. A code that shows no digits gives the plain number."""
    tokens = _TOKEN.findall(code)
    if any(map(_OTHER_NOTATION.fullmatch, tokens)):
        return plain(number)
    sections: list[list[str]] = [[]]  # for positive numbers, negative ones and zero
    for token in tokens:
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    chosen = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    text = _written(Decimal(plain(abs(number))), sections[chosen])
    if not re.search(r"\d", text):
        return plain(number)
    return "-" + text if number < 0 and chosen == 0 and re.search("[1-9]", text) else text


def _written(size: Decimal, tokens: list[str]) -> str:
    parts = [str(size) if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if not (places := [at for at, token in enumerate(tokens) if token in _PLACES]):
        return "".join(parts).strip()
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = [at for at in places if at < point], [at for at in places if at > point]
    thousands = tokens[places[-1] :].count(",")  # commas after the last digit divide
    scaled = size.scaleb(2 * tokens.count("%") - 3 * thousands).quantize(Decimal(10) ** -len(after), context=_ROUNDING)
    whole, _, fraction = f"{scaled:f}".partition(".")
    whole = whole.lstrip("0").rjust([tokens[at] for at in before].count("0"), "0")
    if whole and "," in tokens[places[0] : places[-1]]:
        whole = f"{int(whole):0{len(whole) + (len(whole) - 1) // 3},}"
    for at in reversed(before[1:]):
        whole, parts[at] = whole[:-1], whole[-1:]
    if before:
        parts[before[0]] = whole
    else:
        parts[point] = whole + "."
    for position, at in enumerate(after):
        parts[at] = fraction.rstrip("0")[position : position + 1] or _PLACES[tokens[at]]
    if after and not parts[after[0]]:
        parts[point] = parts[point].removesuffix(".")
    return "".join(parts).strip()


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency and its locale
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*,":  # colours, padding and grouping
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
