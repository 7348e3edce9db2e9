"""What the whole run learnt. These numbers are constants: they come from the stored run, and follow no edit."""

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.base.wording import counted
from sheetw2v.engine.lookup import Analogy
from sheetw2v.engine.similarity import cosines, directions, flat_maps
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.figures import plots
from sheetw2v.figures.arrange import Arrangement, draw
from sheetw2v.figures.blocks import BLANK, Bars, Block, dots
from sheetw2v.figures.geometry import MUTED, Box, Dot, Figure, Lines, Text
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.phrases import Format, constant, decimals_to_show
from sheetw2v.figures.slide import ANSWER, BODY, FOCUS, Slide
from sheetw2v.figures.step_view import MOST_ROWS
from sheetw2v.grid.theme import Theme
from sheetw2v.narration.stages import RESULTS

_COSINE = Format(2)
_MOST_POINTS = 300  # of the loss curve
_ANSWERS = 5
_CAPTION_HEIGHT = 26


def result_figures(run: TrainingRun, theme: Theme) -> list[Figure]:
    """The loss curve, the map before and after, the neighbours, and the analogy if one was asked for."""
    results = _Results(run, theme)
    figures = [results.loss_curve(), results.maps(), results.neighbours()]
    return [*figures, results.analogy(run.analogy)] if run.analogy else figures


def training_figure(run: TrainingRun, theme: Theme) -> Figure:
    """The trained map beside the loss curve, for a page to run through. Its plots are named "map" and "loss"."""
    return _Results(run, theme).training()


class _Results:
    def __init__(self, run: TrainingRun, theme: Theme) -> None:
        self._run, self._learnt, self._ruler = run, run.learnt, Ruler(theme.style("").font)
        self._words = run.chosen_words
        self._ids = run.lookup.ids
        self._trained = run.learnt.history.weights[0]

    def _slide(self, name: str) -> Slide:
        footer = f"The whole run · steps {self._run.first_step:,} to {self._run.total_steps:,}"
        return Slide(name, RESULTS[name], self._ruler, None, [footer])

    def _name(self, word: str) -> str:
        return self._ruler.word(word)

    def _draw_loss(self, slide: Slide, box: Box) -> None:
        losses, lowest = self._run.losses, self._learnt.lowest_loss
        epochs, values = losses.index.to_numpy(), losses.to_numpy()
        x = ("epoch", float(epochs[0] - 1), float(epochs[-1] + (len(epochs) == 1)))
        y = ("loss of an epoch", 0.0, 1.08 * max(float(values.max()), lowest or 0, 0.01))
        plot, items = plots.axes("loss", box, self._ruler, x, y, whole_x=True)
        if lowest is not None:
            items.append(Lines(((plot.point(x[1], lowest), plot.point(x[2], lowest)),), plots.MARKED, 2, dotted=True))
        # Evenly spread, and the extremes too, which thinning out must not hide.
        evenly = np.linspace(0, len(values) - 1, _MOST_POINTS).round().astype(int)
        kept = np.unique([*evenly, values.argmin(), values.argmax()])
        points = tuple(map(plot.point, epochs[kept].tolist(), values[kept].tolist()))
        if len(points) > 1:
            items.append(Lines((points,), plots.CURVE, 2.4, name="loss"))
        slide.items += [*items, *(Dot(point, 4, plots.CURVE) for point in dict.fromkeys((points[0], points[-1])))]
        slide.plots.append(plot)

    def loss_curve(self) -> Figure:
        slide, losses, lowest = self._slide("loss_curve"), self._run.losses, self._learnt.lowest_loss
        self._draw_loss(slide, BODY._replace(x=BODY.x + 40, width=BODY.width - 80))
        first, last = losses.iloc[0], losses.iloc[-1]
        written = Format(decimals_to_show(first - last, 0 if last > 1000 else 2, 5))
        start = (f"epoch {losses.index[0]:,}: loss ", constant(first, written))
        if len(losses) == 1:
            slide.title(("One epoch gives one point of the loss curve",))
            slide.worked(start)
        else:
            has_fallen = last < first and written.show(last) != written.show(first)
            unfallen = "In this run the loss hardly fell" if last < first else "In this run the loss did not fall"
            slide.title(("The loss falls as training goes on" if has_fallen else unfallen,))
            slide.worked((*start, f" → epoch {losses.index[-1]:,}: loss ", constant(last, written)))
        if lowest is None:
            slide.finding(("Each epoch draws new negatives, so the curve need not be smooth.",), result=False)
        else:
            floor = ("No fixed weights can get below the dotted line at ", constant(lowest, written))
            why = ": an input has several right answers." if lowest > 1e-9 else "."
            slide.finding((*floor, why), (*floor, "."), result=False)
        return slide.finish()

    def _draw_map(self, slide: Slide, name: str, caption: str, box: Box, points: Array, marked: set[str]) -> int:
        """Returns how many names are left out."""
        slide.items.append(Text((caption,), box._replace(height=_CAPTION_HEIGHT), 17, bold=True, part="caption"))
        area = Box(box.x, box.y + _CAPTION_HEIGHT, box.width, box.height - _CAPTION_HEIGHT - 2)
        slide.plots.append(plots.map_plot(name, area, self._learnt.map.limits))
        items, unnamed = plots.word_map(slide.plots[-1], self._words, points, self._ruler, marked)
        slide.items += items
        if unnamed:
            slide.remarks.append(f"{caption}, there is no room for these names: {', '.join(map(self._name, unnamed))}.")
        return len(unnamed)

    def _explain_map(self, slide: Slide, unnamed: int) -> None:
        size = self._trained.shape[1]
        how = f"The map flattens {size:,} dimensions to two, so it distorts."
        if not self._learnt.map.is_flattened:
            how = "The points are the vectors themselves."
        slide.finding((f"{how} No room for {counted(unnamed, 'name')}." if unnamed else how,), result=False)

    def maps(self) -> Figure:
        slide, word_map = self._slide("map"), self._learnt.map
        ids = [self._ids[word] for word in self._words]
        old, new = (cosines(vectors[ids], vectors[ids]) for vectors in (self._learnt.starting_vectors, self._trained))
        # Of the words that are each other's nearest, the pair that gained most: two may start close by chance.
        nearest = np.where(np.eye(len(ids)), -np.inf, new).argmax(axis=1).tolist()
        one, other = max(enumerate(nearest), key=lambda pair: (nearest[pair[1]] == pair[0], new[pair] - old[pair]))
        pair = list(dict.fromkeys((self._words[one], self._words[other])))
        half = BODY._replace(width=BODY.width / 2 - 8)
        right = half._replace(x=BODY.right - half.width)
        unnamed = self._draw_map(slide, "before", "Before training", half, word_map.before.to_numpy(), set(pair))
        unnamed += self._draw_map(slide, "after", "After training", right, word_map.after.to_numpy(), set(pair))
        if len(pair) == 2:
            before, after = constant(old[one, other], _COSINE), constant(new[one, other], _COSINE)
            slide.worked((f"cosine({', '.join(map(self._name, pair))}) was ", before, " and is now ", after))
        self._explain_map(slide, unnamed)
        return slide.finish()

    def training(self) -> Figure:
        slide, left = self._slide("training"), BODY._replace(width=540)
        unnamed = self._draw_map(slide, "map", "The map", left, self._learnt.map.after.to_numpy(), set())
        self._draw_loss(slide, BODY._replace(x=left.right + 20, width=BODY.width - left.width - 20))
        self._explain_map(slide, unnamed)
        return slide.finish()

    def neighbours(self) -> Figure:
        slide, counts = self._slide("neighbours"), self._run.corpus.counts
        words = self._words if len(self._words) <= MOST_ROWS else self._words[: MOST_ROWS - 1]
        found = {word: self._learnt.similar([word], count=3) for word in words}
        found = {word: nearest for word, nearest in found.items() if len(nearest)}
        if not found:
            slide.finding(("No other word occurs often enough to be learnt.",), result=False)
            return slide.finish()
        word = max(found, key=lambda word: found[word].iloc[0])
        for ranks in (3, 2, 1):
            blocks = [self._rank(found, rank, word) for rank in range(min(ranks, max(map(len, found.values()))))]
            blocks[0].row_headings = [Text((self._name(word),), bold=True) for word in found]
            if len(words) < len(self._words):
                blocks[0].row_headings.append(Text((f"{len(self._words) - len(words)} more",), ink=MUTED))
                for block in blocks:
                    block.cells.append([dots(downwards=True)] * 2)
            if (arrangement := Arrangement(blocks, self._ruler)).fits():
                break
        draw(slide, arrangement)

        other = str(found[word].index[0])
        a, b = self._trained[self._ids[word]], self._trained[self._ids[other]]
        lengths = [float(np.linalg.norm(vector)) for vector in (a, b)]
        if all(lengths):
            dot, one, two = (constant(x, Format(decimals_to_show(x / 100, 3, 9))) for x in (float(a @ b), *lengths))
            start, cosine = (
                f"cosine({self._name(word)}, {self._name(other)}) = ",
                constant(found[word].iloc[0], _COSINE),
            )
            slide.worked((start, dot, " / (", one, " × ", two, ") = ", cosine))
        once = sum(counts[self._ids[word]] == 1 for word in found)
        if 2 * once > len(found):
            slide.finding(("Most of these words occur only once, so their neighbours say little about meaning.",))
        return slide.finish()

    def _rank(self, found: "dict[str, pd.Series[float]]", rank: int, focus: str) -> Block:
        cells = []
        for word, nearest in found.items():
            if rank >= len(nearest):
                cells.append([BLANK, BLANK])
                continue
            is_focus = word == focus and rank == 0
            name = Text((self._name(str(nearest.index[rank])),), align="left", fill=FOCUS if is_focus else "")
            cosine = Text((constant(nearest.iloc[rank], _COSINE),), align="right", fill=ANSWER if is_focus else "")
            cells.append([name._replace(result=True), cosine._replace(result=True)])
        return Block(("nearest", "second", "third")[rank], cells)

    def analogy(self, analogy: Analogy) -> Figure:
        slide, answers = self._slide("analogy"), self._learnt.answer(analogy, _ANSWERS)
        a, b, c = map(self._name, analogy)
        slide.equation((f"{a} − {b} + {c} = ?",))
        slide.title((f"“{b}” is to “{a}” as “{c}” is to what?",))
        if not len(answers):
            slide.finding(("The vocabulary has no other word to answer with.",), result=False)
            return slide.finish()
        best, nearness = str(answers.index[0]), [constant(cosine, _COSINE) for cosine in answers]
        cells = [[Text((cosine,), align="right", result=True)] for cosine in nearness]
        cells[0][0] = cells[0][0]._replace(fill=ANSWER)
        names = [Text((self._name(str(word)),), bold=word == best, result=True) for word in answers.index]
        fills = ["slide_target", *["slide_bar"] * (len(answers) - 1)]
        bars = Bars([*nearness], fills, constant(1, _COSINE), signed=bool(answers.min() < 0))
        half = BODY._replace(width=BODY.width / 2 - 8)
        table = Arrangement([Block("cosine", cells, names), bars], self._ruler)
        draw(slide, table, half._replace(x=BODY.right - half.width))
        self._draw_parallelogram(slide, half._replace(y=half.y + 6, height=half.height - 8), analogy, best)
        answer = (f"with each vector scaled to length 1, cosine({a} − {b} + {c}, {self._name(best)}) = ", nearness[0])
        slide.worked(answer, ("with each vector scaled to length 1, the best cosine is ", nearness[0]))
        found = f"Apart from the three words themselves, the nearest is “{self._name(best)}”."
        is_flattened = self._learnt.map.is_flattened
        how = "The map is flattened, so trust the cosines." if is_flattened else "The points are the scaled vectors."
        slide.finding((f"{how} {found}",), (found,))
        return slide.finish()

    def _draw_parallelogram(self, slide: Slide, box: Box, analogy: Analogy, answer: str) -> None:
        words = list(dict.fromkeys([*analogy, answer]))
        scaled = directions(self._trained[[self._ids[word] for word in words]])
        if self._learnt.map.is_flattened:
            points = flat_maps(scaled[None])[0]
        else:
            points = np.pad(scaled, ((0, 0), (0, 2 - scaled.shape[1])))
        (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        margin = 0.3 * max(right - left, top - bottom) or 1
        plot = plots.map_plot("analogy", box, (left - margin, right + margin, bottom - margin, top + margin))
        at = {word: plot.point(x, y) for word, (x, y) in zip(words, points.tolist(), strict=True)}
        arrows = [(at[analogy.b], at[analogy.a]), (at[analogy.c], at[answer])]
        along = [(x, y) for ends in arrows for x, y in np.linspace(*ends, 25).tolist()]
        items, _ = plots.word_map(plot, words, points, self._ruler, {answer}, avoid=along)
        slide.items += [plots.arrow(*ends) for ends in arrows]
        slide.items += [item._replace(result=item.word == answer) if isinstance(item, Text) else item for item in items]
        slide.plots.append(plot)
