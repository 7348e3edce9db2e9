"""Sets an exam paper or its key as a PDF, through templates/paper.typ."""

from sheetw2v.engine.frames import RecordedStep
from sheetw2v.figures.paper import CELL_PADDING, MARGIN, PAGE_HEIGHT, PAGE_WIDTH, TEXT_SIZE, Exam, exam_paper
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.palette import TYPEWRITERS, Palette
from sheetw2v.writers.typesetting import installed, refuse_missing_letters, typeset


def paper_bytes(exam: Exam, step: RecordedStep, name: str, theme: Theme, *, key: bool = False) -> bytes:
    """One student's hand-out or key, in black on white, for A4 or Letter.

    Args:
        exam: The text, the cells to fill and the marks.
        step: With this student's numbers. It needs no frames for what the step changed.
        name: The student's, or "" for a line to write it on.
        theme: Gives the font.
        key: Fill the boxes, and write out the arithmetic of each.
    """
    paper = exam_paper(exam, step, name, theme, key)
    labels = (cell for section in paper.sections for table in section.tables for row in table.rows for cell in row)
    refuse_missing_letters([paper.name, *paper.sections[0].lines, *labels])
    description = {
        **paper._asdict(),
        "sections": [section._asdict() for section in paper.sections],
        "width": PAGE_WIDTH,
        "height": PAGE_HEIGHT,
        "margin": MARGIN,
        "size": TEXT_SIZE,
        "padding": CELL_PADDING,
        "fonts": installed(Palette(theme).fonts),
        "typewriters": TYPEWRITERS[:1],
    }
    return typeset("paper.typ", description)
