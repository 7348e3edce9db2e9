"""The theme's colours as a style sheet, with a dark scheme made from them."""

from colorsys import hls_to_rgb, rgb_to_hls

from sheetw2v.figures.geometry import INK, MUTED, PAPER, RULE, Bar, Dot, Figure, Lines, Table, Text
from sheetw2v.figures.slide import ANSWER, FOCUS
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import TYPEWRITERS, Palette

# Relative luminances in the dark scheme. Any text on any fill has a contrast above 4.5, and a bar on the paper above 3.
_PAPER, _FAINTEST_FILL, _STRONGEST_FILL, _BAR, _RULE = 0.009, 0.022, 0.085, 0.25, 0.07
_FAINTEST_INK, _STRONGEST_INK = 0.57, 0.88
_MOST_SATURATED_FILL = 0.55
_WORD_FILLS = ("target", "context", "negative", "on_path")  # these say a word's part, and stay as the theme has them


def colour_rules(figures: list[Figure], theme: Theme) -> str:
    """Variables for every role in use, and rules that restyle the figures under the class `dark`, on a screen."""
    palette = Palette(theme)
    inks, fills, bars = map(sorted, _roles(figures))
    light = {f"ink-{role}": palette.ink(role) for role in inks} | {f"fill-{role}": palette.fill(role) for role in fills}
    fonts = f"--font:{_families(palette.fonts)},sans-serif;--typewriter:{_families(list(TYPEWRITERS))},monospace;"
    rules = f":root{{{fonts}{_variables(light)}}}\n"
    if luminance(palette.paper) < 0.2:
        return rules + ":root{color-scheme:dark}\n"  # the theme is dark already

    dark = {f"ink-{role}": _dark_ink(role, palette.ink(role)) for role in inks}
    dark |= {f"fill-{role}": _dark_fill(role, palette.fill(role)) for role in fills if role not in _WORD_FILLS}
    kept = ",".join(f".on-{role}" for role in _WORD_FILLS)
    restyled = [
        *(f".ink-{role}:where(:not({kept})){{fill:var(--ink-{role})}}" for role in inks),
        *(f".line-{role}{{stroke:var(--ink-{role})}}" for role in inks),
        *(f".fill-{role}{{fill:var(--fill-{role})}}" for role in fills),
        *(f".bar.fill-{role}{{fill:#{_with_luminance(palette.fill(role), _BAR)}}}" for role in bars),
    ]
    scheme = f":root.dark{{color-scheme:dark;{_variables(dark)}}}\n"
    return rules + "@media screen{" + scheme + "".join(f":where(.dark) {rule}\n" for rule in restyled) + "}\n"


def _roles(figures: list[Figure]) -> tuple[set[str], set[str], set[str]]:
    """Those of inks, of fills and of bars. The page's own controls need a few whatever is drawn."""
    inks, fills, bars = {INK, MUTED, RULE, "slide_equation"}, {PAPER, FOCUS, ANSWER, "slide_hidden"}, set()
    for figure in figures:
        for item in (
            *figure.items,
            *(cell for it in figure.items if isinstance(it, Table) for cell in sum(it.rows, ())),
        ):
            if isinstance(item, Text):
                inks.update((item.ink, item.outline))
                fills.add(item.fill)
            elif isinstance(item, Bar):
                bars.add(item.fill)
            elif isinstance(item, Lines | Dot):
                inks.add(item.ink)
    return inks - {""}, fills - {""}, bars


def _variables(colours: dict[str, str]) -> str:
    return "".join(f"--{name}:#{colour};" for name, colour in colours.items())


def _families(fonts: list[str]) -> str:
    return ",".join(f"'{font}'" for font in fonts)


def _dark_ink(role: str, colour: str) -> str:
    if role == RULE:
        return _with_luminance(colour, _RULE)
    return _with_luminance(colour, max(_FAINTEST_INK, _STRONGEST_INK - 3 * luminance(colour)))


def _dark_fill(role: str, colour: str) -> str:
    """The further a fill stands from white paper, the further it stands from the dark."""
    if role == PAPER:
        return _with_luminance(colour, _PAPER)
    strength = min(1.0, 2 * (1 - luminance(colour)))
    wanted = _FAINTEST_FILL + strength * (_STRONGEST_FILL - _FAINTEST_FILL)
    return _with_luminance(colour, _STRONGEST_FILL if role == ANSWER else wanted, _MOST_SATURATED_FILL)


def luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in _channels(colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour)]


def _with_luminance(colour: str, wanted: float, most_saturated: float = 1) -> str:
    """The same hue, made lighter or darker."""
    hue, _, saturation = rgb_to_hls(*_channels(colour))
    low, high = 0.0, 1.0
    for _ in range(10):
        middle = (low + high) / 2
        colour = bytes(round(255 * x) for x in hls_to_rgb(hue, middle, min(saturation, most_saturated))).hex()
        low, high = (middle, high) if luminance(colour) < wanted else (low, middle)
    return colour
