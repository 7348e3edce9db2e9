"""The XML that follows a sheet's rows: merges, colours that follow edits, drop-downs and links."""

from collections.abc import Iterator
from html import escape
from itertools import count

from sheetw2v.base.addresses import address
from sheetw2v.grid.grid import Area, Grid
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.xlsx_styles import Styles


def after_rows_xml(grid: Grid, merges: list[Area], styles: Styles, theme: Theme) -> str:
    """In the order that the format demands."""
    links = [
        f'<hyperlink ref="{address(link.row, link.column)}" location="\'{grid.name}\'!{link.target.reference}"/>'
        for link in grid.links
    ]
    drop_downs = [
        f'<dataValidation type="list" showErrorMessage="1" error="{escape(drop_down.complaint)}" '
        f'sqref="{_references(drop_down.cells)}"><formula1>{escape(drop_down.choices)}</formula1></dataValidation>'
        for drop_down in grid.drop_downs
    ]
    return (
        _listed("mergeCells", [f'<mergeCell ref="{area.reference}"/>' for area in merges])
        + "".join(_conditions(grid, styles, theme))
        + _listed("dataValidations", drop_downs)
        + _listed("hyperlinks", links, counted=False)
    )


def _references(areas: list[Area]) -> str:
    return " ".join(area.reference for area in areas)


def _listed(tag: str, items: list[str], counted: bool = True) -> str:
    """An empty list is left out, since Excel takes one for damage."""
    if not items:
        return ""
    opening = f'{tag} count="{len(items)}"' if counted else tag
    return f"<{opening}>{''.join(items)}</{tag}>"


def _conditions(grid: Grid, styles: Styles, theme: Theme) -> Iterator[str]:
    priorities = count(1)
    for block in grid.blocks:
        rules = [
            f'<cfRule type="expression" dxfId="{styles.change_id(highlight.role)}" priority="{next(priorities)}" '
            f'stopIfTrue="1"><formula>{escape(highlight.condition)}</formula></cfRule>'
            for highlight in reversed(block.highlights)  # a sheet takes the first rule that holds
            if highlight.condition
        ]
        if rules:
            yield f'<conditionalFormatting sqref="{_references(block.parts)}">{"".join(rules)}</conditionalFormatting>'
    for area in grid.colour_scales:
        stops = "".join(f'<cfvo type="num" val="{cosine}"/>' for cosine in (-1, 0, 1))
        fills = (theme.style("opposite").fill, "FFFFFF", theme.style("similar").fill)
        colours = "".join(f'<color rgb="FF{fill}"/>' for fill in fills)
        yield (
            f'<conditionalFormatting sqref="{area.reference}"><cfRule type="colorScale" priority="{next(priorities)}">'
            f"<colorScale>{stops}{colours}</colorScale></cfRule></conditionalFormatting>"
        )
