"""Draws grids as HTML that needs nothing from the network."""

import zlib
from collections.abc import Iterator, Sequence
from html import escape

from sheetw2v.base.addresses import address, column_letters
from sheetw2v.base.resources import template
from sheetw2v.base.saving import sealed
from sheetw2v.grid.cells import EDGES, flatten
from sheetw2v.grid.grid import Grid
from sheetw2v.grid.sizes import measure
from sheetw2v.grid.theme import Theme

_GUTTER = 30  # points, for the row numbers
_WIDEST_SPAN = 1000  # HTML's limit on colspan


def page_bytes(grids: Sequence[Grid], theme: Theme) -> bytes:
    head = '<meta charset="utf-8"><title>word2vec, step by step</title><link rel="icon" href="data:,">'
    page = f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>{fragment(grids, theme)}</body></html>\n'
    return sealed(page.encode())


def fragment(grids: Sequence[Grid], theme: Theme) -> str:
    rules: dict[str, str] = {}
    tables = "".join(part for grid in grids for part in _table(grid, theme, rules))
    css, script = (template(name).read_text("utf-8") for name in ("page.css", "page.js"))
    return (
        f'<div class="sheetw2v"><style>{css}{"".join(rules.values())}</style>'
        f"<output>Point at a cell to see its formula and the cells that it comes from.</output>"
        f"{tables}<script>{script}</script></div>"
    )


def _css_class(role: str, edges: int, theme: Theme, rules: dict[str, str]) -> str:
    style = theme.style(role)
    borders = f":1.5pt solid #{theme.style('frame').color};"
    cell = (
        f"font:{'italic ' * style.italic}{'bold ' * style.bold}{style.size}pt '{style.font}',sans-serif;"
        f"color:#{style.color};text-align:{style.align};"
        + f"background:#{style.fill};" * bool(style.fill)
        + f"border:1px solid #{style.outline};" * bool(style.outline)
        + "text-decoration:underline;" * style.underline
        + "".join(f"border-{side}{borders}" for side, bit in EDGES.items() if edges & bit)
    )
    text = f"justify-content:{style.align};" + "white-space:pre-wrap;" * style.wrap
    # Named by content, so that two themes in one notebook do not clash.
    name = f"s{zlib.crc32((cell + text).encode()):x}"
    rules[name] = f".sheetw2v table td.{name}{{{cell}}}.sheetw2v td.{name} div{{{text}}}\n"
    return name


def _table(grid: Grid, theme: Theme, rules: dict[str, str]) -> Iterator[str]:
    cells = flatten(grid, conditions_apply=False)
    sizes = measure(grid, cells, theme)
    styles = [theme.style(role) for role, _ in cells.palette]
    classes = [_css_class(role, edges, theme, rules) for role, edges in cells.palette]
    by_row: dict[int, dict[int, tuple[int, object, str]]] = {}
    for row, column, look, value, formula in zip(
        *(array.tolist() for array in (cells.rows, cells.columns, cells.looks, cells.values, cells.formulas)),
        strict=True,
    ):
        by_row.setdefault(row, {})[column] = look, value, formula

    merges = {(area.top, area.left): area for area in cells.merges}
    yield f'<table data-sheet="{escape(grid.name)}" style="width:{sizes.widths.sum() + _GUTTER:.0f}pt"><colgroup>'
    yield from (f'<col style="width:{width:.0f}pt">' for width in (_GUTTER, *sizes.widths[1:]))
    letters = "".join(f"<th>{letters}</th>" for letters in column_letters()[: len(sizes.widths)])
    yield f"</colgroup><thead><tr>{letters}</tr></thead><tbody>"
    for row in range(1, len(sizes.heights)):
        yield f'<tr style="height:{sizes.heights[row]:.0f}pt"><th>{row}</th>'
        free, entries = 1, by_row.get(row, {})
        for column in sorted(entries):
            if column < free:
                continue
            for start in range(free, column, _WIDEST_SPAN):
                yield f'<td colspan="{min(_WIDEST_SPAN, column - start)}"></td>'
            free = column + 1
            look, value, formula = entries[column]
            name, attributes = classes[look], ""
            if area := merges.get((row, column)):
                free = area.right + 1
                if row > area.top:
                    continue
                for covered in range(row + 1, area.bottom + 1):
                    merges[covered, column] = area
                    by_row.setdefault(covered, {}).setdefault(column, entries[column])
                # A merged cell has the frame of its far corner too.
                corner, *_ = by_row[area.bottom].get(area.right, entries[column])
                role, edges = cells.palette[look]
                name = _css_class(role, edges | cells.palette[corner][1], theme, rules)
                attributes = f' colspan="{free - column}" rowspan="{area.bottom - row + 1}"'
            if value is None:
                yield f'<td class="{name}"></td>'
                continue
            if formula:
                attributes += f' data-formula="={escape(formula)}"'
            text = styles[look].show(value) if isinstance(value, int | float) else escape(str(value))
            yield f'<td class="{name}" data-cell="{address(row, column)}"{attributes}><div>{text}</div></td>'
        yield "</tr>\n"
    yield "</tbody></table>"
