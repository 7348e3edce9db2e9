"""The drop-downs: after a choice, a real engine must show what we would have written for those words."""

import re
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pytest
from support import AWKWARD, VARIANTS, cells, every_variant, recalculated, with_draws

from sheetw2v import train
from sheetw2v.reading.sheets import read_sheets

WORDS = ["bank", "to", "ab", "Bank", "a*", "=1+1", "007", "?", "TRUE", "~"]
TEXT = " ".join(WORDS)
OPTIONS = {"tokens": "whitespace", "vector_size": 2, "epochs": 1, "learning_rate": 0.1}
FILLS = {"ff9900": "target", "b6d7a8": "context", "f4cccc": "negative"}


def drop_downs(path):
    """Each one's choices by its address, in reading order."""
    sheet = openpyxl.load_workbook(path).worksheets[0]
    found = {}
    for rule in sheet.data_validations.dataValidation:
        is_list = rule.formula1.startswith('"')
        choices = rule.formula1.strip('"').split(",") if is_list else [c.value for (c,) in sheet[rule.formula1]]
        found |= {cell: choices for area in rule.sqref for cell in area.cells}
    return {sheet.cell(*cell).coordinate: found[cell] for cell in sorted(found)}


def choose(path, target, choices):
    book = openpyxl.load_workbook(path)
    for address, choice in choices.items():
        cell = book.worksheets[0][address]
        cell.value = choice
        if isinstance(choice, str):
            assert cell.number_format == "@"  # which is what keeps a picked 007 or =1+1 as text
            cell.data_type = "s"
    book.save(target)
    return target


def textbook_step(variant, W1, W2, target, context, picks, labels):
    inputs, predicted = ([target], context) if variant["model"] == "skipgram" else (context, [target])

    def forward(W1, W2):
        h = W1[inputs].mean(axis=0)
        if variant["objective"] == "softmax":
            y = np.exp(h @ W2) / np.exp(h @ W2).sum()
            return h, len(predicted) * y - np.bincount(predicted, minlength=len(y)), -np.log(y[predicted]).sum()
        y = 1 / (1 + np.exp(-h @ W2[:, picks]))
        return h, np.bincount(picks, y - labels, W2.shape[1]), -np.log(np.where(labels, y, 1 - y)).sum()

    h, error, loss = forward(W1, W2)
    W1_new, W2_new = W1.copy(), W2 - 0.1 * np.outer(h, error)
    np.subtract.at(W1_new, inputs, 0.1 * (W2 @ error) / len(inputs))
    return {
        "loss": loss,
        "W1_new": W1_new,
        "W2_new": W2_new,
        "moved": (W1_new - W1)[inputs],
        "loss_after": forward(W1_new, W2_new)[2],
    }


def scenario(folder, variant):
    """A workbook, the choices to make in it, and what must follow."""
    run = train(TEXT, **OPTIONS, **with_draws(variant, 2))
    run.to_excel(path := folder / f"{'-'.join(variant.values())}.xlsx", [1, 2])
    step, lists = run.step(1), drop_downs(path)
    word_cells = [address for address, choices in lists.items() if choices == WORDS]
    target, context, picks, labels = 3, [5, 4], None, None
    chosen = [target, *context]
    if variant["objective"] != "softmax":
        picks, labels = (step[name][name].to_numpy(copy=True) for name in ("picks", "labels"))
    if variant["objective"] == "hierarchical":
        target, context = (3, [1, 2]) if variant["model"] == "skipgram" else (0, context)
        chosen = [target] if variant["model"] == "skipgram" else context
    choices = {}
    if variant["objective"] == "negative":
        picks[labels == 1] = context if variant["model"] == "skipgram" else target
        picks[labels == 0] = draws = [6, 7, 9, 6][: (labels == 0).sum()]
        chosen += draws
        labels[2] = 1
        choices[[address for address, options in lists.items() if options == ["0", "1"]][2]] = 1
    choices |= dict(zip(word_cells, (WORDS[word] for word in chosen), strict=True))
    wanted = textbook_step(variant, step["W1"].to_numpy(), step["W2"].to_numpy(), target, context, picks, labels)
    return path, choices, wanted, [WORDS[word] for word in (target, *context)]


def assert_follows(path, wanted, window):
    first, second = read_sheets(path).values()
    for name, value in wanted.items():
        np.testing.assert_allclose(first.frames[name], value, atol=1e-9, err_msg=name)
    np.testing.assert_allclose(second.frames["W1"], wanted["W1_new"], atol=1e-9)
    assert [word.value for word in first.outline.windows[1]] == window
    assert [*first.frames["target"].idxmax(), *first.frames["context"].idxmax()] == window
    for name in ("vectors", "p_true"):
        beside = [
            first.table.text(first.homes[name].cell(row, 0)._replace(column=2))
            for row in range(len(first.frames[name]))
        ]
        assert beside == first.frames[name].index.tolist()
    if "picks" in first.homes:
        corner = first.homes["W2_picked"].cell(0, 0)
        beside = [first.table.text(corner._replace(column=2).down(row)) for row in range(len(first.frames["u"]))]
        assert beside == first.frames["u"].index.tolist()


@every_variant
def test_in_ironcalc_all_numbers_and_labels_follow(tmp_path, variant):
    path, choices, wanted, window = scenario(tmp_path, variant)
    typed = {address: f"'{choice}" if isinstance(choice, str) else choice for address, choice in choices.items()}
    assert_follows(recalculated(path, typed), wanted, window)


def test_in_libreoffice_all_numbers_and_labels_follow(office, tmp_path):
    scenarios = [scenario(tmp_path, variant) for variant in VARIANTS]
    chosen = [choose(path, path.with_stem(f"{path.stem}-chosen"), choices) for path, choices, _, _ in scenarios]
    for path, (_, _, wanted, window) in zip(office.convert(chosen), scenarios, strict=True):
        assert_follows(path, wanted, window)


class Painted(HTMLParser):
    """The text and the fill of each cell in LibreOffice's HTML export."""

    def __init__(self, path):
        super().__init__()
        self.cells = []
        self.feed(path.read_text("utf-8").partition("</table>")[0])

    def handle_starttag(self, tag, attributes):
        if tag == "td":
            self.cells.append(["", dict(attributes).get("bgcolor", "")[1:].lower()])

    def handle_data(self, text):
        if self.cells:
            self.cells[-1][0] += text.strip()


def test_the_colours_follow(office, tmp_path):
    path, choices, wanted, _ = scenario(tmp_path, {"model": "skipgram", "objective": "negative"})
    (page,) = office.convert([choose(path, tmp_path / "chosen.xlsx", choices)], "html")
    painted = Painted(page).cells
    below = painted[[text for text, _ in painted].index("Calculate Hidden Layer") :]
    colours = {word: {FILLS.get(fill) for text, fill in below if text == word} for word in WORDS}
    plain = {word: {None} for word in WORDS}
    chosen = {"Bank": {"target"}, "=1+1": {"context"}, "a*": {"context"}, "007": {"negative"}, "~": {"negative"}}
    assert colours == plain | chosen | {"?": {"context", None}}  # that draw's label was set to 1
    marked = [float(text) for text, fill in below if fill == "fff176"]
    changed = [*wanted["W1_new"][3], *wanted["W2_new"][:, [4, 5, 6, 7, 9]].ravel()]
    assert marked[: len(changed)] == pytest.approx(changed, abs=6e-6)


def test_only_the_first_sheet_has_choices_and_a_fixed_path_is_owned_up_to():
    train(TEXT, objective="hierarchical", **OPTIONS).to_excel("a.xlsx", [2, 3])
    assert len(drop_downs("a.xlsx")) == 1
    assert not openpyxl.load_workbook("a.xlsx")["Step 3"].data_validations.count
    assert any(re.search("stays fixed.*path through the tree", str(value)) for value in cells("a.xlsx").values())


def test_awkward_words_keep_their_spelling_where_a_formula_repeats_them(office, tmp_path):
    words = [*AWKWARD, "bell\x07"]
    train(" ".join(words), window=len(words), **OPTIONS).to_excel(path := tmp_path / "a.xlsx")
    for sheet in (read_sheets(path)[1], read_sheets(*office.convert([path]))[1]):
        assert [word.value for word in sheet.outline.windows[1]] == words
        assert (sheet.frames["context"].to_numpy() == np.eye(len(words))[:, 1:]).all()
