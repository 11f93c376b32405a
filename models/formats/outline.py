"""What YAML and JSON documents have in common: their limits, and what goes on one line."""

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote

_ROW = 6  # collections that may share a line


def too_deep(line: int | None) -> InputError:
    return InputError(f"this is nested more than {limits.NESTING} deep, the limit; flatten it", line=line)


def too_many(line: int | None = None) -> InputError:
    return InputError(f"there are more than {limits.NODES:,} values, the limit; use fewer", line=line)


def repeated(key: str, line: int) -> InputError:
    return InputError(f"the key {quote(key)} is given twice; keep one", line=line)


def fits_a_line(value: object, depth: int) -> bool:
    """Guests, rules and pairs get a line each; a document and its lists of such things do not."""
    if not isinstance(value, dict | list) or not value:
        return True
    items = value.values() if isinstance(value, dict) else value
    inner = [item for item in items if isinstance(item, dict | list)]
    if not depth or (inner and depth == 1) or len(inner) > _ROW:
        return False
    return all(fits_a_line(item, depth + 1) for item in inner)
