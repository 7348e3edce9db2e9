"""The stored run, as places on the training figure."""

from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.figures.geometry import Dot, Figure, Point
from sheetw2v.figures.phrases import Format, decimals_to_show
from sheetw2v.writers.page.cells import Record


def playback_data(run: TrainingRun, figure: Figure) -> list[Record]:
    """For each snapshot: what to say of it, the centre of each word's dot, and the point on the loss curve."""
    plots = {plot.name: plot for plot in figure.plots}
    words = [item.word for item in figure.items if isinstance(item, Dot) and item.word]
    losses, windows = run.losses, len(run.corpus.windows)
    written = Format(decimals_to_show(losses.iloc[0] - losses.iloc[-1], 0 if losses.iloc[-1] > 1000 else 2, 5))
    moments = []
    for step, epoch, loss, points in run.learnt.map.snapshots:
        caption = f"After step {step:,}" if step else "Before training"
        on_curve = None
        if loss is not None:
            caption = f"Epoch {epoch:,} of {run.epochs:,}, step {step:,}"
            # An epoch has its loss only once it is over.
            if step % windows == 0:
                caption += f": loss {written.show(loss)}"
            finished = step // windows
            if finished in losses.index:
                on_curve = _short(plots["loss"].point(finished, float(losses[finished])))
        places = dict(zip(points.index, points.to_numpy().tolist(), strict=True))
        dots = [_short(plots["map"].point(*places[word])) for word in words]
        moments.append({"caption": caption, "dots": dots, "loss": on_curve})
    return moments


def _short(point: Point) -> Point:
    return round(point[0], 2), round(point[1], 2)
