"""Lays out the blocks of `core/pipeline/blocks.ts` as lines for the Output Log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..core.take import Json


def lines(blocks: Iterable[Json]) -> Iterator[str]:
    """The Output Log leaves out details, as the command line does without --verbose."""
    for block in (each for each in blocks if not each.get("isDetail")):
        if block["kind"] == "table":
            yield from _table(block)
        elif block["kind"] == "section":
            yield block["title"]
            yield from (f"  {line}" for line in lines(block["blocks"]))
        else:
            yield block["text"]


def _table(block: Json) -> Iterator[str]:
    every_row = [block["header"], *block["rows"]] if block.get("header") else block["rows"]
    rows = [[cell if isinstance(cell, str) else cell["text"] for cell in row] for row in every_row]
    columns = range(max(map(len, rows)))
    widths = [max(len(row[at]) for row in rows if at < len(row)) for at in columns]
    first_numeric = block.get("firstNumeric", len(widths))
    for row in rows:
        cells = (
            cell.ljust(widths[at]) if at < first_numeric else cell.rjust(widths[at])
            for at, cell in enumerate(row)
        )
        yield "  ".join(cells).rstrip()
