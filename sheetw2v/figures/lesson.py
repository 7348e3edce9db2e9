"""The sequence of figures."""

from collections.abc import Callable

from sheetw2v.base import limits
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.training_run import Steps, TrainingRun
from sheetw2v.errors import InputError
from sheetw2v.figures import backward, draws, effect, forward, introduction, logistic, paths, softmax, tree
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.results import result_figures
from sheetw2v.figures.slide import numbered
from sheetw2v.figures.step_view import StepView
from sheetw2v.grid.theme import Theme

_Drawers = tuple[Callable[[StepView], Figure], ...]
_ANSWERS: _Drawers = (logistic.lookup_figure, forward.scores_figure, logistic.sigmoid_figure)
_ERRORS: _Drawers = (logistic.differences_figure, logistic.errors_figure, logistic.loss_figure)
_HEADS: dict[str, _Drawers] = {
    "softmax": (
        forward.scores_figure,
        softmax.probabilities_figure,
        softmax.differences_figure,
        softmax.errors_figure,
        softmax.loss_figure,
    ),
    "negative": (draws.noise_figure, draws.draws_figure, *_ANSWERS, *_ERRORS),
    "hierarchical": (tree.tree_figure, paths.decisions_figure, *_ANSWERS, paths.path_figure, *_ERRORS),
}
_LEARNING: _Drawers = (
    backward.output_gradient_figure,
    backward.hidden_error_figure,
    backward.input_gradient_figure,
    backward.input_update_figure,
    backward.output_update_figure,
    effect.moved_figure,
    effect.retry_figure,
)


def lesson_figures(run: TrainingRun, steps: Steps, theme: Theme) -> list[Figure]:
    """The whole lesson with page numbers: the introduction, each step, and what the run learnt."""
    numbers = run.step_numbers(steps)
    if len(numbers) > limits.SLIDE_STEPS:
        raise InputError(
            f"--step asks for {len(numbers)} steps, and the limit for slides is {limits.SLIDE_STEPS}; "
            "use a shorter range"
        )
    figures: list[Figure] = []
    for number in numbers:
        figures += step_figures(run.record(number), run.corpus, theme, introduced=not figures)
    return numbered(figures + result_figures(run, theme))


def step_figures(step: RecordedStep, corpus: Corpus, theme: Theme, introduced: bool = True) -> list[Figure]:
    """From the one-hot to what the step changed. If `introduced`, the text and the network come first."""
    view = StepView(step, theme, has_dropped_words=corpus.dropped_words > 0)
    figures = []
    if introduced:
        figures += [introduction.windows_figure(view, corpus), introduction.network_figure(view, corpus)]
    figures.append(forward.one_hot_figure(view, corpus))
    if step.variant.model == "cbow":
        figures.append(forward.mean_figure(view))
    return figures + [draw(view) for draw in (forward.hidden_figure, *_HEADS[step.variant.objective], *_LEARNING)]


def find_figure(figures: list[Figure], name: str) -> Figure:
    """By its own name, or by that of any stage whose working it shows."""
    for figure in figures:
        if name in figure.stages:
            return figure
    raise InputError(f"there is no figure {name!r}; choose from {', '.join(figure.name for figure in figures)}")
