"""The Training and Embeddings sheets, read back as a spreadsheet program would."""

from itertools import combinations
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from openpyxl.utils import range_to_tuple
from strict_package import check_package
from support import AWKWARD, ROOT, SENTENCE, STORY, cells, recalculated, under
from texts import planted_text

from sheetw2v import train
from sheetw2v.grid.scales import round_scale
from sheetw2v.layout.labels import name_sizes, place_names

CLUSTERS = (ROOT / "templates" / "clusters.txt").read_text()
EMBEDDINGS = 2  # its place among the sheets


def written(run):
    run.to_excel(path := Path("book.xlsx").absolute())
    return path, openpyxl.load_workbook(path, data_only=True)


def said(sheet):
    return " ".join(cell.value for cell in sheet._cells.values() if isinstance(cell.value, str))


def column(book, source):
    """The cells that a series refers to, once its cache is seen to hold the same."""
    reference = getattr(source, "numRef", None) or source.strRef
    name, (left, top, _, bottom) = range_to_tuple(reference.f)
    values = [book[name].cell(row, left).value for row in range(top, bottom + 1)]
    cache = getattr(reference, "numCache", None) or reference.strCache
    filled = {row: value for row, value in enumerate(values) if value is not None}
    assert {point.idx: type(filled[point.idx])(point.v) for point in cache.pt} == filled
    return values


def plotted(book, chart):
    """Each series' points by its name."""
    for axis, side in ((chart.x_axis, "b"), (chart.y_axis, "l")):
        assert axis.delete is False and axis.axPos == side and axis.title
    found = {}
    for series in chart.series:
        pairs = zip(column(book, series.xVal or series.cat), column(book, series.yVal or series.val), strict=True)
        found[column(book, series.tx)[0]] = [(x, y) for x, y in pairs if y is not None]
    return found


def test_the_loss_chart_has_epochs_across_and_the_loss_above_its_floor():
    _, book = written(run := train(SENTENCE))
    series = plotted(book, book["Training"]._charts[0])
    assert series["Loss"] == list(run.losses.items())
    assert series["Lowest possible"] == [(epoch, run.learnt.lowest_loss) for epoch in range(1, 51)]
    assert f"{run.learnt.lowest_loss:.3f}. It is not zero because" in said(book["Training"])
    assert "still its random start" in said(book["Embeddings"])


@pytest.mark.parametrize("epochs", [1, 51, 1000, 52_000])
def test_the_loss_table_takes_one_page(epochs):
    _, book = written(run := train("a b", vector_size=1, epochs=epochs, objective="negative", negative=1))
    ((name, points),) = plotted(book, book["Training"]._charts[0]).items()
    assert name == "Loss" and len(points) <= 50 and (points[0][0], points[-1][0]) == (1, epochs)
    assert all(loss == run.losses[epoch] for epoch, loss in points)
    assert len(book["Training"].row_breaks.brk) <= 1  # before the predictions


def test_predictions_stand_beside_the_texts_frequencies():
    _, book = written(run := train("a b\na b\na b\na c\nd e", words="a,d", epochs=50))
    series = plotted(book, book["Training"]._charts[1])
    assert dict(series["In the text"]) == {"a": 0, "b": 0.75, "c": 0.25, "d": 0, "e": 0}
    assert dict(series["Predicted"]) == run.predict("a").to_dict()


def test_at_size_two_the_maps_plot_the_chosen_vectors_on_the_same_axes():
    words = ["tea", "cow", "hawk", "goat"]
    _, book = written(run := train(CLUSTERS, vector_size=2, words=words, epochs=30))
    before, after = book["Embeddings"]._charts
    for chart, vectors in ((before, run.step(1)["W1"]), (after, run.vectors)):
        series = plotted(book, chart)
        assert series["y of dot"] == [tuple(vectors.loc[word]) for word in words] and list(series)[2:] == words
        for axis, same, values in zip(
            (chart.x_axis, chart.y_axis), (after.x_axis, after.y_axis), vectors.loc[words].T.to_numpy(), strict=True
        ):
            assert axis.scaling == same.scaling and axis.scaling.min < values.min() < values.max() < axis.scaling.max
        assert all(name.dLbls.showSerName for name in chart.series[2:])


def test_an_axis_has_round_ends_and_as_many_decimals_as_its_step():
    scale = round_scale(-0.53, 0.97)
    assert scale == (-0.6, 1, 0.2) and scale.number_format == "0.0"
    assert round_scale(0, 0) == (0, 1, 1) and round_scale(0, 52_000).number_format == "#,##0"


def test_words_that_coincide_get_names_apart_and_lines_to_them():
    words = [f"word{number}" for number in range(12)]
    _, book = written(train(" ".join(words), weights=(np.ones((12, 2)), np.zeros((2, 12))), epochs=1))
    series = plotted(book, book["Embeddings"]._charts[0])
    assert set(series["y of dot"]) == {(1, 1)} and len({series[word][0] for word in words}) == 12
    assert len(series["y of line"]) >= 16


@pytest.mark.parametrize("spread", [0, 5, 60])
@pytest.mark.parametrize("centre", [(200, 150), (3, 297)])
def test_no_name_covers_a_name_or_a_dot_or_leaves_the_plot(spread, centre):
    points = np.random.default_rng(0).normal(centre, spread, (20, 2)).clip(0, (400, 300))
    sizes = name_sizes([f"{'word'[: 1 + number % 4]}{number}" for number in range(20)], 12)
    centres = place_names(points, sizes, 400, 300).centres
    assert (centres - sizes / 2 > -1e-9).all() and (centres + sizes / 2 < (400.001, 300.001)).all()
    for one, other in combinations(range(20), 2):
        assert (np.abs(centres[one] - centres[other]) > (sizes[one] + sizes[other]) / 2 - 1e-9).any()
    assert (np.abs(centres[:, None] - points) > sizes[:, None] / 2).any(axis=2).all()


def answers(sheet):
    top = min(row for (row, _), cell in sheet._cells.items() if cell.value == "Nearest")
    return dict(sheet.iter_rows(top + 1, top + 3, 3, 4, values_only=True))


@pytest.mark.parametrize("picked", [("=1+1", "a*", "Bank"), ("bank", "007", "*"), ("TRUE", "TRUE", "#N/A")])
def test_the_analogy_follows_its_drop_downs(picked):
    run = train(" ".join([*AWKWARD, "a*", "ab", "Bank", "bank"]), tokens="whitespace", epochs=3, analogy="ab-EI+nan")
    path, book = written(run)
    assert answers(book["Embeddings"]) == pytest.approx(run.most_similar(["ab", "nan"], 3, negative="EI").to_dict())
    (drop_down,) = book["Embeddings"].data_validations.dataValidation
    assert {cell.value for (cell,) in book["Embeddings"][drop_down.formula1.replace("$", "")]} == set(run.corpus.words)
    places = [cell.coordinate for (cell,) in book["Embeddings"][str(drop_down.sqref)]]
    changed = recalculated(path, {at: f"'{word}" for at, word in zip(places, picked, strict=True)}, EMBEDDINGS)
    sheet = openpyxl.load_workbook(changed, data_only=True)["Embeddings"]
    assert answers(sheet) == pytest.approx(run.most_similar(picked[::2], 3, negative=picked[1]).to_dict())


def test_the_stored_values_are_what_libreoffice_works_out(office, tmp_path):
    runs = {
        "ties": train(STORY, vector_size=1, epochs=2),
        "no-answer": train("a b", epochs=2),
        "rare": train(planted_text(600, 100), epochs=1, max_vocab=60),
        "zeros": train("a b c d e", weights=(np.zeros((5, 2)), np.zeros((2, 5))), epochs=1),
    }
    paths = [tmp_path / f"{name}.xlsx" for name in runs]
    for path, run in zip(paths, runs.values(), strict=True):
        run.to_excel(path)
        check_package(path)
    for path, converted in zip(paths, office.convert(paths), strict=True):
        stored, worked = (
            {at: v for at, v in cells(one).items() if at[0] == "Embeddings" and v != ""} for one in (path, converted)
        )
        assert worked == pytest.approx(stored, abs=1e-9)
        assert sum("charts/chart" in name for name in ZipFile(converted).namelist()) == 4


def test_a_long_texts_sheets_say_what_was_chosen_and_leave_rare_words_out():
    run = train(planted_text(1200, 200), epochs=2)
    path, book = written(run)
    assert "The defaults chose learning rate 0.02 (--learning-rate), weights from -0.1 to 0.1" in said(book["Training"])
    rare = set(run.vectors.index[run.corpus.counts < 5])
    assert f"{len(rare)} words seen fewer than 5 times" in said(book["Embeddings"])
    sheet = book["Embeddings"]
    first = sheet[under(path, "After training", 2, sheet=EMBEDDINGS)]
    end = sheet[under(path, "Trained vectors", sheet=EMBEDDINGS)].row
    listed = {cell.value for (row, _), cell in sheet._cells.items() if row < end}
    assert not rare & listed and listed >= set(run.vectors.index) - rare
    nearest = run.most_similar(first.value, 1)
    assert [first.offset(0, 1).value, first.offset(0, 2).value] == [nearest.index[0], pytest.approx(nearest.iloc[0])]
