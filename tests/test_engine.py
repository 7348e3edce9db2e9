import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SENTENCE, STORY, corpora, every_variant

from sheetw2v import InputError, train
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.sampling import NegativeSampler
from sheetw2v.engine.training import Trainer
from sheetw2v.training import prepare


def test_a_step_maps_the_public_names_to_labelled_frames():
    step = train(SENTENCE).step(1)
    assert " ".join(step) == "corpus windows one_hot w_t W1 h W2 u y_pred diffs EI loss dW2 EH dW1 W1_new W2_new"
    words = list(dict.fromkeys(SENTENCE.split()))
    assert list(step["EI"].index) == list(step["W1"].index) == list(step["W2"].columns) == words
    assert list(step["diffs"].columns) == ["language", "processing"]
    assert [step[name].shape for name in ("h", "loss", "one_hot")] == [(10, 1), (1, 1), (9, 44)]
    with pytest.raises(TypeError):
        step["h"] = None
    frame = step["W1"]
    frame.iloc[0, 0] = 9
    assert step["W1"].iloc[0, 0] == 0.23583


def test_seeded_weights_are_what_a_reader_sees():
    first, again, other = (train(STORY, seed=seed, epochs=1).step(1)["W1"].to_numpy() for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    assert (first == first.round(3)).all() and 0.9 < np.abs(first).max() <= 1
    assert train(SENTENCE, seed=0).step(1)["W1"].iloc[0, 0] != 0.23583


def textbook_loss(step, variant, W1, W2):
    """Written apart from the engine, from the words of the window."""
    words = list(step["W1"].index)
    target, *context = (words.index(word) for word in step["windows"].loc[step.window].dropna())
    inputs, predicted = ([target], context) if variant["model"] == "skipgram" else (context, [target])
    scores = W1[inputs].mean(axis=0) @ W2
    if variant["objective"] == "softmax":
        return sum(-np.log(np.exp(scores[word]) / np.exp(scores).sum()) for word in predicted)
    picks, labels = step["picks"]["picks"].to_numpy(), step["labels"]["labels"].to_numpy()
    if variant["objective"] == "negative":
        assert picks[labels == 1].tolist() == predicted
    return np.log(1 + np.exp(np.where(labels, -1, 1) * scores[picks])).sum()


@every_variant
@settings(max_examples=10)
@given(text=corpora, number=st.integers(1, 6), window=st.integers(1, 3))
def test_gradients_match_finite_differences(variant, text, number, window):
    step = train(text, vector_size=2, window=window, epochs=2, **variant).step(number)
    weights = {name: step[name].to_numpy(copy=True) for name in ("W1", "W2")}
    assert step["loss"].iloc[0, 0] == pytest.approx(textbook_loss(step, variant, **weights), abs=1e-12)
    for name, matrix in weights.items():
        slopes = np.zeros_like(matrix)
        for cell in np.ndindex(matrix.shape):
            nudge = np.zeros_like(matrix)
            nudge[cell] = 1e-6
            up, down = (textbook_loss(step, variant, **weights | {name: matrix + way * nudge}) for way in (1, -1))
            slopes[cell] = (up - down) / 2e-6
        np.testing.assert_allclose(step[f"d{name}"], slopes, atol=1e-7)
        np.testing.assert_allclose(step[f"{name}_new"], matrix - 0.01 * slopes, atol=1e-9)


@every_variant
def test_steps_chain_in_any_order_and_end_in_the_trained_vectors(variant):
    run = train(STORY, epochs=3, **variant)
    steps = {number: run.step(number) for number in (20, 3, 19, 2, 21, run.total_steps)}
    for number in (2, 19, 20):
        assert steps[number]["W1_new"].equals(steps[number + 1]["W1"])
        assert steps[number]["W2_new"].equals(steps[number + 1]["W2"])
    assert steps[run.total_steps]["W1_new"].equals(run.vectors)
    assert (steps[20].epoch, steps[20].window) == (2, 3)
    assert run.losses[1] == pytest.approx(sum(run.step(number)["loss"].iloc[0, 0] for number in range(1, 18)))
    assert all(not frame.empty for frame in steps[2].values())


@pytest.mark.parametrize("objective", ["softmax", "negative", "hierarchical"])
@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_a_large_vocabulary_takes_the_steps_that_its_stages_say(model, objective):
    """Large matrices take other paths than small ones. Each step is worked again here with dense arrays."""
    text = " ".join(f"w{number % 450} w{number % 3}" for number in range(450))
    run = train(text, vector_size=20, epochs=1, weight_range=1, model=model, objective=objective)
    W1, W2 = (matrix.copy() for matrix in run.starting_weights)
    for step in map(run.step, range(1, 25)):
        assert step["loss"].iloc[0, 0] == pytest.approx(textbook_loss(step, run.settings.variant._asdict(), W1, W2))
        w_t, EI, rate = step["w_t"].to_numpy(), step["EI"].to_numpy(), run.settings.learning_rate
        W1, W2 = W1 - rate * w_t @ (W2 @ EI).T, W2 - rate * W1.T @ w_t @ EI.T
    np.testing.assert_allclose(step["W1_new"], W1, atol=1e-12)
    np.testing.assert_allclose(step["W2_new"], W2, atol=1e-12)
    assert run.step(run.total_steps)["W2_new"].equals(run.output_vectors)


def test_a_late_step_is_reached_from_a_checkpoint(monkeypatch):
    run, taken, advance = train(STORY, objective="negative"), [], Trainer.advance
    monkeypatch.setattr(Trainer, "advance", lambda trainer, steps: taken.append(steps) or advance(trainer, steps))
    late = run.step(13_000)
    assert sum(taken) <= 2_000
    taken.clear()
    again, before = run.step(13_000), run.step(12_999)
    assert sum(taken) < 20
    assert again["dW2"].equals(late["dW2"]) and before["W1_new"].equals(late["W1"])
    assert prepare(STORY, run.settings).step(13_000)["dW2"].equals(late["dW2"])


def test_a_callers_weights_are_neither_changed_nor_watched():
    W1, W2 = np.full((2, 1), 0.5), np.full((1, 2), 0.25)
    run = train("a b", vector_size=1, weights=(W1, W2))
    assert (W1 == 0.5).all() and (W2 == 0.25).all()
    W1[:] = 9
    assert run.step(1)["h"].iloc[0, 0] == 0.5


def test_a_repeated_context_word_counts_twice_and_the_error_has_its_factor_c():
    step = train("a b a c", window=1).step(2)
    np.testing.assert_allclose(step["EI"]["EI"], 2 * step["y_pred"]["y_pred"] - [2, 0, 0])


def test_the_gradient_of_w1_uses_w2_from_before_the_update():
    step = train(SENTENCE, learning_rate=0.5, epochs=1).step(1)
    np.testing.assert_allclose(step["EH"], step["W2"].to_numpy() @ step["EI"].to_numpy())
    assert not np.allclose(step["EH"], step["W2_new"].to_numpy() @ step["EI"].to_numpy())


def test_a_repeated_negative_counts_each_time():
    step = train("a b", objective="negative", negative=3).step(1)
    assert list(step["u"].index) == ["b", "a", "a", "a"]
    assert step["EI"].loc["a", "EI"] == pytest.approx(3 * step["y_pred"].iloc[1, 0])


@pytest.mark.parametrize("positive", range(4))
def test_negatives_follow_the_damped_counts_and_avoid_the_positive(positive):
    counts = np.array([81, 1, 16, 256])
    drawn = np.bincount(NegativeSampler(counts, 50, seed=0).picks(np.full(1000, positive))[:, 1:].ravel(), minlength=4)
    mass = np.array([27.0, 1, 8, 64])
    mass[positive] = 0
    assert drawn[positive] == 0
    np.testing.assert_allclose(drawn / drawn.sum(), mass / mass.sum(), atol=0.01)


def test_the_huffman_tree_is_optimal_and_breaks_ties_as_stated():
    # The counts of the example in Cormen et al., "Introduction to Algorithms", whose code takes 224 bits.
    counts = np.array([45, 13, 12, 16, 9, 5])
    assert sum(count * len(code) for count, code in zip(counts, HuffmanTree(counts).codes, strict=False)) == 224
    assert HuffmanTree(np.array([1, 1, 2])).codes[:3] == [[1, 0], [1, 1], [0]]


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
@given(text=corpora)
def test_hierarchical_probabilities_sum_to_one(model, text):
    step = train(text, model=model, objective="hierarchical", epochs=1).step(1)
    tree, words = HuffmanTree(step["counts"]["counts"].to_numpy()), list(step["W1"].index)
    ones = 1 / (1 + np.exp(-step["h"]["h"].to_numpy() @ step["W2"].to_numpy()))
    chances = {
        word: np.where(code, ones[path], 1 - ones[path]).prod()
        for word, code, path in zip(words, tree.codes, tree.paths, strict=False)
    }
    assert step["W2"].shape[1] == len(words) - 1
    assert sum(chances.values()) == pytest.approx(1)
    assert step["path"]["path"].tolist() == pytest.approx([chances[word] for word in step["path"].index])


@every_variant
def test_a_diverging_run_names_the_step_and_the_remedy(variant):
    with pytest.raises(InputError, match=r"diverged at step \d+.*--learning-rate"):
        train(SENTENCE, learning_rate=50, **variant)


def test_memory_does_not_grow_with_the_steps(monkeypatch):
    monkeypatch.setattr("sheetw2v.engine.history._STEPS_WORTH_A_CHECKPOINT", 10)  # so that both runs keep all they may

    def peak(epochs):
        tracemalloc.start()
        run = train(SENTENCE, vector_size=200, epochs=epochs)
        run.step(run.total_steps)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(500) < 1.2 * peak(100)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train(SENTENCE).step(0), "from 1"),
        (lambda: train(SENTENCE).step(501), "no step 501.*--epochs"),
        (lambda: train(SENTENCE).most_similar("cat"), "not in the vocabulary"),
        (lambda: train(SENTENCE, window=1.5), "--window must be a whole number"),
        (lambda: train("a b\udce9"), "right encoding"),
        (lambda: train("a b", negative=3), "add --objective negative"),
        (lambda: train("The cat sat on the mat. The dog sat.", learning_rate=0.7, epochs=5), "loss had grown"),
        (lambda: train("a b").to_excel("a.csv"), "ends in .xlsx"),
        (lambda: train(b"a b"), "must be a string"),
        (
            lambda: train("a b", vector_size=10, weights=(np.ones((2, 3)), np.ones((3, 2)))),
            "W1 has shape 2 x 3.*2 x 10",
        ),
        (lambda: train("a b", vector_size=1, weights=([[1], [np.nan]], [[1, 1]])), "only numbers"),
    ],
)
def test_bad_calls_name_their_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
