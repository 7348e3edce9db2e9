"""Colours, fonts and number formats by role."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from sheetw2v.errors import InputError
from sheetw2v.files import PathLike, decode, read_bytes
from sheetw2v.resources import template

_THEME_BYTES = 1_000_000
_COLOUR = (str, r"#?[0-9A-Fa-f]{6}", 'six hex digits, such as "FF9900"')
_SWITCH = (bool, ".*", "true or false")
_RULES: dict[str, tuple[Any, str, str]] = {
    "font": (str, r"[\w .\-]{1,31}", 'a font name, such as "Arial"'),
    "size": (int | float, r"([4-9]|[1-6]\d|7[0-2])(\.\d+)?", "a number from 4 to 72"),
    "bold": _SWITCH,
    "italic": _SWITCH,
    "underline": _SWITCH,
    "wrap": _SWITCH,
    "color": _COLOUR,
    "fill": _COLOUR,
    "outline": _COLOUR,
    "align": (str, "left|center|right", '"left", "center" or "right"'),
    "format": (
        str,
        r"General|(?=.{1,200}$)(?:(?:\[[A-Za-z]+\])?[-+(]?[#,]*0+(?:\.[0#]+)?(?:%|E\+0+)?\)?(?:;(?!$)|$)){1,3}",
        'a number format, such as "0.00"',
    ),
}


@dataclass(frozen=True)
class Style:
    font: str
    size: float
    color: str
    align: str
    fill: str = ""
    outline: str = ""  # a thin line round each cell
    bold: bool = False
    italic: bool = False
    underline: bool = False
    wrap: bool = False
    format: str = "General"

    def show(self, number: float) -> str:
        """The number about as a spreadsheet shows it."""
        sections = self.format.split(";")
        section = sections[2] if number == 0 and len(sections) > 2 else sections[0]
        if section == "General":
            return f"{number:.10g}"
        decimals = len(match[1]) if (match := re.search(r"\.([0#]+)", section)) else 0
        kind = "%" if "%" in section else "E" if "E+" in section else "f"
        # The nudge rounds a half away from zero, as spreadsheets do.
        return format(number * (1 + 1e-14), f"{',' if ',' in section else ''}.{decimals}{kind}")


class Theme:
    def __init__(self, roles: dict[str, dict[str, Any]]) -> None:
        self._roles = roles
        self._styles: dict[str, Style] = {}

    def style(self, roles: str) -> Style:
        """The look of a cell with these space-separated roles. Later roles win."""
        if roles not in self._styles:
            entries = {key: value for role in ("default", *roles.split()) for key, value in self._roles[role].items()}
            self._styles[roles] = Style(**entries)
        return self._styles[roles]


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads(template("theme.toml").read_text("utf-8"))


def load_theme(path: PathLike | None = None) -> Theme:
    roles = {role: dict(entries) for role, entries in _built_in().items()}
    if path is None:
        return Theme(roles)
    try:
        changes = tomllib.loads(decode(read_bytes(path, _THEME_BYTES), path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}; follow templates/theme.toml") from None
    names = {role.lower(): role for role in roles}
    for role, entries in changes.items():
        if role.lower() not in names or not isinstance(entries, dict):
            raise InputError(f"{path}: {role!r} is not a [role] table; the roles are {', '.join(roles)}")
        for key, value in entries.items():
            name = key.lower().replace("colour", "color")
            if name not in _RULES:
                raise InputError(f"{path}: [{role}] has no key {key!r}; the keys are {', '.join(_RULES)}")
            kind, pattern, wanted = _RULES[name]
            if not isinstance(value, kind) or not re.fullmatch(pattern, str(value)):
                raise InputError(f"{path}: [{role}] {key} must be {wanted}, not {value!r}")
            roles[names[role.lower()]][name] = value.lstrip("#").upper() if _RULES[name] is _COLOUR else value
    return Theme(roles)
