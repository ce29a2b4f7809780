"""Makes HTML tables fit Markdown's, which are plain grids of single lines."""

from bs4 import Tag

from mkdocs_knowledge.convert import escaping
from mkdocs_knowledge.convert.items import SourceError

_COLUMNS = 1_000
_GROUPS = ("thead", "tbody", "tfoot")


def prepare(table: Tag) -> None:
    """Give each cell its column, or turn a table that only lays out a page into blocks.

    Inner tables come first.
    """
    rows = [list(row.find_all(("td", "th"), recursive=False)) for row in _rows(table)]
    if _is_layout(table, rows):
        for element in [table, *_rows(table), *(cell for row in rows for cell in row)]:
            element.name = "div"
        return
    covered: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while covered.get(column, 0) > number:
                column += 1
            cell["data-column"] = str(column)
            end = column + _span(cell, "colspan")
            covered |= dict.fromkeys(range(column, end), number + _span(cell, "rowspan"))
            column = end
            if column > _COLUMNS:
                raise SourceError(f"a table has over {_COLUMNS} columns", "Split the table")


def grid(table: Tag, rows: list[dict[int, str]]) -> str:
    """The first row is the header, unless its cells are plainly labels beside values."""
    columns = sorted({column for row in rows for column in row})
    first = next(filter(None, (row.find_all(("td", "th")) for row in _rows(table))))
    has_header = len({cell.name for cell in first}) == 1 or not first[0].get_text().strip()
    lines = rows if has_header else [{}, *rows]
    return escaping.table([[row.get(column, "") for column in columns] for row in lines])


def _rows(table: Tag) -> list[Tag]:
    groups = [table, *table.find_all(_GROUPS, recursive=False)]
    return [row for group in groups for row in group.find_all("tr", recursive=False)]


def _is_layout(table: Tag, rows: list[list[Tag]]) -> bool:
    if table.get("role") == "presentation" or table.find(("table", "pre")) or not any(rows):
        return True
    return not table.find("th") and (len(rows) < 2 or all(len(row) < 2 for row in rows))


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, ""))
    return max(int(value), 1) if value.isdecimal() and len(value) < 5 else 1
