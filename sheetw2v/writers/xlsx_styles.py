"""The workbook's table of styles. Through openpyxl's style objects, it took half of a small workbook's time."""

from html import escape
from typing import Any

from sheetw2v.grid.cells import EDGES
from sheetw2v.grid.theme import Style, Theme

_FIRST_OWN_FORMAT = 164  # lower ids are built in
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


class _Numbered:
    """Pieces of XML, each kept once and known by its position."""

    def __init__(self, tag: str, *required: str) -> None:
        self._tag = tag
        self._ids = {xml: number for number, xml in enumerate(required)}

    def id_of(self, xml: str) -> int:
        return self._ids.setdefault(xml, len(self._ids))

    def xml(self) -> str:
        return f'<{self._tag} count="{len(self._ids)}">{"".join(self._ids)}</{self._tag}>'


class Styles:
    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        # The first font is the unit of column widths, and Arial's digits are equally wide everywhere.
        self._fonts = _Numbered("fonts", '<font><sz val="10"/><name val="Arial"/></font>')
        self._fills = _Numbered(
            "fills", *(f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125"))
        )
        self._borders = _Numbered("borders", "<border><left/><right/><top/><bottom/></border>")
        self._cells = _Numbered("cellXfs", '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>')
        self._changes = _Numbered("dxfs")
        self._formats: dict[str, int] = {}
        self._cell_ids: dict[tuple[str, int], str] = {}

    def cell_id(self, role: str, edges: int) -> str:
        """For a cell with these roles, framed on the sides whose bits are in `edges`."""
        if (role, edges) not in self._cell_ids:
            style = self._theme.style(role)
            font = f'{_lettering(vars(style))}<sz val="{style.size}"/>{_colour(style.color)}<name val="{style.font}"/>'
            xml = (
                f'<xf numFmtId="{self._format_id(style.format)}" fontId="{self._fonts.id_of(f"<font>{font}</font>")}" '
                f'fillId="{self._fills.id_of(_fill(style.fill)) if style.fill else 0}" '
                f'borderId="{self._borders.id_of(self._border(style, edges))}" xfId="0" '
                'applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">'
                f'<alignment horizontal="{style.align}" vertical="center" wrapText="{style.wrap:d}"/></xf>'
            )
            self._cell_ids[role, edges] = str(self._cells.id_of(xml))
        return self._cell_ids[role, edges]

    def change_id(self, role: str) -> int:
        """For what a condition adds to a cell's look. That cannot be a font's name or size."""
        entries = self._theme.entries(role)
        font = _lettering(entries) + (_colour(entries["color"]) if "color" in entries else "")
        parts = [f"<font>{font}</font>"] if font else []
        if "fill" in entries:
            parts.append(_fill(entries["fill"]))
        return self._changes.id_of(f"<dxf>{''.join(parts)}</dxf>")

    def xml(self) -> str:
        formats = [f'<numFmt numFmtId="{id_}" formatCode="{escape(code)}"/>' for code, id_ in self._formats.items()]
        return (
            f'<styleSheet xmlns="{_NAMESPACE}">{_Numbered("numFmts", *formats).xml() if formats else ""}'
            f"{self._fonts.xml()}{self._fills.xml()}{self._borders.xml()}"
            '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
            f"{self._cells.xml()}"
            '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
            f"{self._changes.xml()}</styleSheet>"
        )

    def _format_id(self, code: str) -> int:
        return 0 if code == "General" else self._formats.setdefault(code, _FIRST_OWN_FORMAT + len(self._formats))

    def _border(self, style: Style, edges: int) -> str:
        sides = []
        for side, bit in EDGES.items():
            if edges & bit:
                sides.append(f'<{side} style="medium">{_colour(self._theme.style("frame").color)}</{side}>')
            elif style.outline:
                sides.append(f'<{side} style="thin">{_colour(style.outline)}</{side}>')
            else:
                sides.append(f"<{side}/>")
        return f"<border>{''.join(sides)}</border>"


def _colour(rgb: str, tag: str = "color") -> str:
    return f'<{tag} rgb="FF{rgb}"/>'


def _lettering(entries: dict[str, Any]) -> str:
    return "".join(
        tag for key, tag in (("bold", "<b/>"), ("italic", "<i/>"), ("underline", "<u/>")) if entries.get(key)
    )


def _fill(rgb: str) -> str:
    """A cell takes a solid fill's colour from the foreground, and a condition from the background."""
    colours = _colour(rgb, "fgColor") + _colour(rgb, "bgColor")
    return f'<fill><patternFill patternType="solid">{colours}</patternFill></fill>'
