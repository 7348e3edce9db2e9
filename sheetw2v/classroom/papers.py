"""A student's hand-out and key as PDFs, for an exam on paper."""

from dataclasses import replace

from sheetw2v.classroom.handout import Request
from sheetw2v.classroom.personalising import Values
from sheetw2v.classroom.roster import Student
from sheetw2v.classroom.rounding import DECIMALS
from sheetw2v.classroom.task import Task
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import Kind
from sheetw2v.grid.theme import Theme


class Papers:
    def __init__(self, corpus: Corpus, step: RecordedStep, task: Task, request: Request, theme: Theme) -> None:
        """`step` is any student's."""
        self._corpus, self._step, self._task, self._request, self._theme = corpus, step, task, request, theme

    def handout(self, student: Student, values: Values) -> bytes:
        return self._paper(student, values, key=False)

    def key(self, student: Student, values: Values) -> bytes:
        return self._paper(student, values, key=True)

    def _paper(self, student: Student, values: Values, key: bool) -> bytes:
        # In here, so that an exercise without papers does not wait for the typesetter to load.
        from sheetw2v.figures.paper import Exam
        from sheetw2v.writers.paper import paper_bytes

        task, axes = self._task, self._step.axes
        exam = Exam(self._corpus, {name: task.cells[name] for name in task.asked}, task.worth, DECIMALS)
        # Ids are the same for all, and only the recorded step has them as whole numbers.
        frames = {
            name: self._step.frames[name] if stage.kind is Kind.ID else axes.frame(stage, values[name] + 0.0)
            for name, stage in task.stages.items()
        }
        name = "" if self._request.is_shared else student.name
        return paper_bytes(exam, replace(self._step, frames=frames), name, self._theme, key=key)
