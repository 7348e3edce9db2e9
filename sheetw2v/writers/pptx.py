"""Draws figures as a PowerPoint deck, with native titles, tables and shapes, and speaker's notes."""

import re
import warnings
from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pptx import Presentation
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from sheetw2v.base.saving import SEAL_LENGTH, sealed
from sheetw2v.figures.geometry import HEIGHT, INK, PADDING, WIDTH, Figure, Text
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import Palette
from sheetw2v.writers.pptx_shapes import Shapes, emus
from sheetw2v.writers.typesetting import word_without_font

_TITLE_ONLY = 5  # among the layouts of python-pptx's template
_END_OF_SHAPES = b"</p:spTree>"
_NOTES = (
    '<p:notes {namespaces}><p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/>'
    "</p:nvGrpSpPr><p:grpSpPr/>"
    '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr/><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr>'
    "</p:nvSpPr><p:spPr/></p:sp>"
    '<p:sp><p:nvSpPr><p:cNvPr id="3" name="Notes"/><p:cNvSpPr/><p:nvPr><p:ph type="body" idx="3"/></p:nvPr>'
    "</p:nvSpPr><p:spPr/><p:txBody><a:bodyPr/>{text}</p:txBody></p:sp></p:spTree></p:cSld></p:notes>"
)
_NO_DATE = datetime(2000, 1, 1)


def deck_bytes(figures: Sequence[Figure], theme: Theme) -> bytes:
    palette = Palette(theme)
    _warn_of_missing_letters(figures)
    deck = _empty_deck(palette, figures[0].parts("title")[0])
    layout = deck.slide_layouts[_TITLE_ONLY]
    drawn = {}
    for number, figure in enumerate(figures, 1):
        slide = deck.slides.add_slide(layout)
        slide.shapes.element.remove(slide.shapes.title.element)
        _add_notes(deck, slide, number, figure.notes)
        drawn[slide.part.partname.membername] = figure
    return _packed(deck, drawn, palette)


def _add_notes(deck: Any, slide: Any, number: int, paragraphs: list[str]) -> None:
    """`slide.notes_slide` would search the whole deck for a free name, for every slide."""
    text = "".join(f"<a:p><a:r><a:t>{escape(paragraph)}</a:t></a:r></a:p>" for paragraph in paragraphs)
    xml = _NOTES.format(namespaces=nsdecls("p", "a"), text=text)
    name = PackURI(f"/ppt/notesSlides/notesSlide{number}.xml")
    notes = Part(name, CONTENT_TYPE.PML_NOTES_SLIDE, deck.part.package, xml.encode())
    notes.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    notes.relate_to(slide.part, RELATIONSHIP_TYPE.SLIDE)
    slide.part.relate_to(notes, RELATIONSHIP_TYPE.NOTES_SLIDE)


def _warn_of_missing_letters(figures: Sequence[Figure]) -> None:
    """Only a warning, since a deck takes its fonts from the computer that shows it."""
    if word := word_without_font(text.text for figure in figures for text in figure.texts()):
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

    # python-pptx does not list the notes master, which Keynote looks for.
    notes = deck.part.relate_to(deck.part.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{notes}"/></p:notesMasterIdLst>'
    deck.element.sldMasterIdLst.addnext(parse_xml(listed))
    (picture,) = (shape for shape in deck.notes_master.placeholders if shape.placeholder_format.idx == 2)
    picture.height = picture.width * HEIGHT // WIDTH

    for owner, kind in (
        (deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS),
        (deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL),
    ):
        owner.drop_rel(owner.relate_to(owner.part_related_by(kind), kind))  # the template's own

    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = "word2vec, step by step", "", "sheetw2v", ""
    about.created = about.modified = _NO_DATE
    return deck


def _packed(deck: Any, drawn: Mapping[str, Figure], palette: Palette) -> bytes:
    """Zips the deck again without the clock's dates, and puts each figure's shapes into its slide's part.

    They go in as text, one slide at a time: parsed, they would take about a megabyte for each slide.
    """
    saved, packed = BytesIO(), BytesIO()
    deck.save(saved)
    with ZipFile(saved) as source, ZipFile(packed, "w") as archive:
        archive.comment = b" " * SEAL_LENGTH  # a zip file ends with its comment, which makes room for the seal
        for name in source.namelist():
            part = source.read(name)
            if name in drawn:
                part = part.replace(_END_OF_SHAPES, Shapes(palette).xml(drawn[name].items).encode() + _END_OF_SHAPES)
            archive.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return sealed(packed.getvalue()[:-SEAL_LENGTH])
