"""Colours, fonts and number formats by role."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from sheetw2v.base.files import PathLike, decode, read_bytes
from sheetw2v.base.resources import template
from sheetw2v.errors import InputError

TEXT_FORMAT = "@"
_THEME_BYTES = 1_000_000
_COLOUR = (str, r"#?[0-9A-Fa-f]{6}", 'six hex digits, such as "FF9900"')
_SWITCH = (bool, ".*", "true or false")
_FORMAT_COLOURS = ("Black", "Blue", "Cyan", "Green", "Magenta", "Red", "White", "Yellow")  # all that Excel knows
_SECTION = rf"(?:\[(?i:{'|'.join(_FORMAT_COLOURS)})\])?([-+(]?)([#,]*0+)(?:\.([0#]+))?(%|E\+0+)?(\)?)"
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
        rf"General|(?=.{{1,200}}$)(?:{_SECTION}(?:;(?!$)|$)){{1,3}}",
        f'a number format, such as "0.00" or "0.0;[Red]-0.0" (the colours are {", ".join(_FORMAT_COLOURS)})',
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
        """The number as a spreadsheet shows it."""
        if self.format in ("General", TEXT_FORMAT):
            return f"{number:.10g}"
        positive, *others = _sections(self.format)
        if number < 0 and others:
            return others[0].show(-number)
        if number == 0 and len(others) > 1:
            return others[1].show(0)
        text = positive.show(abs(number))
        return f"-{text}" if number < 0 and re.search("[1-9]", text) else text


class _Section(NamedTuple):
    """A format's part for positive numbers, for negative ones or for zero."""

    opening: str
    whole: str
    decimals: str
    suffix: str  # "%", an exponent or ""
    closing: str

    def show(self, number: float) -> str:
        number *= 1 + 1e-14  # rounds a half away from zero, as spreadsheets do
        exponent = ""
        if self.suffix.startswith("E"):
            digits, power = f"{number:.{len(self.decimals)}e}".split("e")
            exponent = f"E{int(power):+0{len(self.suffix) - 1}}"
        else:
            grouping = "," if "," in self.whole else ""
            digits = f"{number * 100 if self.suffix else number:{grouping}.{len(self.decimals)}f}"
        whole, point, decimals = digits.partition(".")
        decimals = decimals.rstrip("0").ljust(len(self.decimals.rstrip("#")), "0")
        whole = whole.zfill(self.whole.count("0"))
        return f"{self.opening}{whole}{point}{decimals}{exponent or self.suffix}{self.closing}"


@cache
def _sections(number_format: str) -> list[_Section]:
    matches = (re.fullmatch(_SECTION, section) for section in number_format.split(";"))
    return [_Section(*match.groups("")) for match in matches if match]


class Theme:
    def __init__(self, roles: dict[str, dict[str, Any]]) -> None:
        self._roles = roles
        self._styles: dict[str, Style] = {}

    def style(self, roles: str) -> Style:
        """The look of a cell with these space-separated roles. Later roles win."""
        if roles not in self._styles:
            entries = {key: value for role in ("default", *roles.split()) for key, value in self._roles[role].items()}
            if "choice" in roles.split():
                entries["format"] = TEXT_FORMAT  # or a picked 007 would become 7, and =1+1 a formula
            self._styles[roles] = Style(**entries)
        return self._styles[roles]

    def entries(self, role: str) -> dict[str, Any]:
        """Only what this role itself sets."""
        return self._roles[role]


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
