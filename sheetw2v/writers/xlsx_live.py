"""What answers to the user on a sheet: colours that follow edits, drop-downs and links."""

from functools import cache
from typing import Any

from openpyxl.formatting.rule import ColorScale, FormatObject, Rule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from sheetw2v.base.addresses import address
from sheetw2v.grid.grid import Grid
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.package import add_link


def add_live_parts(sheet: Worksheet, grid: Grid, theme: Theme) -> None:
    for block in grid.blocks:
        for highlight in reversed(block.highlights):  # a sheet takes the first rule that holds
            if highlight.condition:
                look = _look(*theme.entries(highlight.role).items())
                rule = Rule("expression", dxf=look, formula=[highlight.condition], stopIfTrue=True)
                sheet.conditional_formatting.add(" ".join(part.reference for part in block.parts), rule)

    for area in grid.colour_scales:
        stops = [FormatObject("num", cosine) for cosine in (-1, 0, 1)]
        fills = (theme.style("opposite").fill, "FFFFFF", theme.style("similar").fill)
        scale = ColorScale(stops, [Color(f"FF{fill}") for fill in fills])
        sheet.conditional_formatting.add(area.reference, Rule("colorScale", colorScale=scale))

    for drop_down in grid.drop_downs:
        cells = " ".join(area.reference for area in drop_down.cells)
        sheet.add_data_validation(
            DataValidation(
                "list", formula1=drop_down.choices, showErrorMessage=True, error=drop_down.complaint, sqref=cells
            )
        )
    for link in grid.links:
        add_link(sheet, address(link.row, link.column), f"'{grid.name}'!{link.target.reference}")


@cache
def _look(*entries: tuple[str, Any]) -> DifferentialStyle:
    """A condition can change only these: not a font's name or size."""
    look = dict(entries)
    lettering: dict[str, Any] = {key: look[key] for key in ("bold", "italic") if key in look}
    if look.get("underline"):
        lettering["underline"] = "single"
    if "color" in look:
        lettering["color"] = f"FF{look['color']}"
    fill = PatternFill("solid", f"FF{look['fill']}", f"FF{look['fill']}") if "fill" in look else None
    return DifferentialStyle(font=Font(**lettering) if lettering else None, fill=fill)
