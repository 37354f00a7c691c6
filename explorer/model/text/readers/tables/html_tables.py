"""The tables of a web page, or of Excel 2003's XML, which databases export under the name .xls."""

from typing import Any


def html_tables(source: str) -> list[list[list[str]]]:
    """Return the cells of each row of each table."""
    from lxml import etree

    def cells(row: Any) -> list[str]:
        found: list[str] = []
        for cell in row.iterchildren("td", "th", "cell"):
            found += [""] * (min(int(cell.get("ss:index", 0)), 256) - 1 - len(found))
            found.append(" ".join("".join(cell.itertext()).split()))
        return found

    root = etree.fromstring(source.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    for line_break in root.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    innermost = (table for table in root.iter("table") if table.find(".//table") is None)
    return [list(map(cells, table.iter("tr", "row"))) for table in innermost]
