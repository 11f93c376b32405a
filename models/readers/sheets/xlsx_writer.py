"""Writing an xlsx workbook, with openpyxl."""

import io
import re
from collections.abc import Iterable, Sequence

import openpyxl
from openpyxl.packaging.custom import StringProperty
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from seatwise.models.problem.base import FORMAT
from seatwise.models.readers.sheets.workbooks import FORMAT_PROPERTY

_NOT_IN_XML = "[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"  # stored as _x000B_ and so on


def workbook_bytes(rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """One sheet, whose first row is its header. Text is stored as text, whatever it looks like."""
    book = openpyxl.Workbook()
    book.custom_doc_props.append(StringProperty(name=FORMAT_PROPERTY, value=str(FORMAT)))
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Solution", "A2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, str):
                cell.value = re.sub(_NOT_IN_XML, lambda odd: f"_x{ord(odd[0]):04X}_", value) or None
                cell.data_type, cell.number_format = "s", "@"  # the format keeps it text when it is retyped
            else:
                cell.value = value
    for column, cell in enumerate(sheet[1], 1):
        cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = 24
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
