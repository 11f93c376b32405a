"""A comparison's tables as a notebook shows them."""

from dataclasses import replace

from seatwise.pictures.contents import sheet_of
from seatwise.pictures.formats import as_output
from seatwise.pictures.markup import Markup, join, tag
from seatwise.solvers.compare import CompareResult, tables

MOST_UNFOLDED = 24  # rows
MOST_ROWS = 1000
MOST_REMARKS = 12
_RED = "background-color:#b3261e;color:#ffffff;padding:1px 6px;border-radius:8px"
_STYLES = {"WRONG": _RED, "DISPUTED": _RED, "timeout": "font-style:italic", "error": "font-style:italic"}


def comparison_html(result: CompareResult) -> str:
    remarks = list(tables.remarks(result))
    if len(remarks) > MOST_REMARKS:
        remarks[MOST_REMARKS:] = [f"and {len(remarks) - MOST_REMARKS:,} more; to_dataframe() has them all"]
    heading = as_output(replace(sheet_of(result), note="\n".join(remarks), sections=()))
    summary = _table(tables.of_backends(result)) if tables.has_summary(result) else None
    key = tag("div", tables.key(result), style="opacity:0.75")
    body = tag("div", _folded(tables.of_problems(result)), summary, key, class_="tex2jax_ignore mathjax_ignore")
    return join(Markup(heading), body)


def _folded(table: tables.Table) -> Markup:
    if (rows := len(table.rows) - 1) <= MOST_UNFOLDED:
        return _table(table)
    label = f"Each of the {rows:,} problems"
    if rows > MOST_ROWS:
        label = f"The first {MOST_ROWS:,} of {rows:,} problems; to_dataframe() has them all"
    shown = _table(table._replace(rows=table.rows[: MOST_ROWS + 1]))
    return tag("details", tag("summary", label, style="cursor:pointer;display:list-item"), shown, style="margin:8px 0")


def _table(table: tables.Table) -> Markup:
    def row(cells: list[str], kind: str) -> Markup:
        sides = ["left"] * table.words + ["right"] * len(cells)
        styles = (f"text-align:{side};white-space:nowrap" for side in sides)
        return tag("tr", (tag(kind, _marked(cell), style=style) for cell, style in zip(cells, styles, strict=False)))

    titles, *rows = table.rows
    head, body = tag("thead", row(titles, "th")), tag("tbody", (row(cells, "td") for cells in rows))
    return tag("div", tag("table", head, body, style="margin-left:0;table-layout:auto"), style="overflow-x:auto")


def _marked(cell: str) -> str:
    if cell.startswith(tables.FASTEST):
        return tag("b", cell)
    return tag("span", cell, style=_STYLES[cell]) if cell in _STYLES else cell
