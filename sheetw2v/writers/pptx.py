"""Draws figures as a PowerPoint deck, with native titles, tables and shapes, and speaker's notes."""

import re
import warnings
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import regex
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from sheetw2v.base.saving import SEAL_LENGTH, sealed
from sheetw2v.figures.geometry import HEIGHT, INK, PADDING, WIDTH, Figure, Text
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import Palette
from sheetw2v.writers.pptx_shapes import Shapes, emus

_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_NO_DATE = datetime(2000, 1, 1)
_IN_ANY_FONT = regex.compile(r"[\x00-\u017f−→…⋮⊗“”]*")


def deck_bytes(figures: Sequence[Figure], theme: Theme) -> bytes:
    palette = Palette(theme)
    _warn_of_missing_letters(figures)
    deck = _empty_deck(palette, figures[0].parts("title")[0])
    layout = deck.slide_layouts[_TITLE_ONLY]
    for figure in figures:
        slide = deck.slides.add_slide(layout)
        tree = slide.shapes.element
        tree.remove(slide.shapes.title.element)
        tree.extend(parse_xml(f"<p:spTree {nsdecls('p', 'a')}>{Shapes(palette).xml(figure.items)}</p:spTree>"))
        slide.notes_slide.notes_text_frame.text = "\n".join(figure.notes)
    return _packed(deck)


def _warn_of_missing_letters(figures: Sequence[Figure]) -> None:
    """Only a warning, since a deck takes its fonts from the computer that shows it."""
    unusual = [text.text for figure in figures for text in figure.texts() if not _IN_ANY_FONT.fullmatch(text.text)]
    if unusual:
        from sheetw2v.writers.typesetting import word_without_font

        if word := word_without_font(unusual):
            warnings.warn(
                f"no font on this computer has the letters of {word}, so the deck shows empty boxes here; "
                "install one that has, such as the Noto font for its script",
                stacklevel=1,
            )


def _empty_deck(palette: Palette, title: Text) -> Any:
    """Widescreen, in the theme's font and colours, so that a slide which a lecturer adds looks like the others."""
    deck: Any = Presentation()
    stretch = emus(WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = emus(WIDTH), emus(HEIGHT)
    deck.element.sldSz.attrib.pop("type", None)
    master = deck.slide_master
    for page in (master, *deck.slide_layouts):
        for position in page.element.xpath(".//p:sp//a:xfrm"):
            position.x, position.cx = round(position.x * stretch), round(position.cx * stretch)

    heading = master.placeholders[0]
    heading.left, heading.top, heading.width, heading.height = map(emus, title.box)
    frame = heading.text_frame
    frame.margin_left, frame.margin_right, frame.margin_top, frame.margin_bottom = emus(PADDING * title.size), 0, 0, 0
    (style,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
    style.set("algn", "l")
    style[-1].attrib.update({"sz": str(round(title.size * 100)), "b": "1"})

    design = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = design.blob.decode().replace('<a:latin typeface="Calibri"', f'<a:latin typeface="{palette.font}"')
    for name, colour in (("dk1", palette.ink(INK)), ("lt1", palette.paper)):
        xml = re.sub(f"(?s)<a:{name}>.*?</a:{name}>", f'<a:{name}><a:srgbClr val="{colour}"/></a:{name}>', xml)
    design.blob = xml.encode()

    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = "word2vec, step by step", "", "sheetw2v", ""
    about.created = about.modified = _NO_DATE
    return deck


def _packed(deck: Any) -> bytes:
    """Again, without the clock's dates and with room for the seal: a zip file ends with its comment."""
    saved, packed = BytesIO(), BytesIO()
    deck.save(saved)
    with ZipFile(saved) as source, ZipFile(packed, "w") as archive:
        archive.comment = b" " * SEAL_LENGTH
        for name in source.namelist():
            archive.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return sealed(packed.getvalue()[:-SEAL_LENGTH])
