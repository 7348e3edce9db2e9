"""Setting up somebody else's example, and continuing a sheet."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, SENTENCE, STORY, cells, edit, every_variant, under

from sheetw2v import InputError, diff, exercise, train
from sheetw2v.reading.sheets import read_sheets

WORDS = ["ant", "bee", "cow"]
W1 = pd.DataFrame([[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]], WORDS, ["x", "y"])
W2 = pd.DataFrame([[0.7, 0.8, 0.9], [-0.1, -0.2, -0.3]], ["x", "y"], WORDS)


def first_step(text, **options):
    run = train(text, **{"epochs": 1} | options)
    return run.step(run.first_step)


@every_variant
def test_a_vocabulary_gives_the_order_and_may_have_more_words(variant):
    run = train("Cow bee cow", vocabulary=["Ant", "bee", "cow", "doe"], epochs=30, **variant)
    assert list(run.vectors.index) == ["ant", "bee", "cow", "doe"]
    assert (run.vectors.loc["ant"] == run.step(1)["W1"].loc["ant"]).all()
    assert list(run.most_similar("cow").index) == ["bee"] and run.predict("cow").sum() == pytest.approx(1)
    if variant["objective"] == "negative":
        assert {word for number in range(1, 20) for word in run.step(number)["u"].index} == {"bee", "cow"}
    run.to_excel("book.xlsx")
    assert diff("book.xlsx", "book.xlsx").agree


@pytest.mark.parametrize(
    "vocabulary",
    ["ant, bee,cow", "\ufeffant\r\nBee,\r\n\r\ncow\r\n", {"cow": 2, "ant": 0, "bee": 1}, W1.index, iter(WORDS)],
)
def test_a_vocabulary_as_people_have_it(vocabulary):
    assert list(first_step("cow bee", vocabulary=vocabulary)["W1"].index) == WORDS


def test_rare_words_may_be_dropped_from_the_text_but_not_from_the_vocabulary():
    run = train("cow rare bee cow bee ant", vocabulary=WORDS, min_count=2, epochs=1)
    assert " ".join(run.step(1)["corpus"]["word"]) == "cow bee cow bee ant"


class Tensor:
    """As much of PyTorch's as matters: it gives its numbers only once detached."""

    def __init__(self, values):
        self.detach, self.cpu = lambda: self, lambda: values


@pytest.mark.parametrize(
    "weights",
    [
        (W1, W2),
        (W1.T, W2.T),
        (W1[::-1].rename(str.upper), W2[::-1]),
        (W1.to_numpy(), W2.to_numpy().T),
        {"W1": W1.to_numpy().tolist(), "W2": W2},
        (Tensor(W1.to_numpy()), Tensor(W2.to_numpy().T)),
        "saved.npz",
    ],
)
def test_weights_in_any_form_give_the_same_step(weights):
    np.savez("saved.npz", w1=W1, W2=W2.T, notes=np.array([{}]))
    step = first_step("cow bee ant", vocabulary=WORDS, weights=weights)
    assert step["u"]["u"].tolist() == pytest.approx([0.29, 0.28, 0.27])


def test_frames_are_taken_by_label_and_labels_settle_a_square_w2():
    assert first_step("cow bee ant", weights=(W1, W2))["h"]["h"].tolist() == [0.5, 0.6]
    square = pd.DataFrame([[1.0, 2], [3, 4]], ["a", "b"])
    assert first_step("a b", weights=(np.eye(2), square))["u"]["u"].tolist() == [1, 3]
    assert first_step("a b", weights=(np.eye(2), square.to_numpy()))["u"]["u"].tolist() == [1, 2]


class Pickled:
    def __reduce__(self):
        return Path("unpickled").touch, ()


def test_an_npz_is_never_unpickled():
    np.savez("saved.npz", W1=np.array([Pickled()]), W2=W2)
    with pytest.raises(InputError, match=r"W1 in saved\.npz is not an array of plain numbers"):
        train("ant bee cow", weights="saved.npz")
    assert not Path("unpickled").exists()


@every_variant
def test_a_run_from_step_k_goes_on_as_the_run_that_got_there(variant):
    whole = train(STORY, epochs=4, vector_size=3, **variant)
    step = whole.step(22)
    rest = train(STORY, epochs=4, start=22, weights=(step["W1"], step["W2"]), **variant)
    assert rest.vectors.equals(whole.vectors) and rest.step(40)["dW2"].equals(whole.step(40)["dW2"])
    assert rest.losses.to_dict() == pytest.approx(whole.losses[[3, 4]].to_dict())
    with pytest.raises(InputError, match="no step 21: the starting weights belong to step 22"):
        rest.step(21)


def test_a_start_in_the_last_epoch_or_past_the_usual_ones_is_written(command, corpus):
    assert "showing step 777 of 780" in command(corpus, "--start", 777)
    found = cells("outputs/corpus.xlsx")
    assert found["Step 777", "F60"] == 0.23583 and any("only the end of one" in str(text) for text in found.values())


def test_the_first_steps_draws_are_the_given_ones_and_the_next_are_drawn():
    run = train("a b c d", objective="negative", window=1, start=2, negatives="d,d,b,A", epochs=2)
    assert "".join(run.step(2)["u"].index) == "add" + "cba"
    drawn = train("a b c d", objective="negative", window=1, negative=2, epochs=2)
    assert all(run.step(number)["picks"].equals(drawn.step(number)["picks"]) for number in (3, 6))


@every_variant
def test_a_sheet_is_continued_with_its_step_rate_window_vocabulary_and_variant(variant):
    words = sorted([*train(STORY, epochs=1).vectors.index, "extra"])
    draws = {"negative": 2} if variant["objective"] == "negative" else {}
    whole = train(STORY, epochs=3, vector_size=3, learning_rate=0.07, window=3, vocabulary=words, **variant, **draws)
    whole.to_excel("book.xlsx", steps=[20, 21])
    rest = train(STORY, weights="book.xlsx", epochs=3)
    assert rest.first_step == 20 and rest.vectors.equals(whole.vectors)


def test_what_is_typed_into_a_sheet_holds_unless_an_option_says_otherwise(command, refusal, corpus):
    command(corpus, "--step", 2, "--vector-size", 2, "--objective", "negative", "--seed", 5, "-o", "book.xlsx")
    row = [under("book.xlsx", "Weight 1 - W1", right=right) for right in (0, 1)]
    edit("book.xlsx", "typed.xlsx", {row[0]: 1, row[1]: 0, under("book.xlsx", "Learning Rate"): 0.05})
    said = command(corpus, "--weights", "typed.xlsx", "--step", 2, "-o", "again.xlsx")
    assert "negative sampling (5), window 2, vector size 2, learning rate 0.05" in said
    assert [cells("again.xlsx")["Step 2", at] for at in row] == [1, 0]
    assert "showing step 2 of" in command(corpus, "--weights", "typed.xlsx", "-o", "again.xlsx")
    assert "add --start 1" in refusal(corpus, "--weights", "typed.xlsx", "--step", 1)

    drawn = train(SENTENCE, objective="negative", seed=5).step(2)["picks"]
    assert all(first_step(SENTENCE, weights=name)["picks"].equals(drawn) for name in ("book.xlsx", "typed.xlsx"))
    other = train(SENTENCE, weights="typed.xlsx", learning_rate=0.01, objective="softmax", start=1).settings
    assert (other.learning_rate, other.objective, other.start, other.negatives) == (0.01, "softmax", 1, None)


def test_two_learning_rates_on_a_sheet_are_refused(book):
    first = under(book, "Learning Rate")
    second = next(at for (_, at), formula in cells(book, formulas=True).items() if formula == f"={first}")
    with pytest.raises(InputError, match=f"{first} is not the one in {second}"):
        train(SENTENCE, weights=edit(book, "typed.xlsx", {second: 0.5}))
    assert train(SENTENCE, weights="typed.xlsx", learning_rate=0.02).settings.learning_rate == 0.02


@every_variant
def test_a_sheet_of_format_1_is_continued(variant):
    old = ROOT / "tests" / "stored" / "1" / "{model}-{objective}.xlsx".format(**variant)
    train("b a c a", weights=old, epochs=1).to_excel("new.xlsx", steps=[1, 2])
    assert diff(old, "new.xlsx").agree


def test_a_hand_out_gives_its_step_and_the_numbers_of_its_key():
    (handout,) = exercise(STORY, "week", step=3, learning_rate=0.1, objective="negative", negative=2)
    key = read_sheets(next(Path("week/keys").glob("*.xlsx")))[3]
    np.testing.assert_allclose(first_step(STORY, weights=handout)["W2_new"], key.frames["W2_new"], atol=1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vocabulary": ["ant", "bee"]}, "lacks the text's 'cow'"),
        ({"vocabulary": [*WORDS, "Cow"]}, "'cow' twice.*--tokens whitespace"),
        ({"vocabulary": "ant 4\nbee 2\ncow 1"}, "'ant 4', which is not one word"),
        ({"vocabulary": set(WORDS)}, "in their order"),
        ({"start": 0}, "--start must be"),
        ({"start": 7, "epochs": 2}, "no step 7 to start from.*raise --epochs"),
        ({"start": 10**9}, "no step 1,000,000,000 to start from"),
        ({"negatives": ["ant"]}, "add --objective negative"),
        ({"negatives": WORDS, "objective": "negative"}, "3 words and step 1 predicts 2"),
        ({"negatives": [], "objective": "negative"}, "0 words"),
        ({"negatives": "ant,bee", "objective": "negative", "negative": 2}, "give 4, which is 2"),
        ({"negatives": "ant,bea", "objective": "negative"}, "--negatives: 'bea'.*did you mean 'bee'"),
        ({"weights": (W1[:2], W2)}, "no row labelled 'cow'"),
        ({"weights": (pd.concat([W1, W1[:1].rename({"ant": "doe"})]), W2)}, "'doe', which the text lacks"),
        ({"weights": (W1, W2), "objective": "hierarchical"}, "check --objective"),
        ({"weights": (W1.to_numpy().T, W2)}, "needs 3 rows.*transpose it"),
        ({"weights": (W1, np.ones((2, 4)))}, "W2 has shape 2 x 4 but this run needs 2 x 3"),
        ({"weights": (W1, [["a"]])}, "not a matrix of numbers"),
        ({"weights": (W1, W2), "weight_range": 1}, "leave one of the two out"),
        ({"weights": {"W1": W1}}, "must be a pair"),
        ({"weights": "one.npz"}, "has no array W2, only W1"),
        ({"weights": "text.npz"}, "not an .npz file"),
    ],
)
def test_a_wrong_set_up_names_its_cause(options, message):
    np.savez("one.npz", W1=W1)
    Path("text.npz").write_text("W1")
    with pytest.raises(InputError, match=message):
        train("ant bee cow", **options)
