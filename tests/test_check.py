"""`Step.check`, against an implementation that was written apart from the engine."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from learner import problem_of, take_step
from support import SENTENCE, VARIANTS, every_variant

from sheetw2v import InputError, train
from sheetw2v.compare.mistakes import diagnose
from sheetw2v.compare.recompute import Known

# The fault, where it can be planted, the stage where it first shows, and what the cause must say.
MISTAKES = [
    ("error sign", "", "EI", "a flipped sign"),
    ("update sign", "", "W1_new", "a flipped sign"),
    ("no C", "skipgram softmax", "EI", "a missing factor C"),
    ("updated W2", "", "EH", "the updated W2 used for W1's gradient"),
    ("no rate", "", "W1_new", "the learning rate left out"),
    ("context once", "skipgram softmax", "EI", "a repeated context word counted once"),
    ("context once", "skipgram negative", "u", "a repeated context word counted once"),
    ("context once", "cbow", "h", "a repeated context word counted once"),
    ("negative once", "skipgram negative", "EI", "a repeated negative counted once"),
    ("negative once", "skipgram hierarchical", "EI", "a repeated tree node counted once"),
    ("window", "skipgram softmax", "EI", "a window one short"),
    ("window", "skipgram negative", "u", "a window one short"),
    ("window", "skipgram hierarchical", "u", "a window one short"),
    ("window", "cbow", "h", "a window one short"),
    ("transposed", "", "u", "a square matrix transposed"),
    ("outer", "", "dW2", "a square matrix transposed"),
    ("axis", "softmax", "y_pred", "softmax over the wrong axis"),
    ("target", "skipgram", "h", "the wrong word as target"),
    ("target", "cbow softmax", "EI", "the wrong word as target"),
    ("target", "cbow negative", "u", "the wrong word as target"),
    ("target", "cbow hierarchical", "u", "the wrong word as target"),
]
CONVENTIONS = [
    ("mean", "skipgram", "EI", "a mean over the context"),
    ("each pair", "skipgram", "W1_new", "an update for each pair"),
    ("sum", "cbow", "h", "CBOW's sum"),
    ("whole EH", "cbow", "dW1", "CBOW's gradient without 1/C"),
    ("base 2", "", "loss", "a loss in base 2"),
    ("base 10", "", "loss", "a loss in base 10"),
    ("ascent", "", "EI", "made good by adding the update"),
]


@cache
def lesson(model, objective, seed=0, words=7, square=False):
    """A step whose window has a word twice, and the same step for the learner."""
    rng = np.random.default_rng(seed)
    ids = [*rng.permutation(words), *rng.permutation(words)[:6]]
    ids[words + 3] = ids[words + 1]
    text = " ".join(f"w{number}" for number in ids)
    size = words - (objective == "hierarchical") if square else int(rng.integers(3, 6))
    rate = [0.01, 0.1, 0.05][seed % 3]
    run = train(text, model=model, objective=objective, seed=seed, vector_size=size, learning_rate=rate, epochs=1)
    step = run.step(words + 3)
    return step, problem_of(step, text, 2, rate, model, objective)


def weights_of(stages):
    return {name: stages[name] for name in ("W1_new", "W2_new")}


def rounded(stages, decimals):
    return {name: np.round(value, decimals) for name, value in stages.items()}


@pytest.fixture(scope="module")
def step():
    return train(SENTENCE, epochs=1).step(1)


@pytest.mark.parametrize(("fault", "where", "stage", "cause"), MISTAKES + CONVENTIONS)
def test_a_planted_fault_is_found_at_its_stage_and_named_even_from_the_weights_alone(fault, where, stage, cause):
    variants = [variant for variant in VARIANTS if set(where.split()) <= set(variant.values())]
    for variant in variants:
        for seed, words, dtype in ((0, 7, np.float64), (1, 30, np.float32)):
            step, problem = lesson(**variant, seed=seed, words=words, square=fault in ("transposed", "outer"))
            with np.errstate(all="ignore"):
                stages = take_step(problem, fault, dtype)
            report = step.check(**(rounded(stages, 5) if seed else stages))
            assert report.first_difference["stage"] == stage and cause in report.cause, (variant, seed, report)
            assert not report.agree and list(report.stages.query("verdict == 'different'").index[:1]) == [stage]
            assert (
                report.is_convention == ("convention" in report.cause) == ((fault, where, stage, cause) in CONVENTIONS)
            )
            assert not any("of its own" in note for note in report.notes)

            report = step.check(**weights_of(stages))
            assert report.agree if fault in ("base 2", "base 10", "ascent") else cause in report.cause, (
                variant,
                report,
            )


@every_variant
@pytest.mark.parametrize("seed", range(4))
def test_a_right_implementation_draws_no_complaint(variant, seed):
    step, problem = lesson(**variant, seed=seed, words=(7, 30)[seed % 2], square=seed == 2)
    right, single = take_step(problem), take_step(problem, dtype=np.float32)
    forms = [
        right,
        single,
        {name: value.tolist() for name, value in single.items()},
        take_step(problem, keep=lambda value: np.round(value, 3)),
        *(rounded(right, decimals) for decimals in (2, 3, 8)),
        rounded(single, 6),
        {name: np.trunc(value * 1e4) / 1e4 for name, value in right.items()},
        {name: np.vectorize(lambda number: float(f"{number:.3e}"))(value) for name, value in right.items()},
        *({name: shape(value) for name, value in right.items()} for shape in (np.transpose, np.ravel, np.atleast_2d)),
        {name: np.expand_dims(value, -1) for name, value in right.items()},
    ]
    for number, stages in enumerate(forms):
        for report in (step.check(**stages), step.check(**weights_of(stages))):
            assert report.agree and report.first_difference is report.cause is None, (number, str(report))
    assert step.check(**step).agree


@every_variant
def test_one_wrong_number_is_found_in_any_stage_and_given_no_cause(variant):
    step, problem = lesson(**variant)
    rng = np.random.default_rng(0)
    for name, value in take_step(problem).items():
        wrong = np.array(value)
        cell = tuple(rng.integers(wrong.shape).tolist()) if wrong.ndim else ()
        wrong[cell] += 1e-4
        report = step.check(**take_step(problem) | {name: wrong})
        place = f"{name}[{', '.join(map(str, cell))}]" if cell else name
        assert report.first_difference["cell"] == place and report.cause is None
        assert "No known cause" in str(report) and report.stages["differing"].sum() == 1


def test_the_report_names_the_word_and_what_only_follows(step):
    problem = problem_of(step, SENTENCE, 2, 0.01, "skipgram", "softmax")
    u = step["u"].to_numpy() + 0.5 * (step["u"].index == "machine")[:, None]
    report = step.check(h=step["h"], u=u, y_pred=np.exp(u) / np.exp(u).sum())
    assert report.first_difference["word"] == "machine" and "u for 'machine'" in str(report)
    assert report.stages["verdict"].tolist() == ["equal", "different", "follows"]

    report = step.check(**take_step(problem, "no C"))
    with pytest.raises(AssertionError, match=r"(?s)EI for 'natural'.*a missing factor C: y_pred counts once for each"):
        assert report.agree, report
    assert not report and len(repr(report)) < 240


def test_a_word_stays_text_in_a_notebook():
    step = train("<b>$x$ b c", tokens="whitespace", epochs=1).step(1)
    page = step.check(u=step["u"] + 1)._repr_html_()
    assert "&lt;b&gt;$x$" in page and "<b>$" not in page and "mathjax_ignore" in page


def test_two_faults_are_both_named(step):
    problem = problem_of(step, SENTENCE, 2, 0.01, "skipgram", "softmax")
    stages = take_step(problem, "base 2") | weights_of(take_step(problem, "no rate"))
    report = step.check(**stages)
    assert "base 2" in report.cause and "the learning rate left out" in report.notes[0] and not report.is_convention

    mean = take_step(problem, "mean")
    report = step.check(W1_new=problem.W1 + 0.01 * mean["dW1"], W2_new=problem.W2 + 0.01 * mean["dW2"])
    assert report.cause.startswith("a flipped sign") and "a mean over the context" in report.cause


def test_a_cause_that_a_later_stage_belies_is_not_named(step):
    """The learning rate is too large in both matrices, but by different amounts."""
    report = step.check(W1_new=step["W1"] - 0.03 * step["dW1"], W2_new=step["W2"] - 0.07 * step["dW2"])
    assert report.cause is None and "learning rate of 0.03" in report.notes[0]
    hot = step["one_hot"][1].to_numpy()[:, 1:]
    no_C = step["y_pred"].to_numpy()[:, 0] - hot.sum(axis=1)
    assert step.check(EH=step["W2"].to_numpy() @ no_C).cause.startswith("a missing factor C")
    assert step.check(EH=step["W2"].to_numpy() @ no_C, dW2=step["dW2"]).cause is None


def test_rounding_excuses_no_zeros_and_no_missing_update():
    weights = np.random.default_rng(0).integers(-9, 10, (2, 9, 3)) / 10
    step = train(SENTENCE, vector_size=3, weights=(weights[0], weights[1].T), epochs=1).step(1)
    assert not step.check(h=step["h"], dW1=np.zeros((9, 3))).agree
    assert step.check(h=step["h"], W1_new=weights[0], W2_new=weights[1]).cause.startswith("no update")
    assert "rounded" in step.check(y_pred=step["y_pred"].round(2)).notes[0]


def test_rounding_over_many_words_hides_no_mistake():
    step, problem = lesson("skipgram", "softmax", words=1500)
    assert step.check(**rounded(take_step(problem), 4)).agree
    assert "the updated W2" in step.check(**rounded(take_step(problem, "updated W2"), 4)).cause
    assert step.check(y_pred=np.full(1500, 1 / 1500)).first_difference["stage"] == "y_pred"
    for name, value in take_step(problem, "target").items():
        if name in ("h", "u", "y_pred", "EI", "dW2", "dW1", "W1_new", "W2_new"):
            assert "the wrong word as target" in step.check(**{name: value}).cause, name


def test_mistakes_in_walking_the_text_are_named():
    text = "red fox sees\nold hen runs"
    run, joined = (
        train(text, epochs=1, vector_size=3, learning_rate=1e-12) for text in (text, text.replace("\n", " "))
    )
    assert "crosses a sentence's end" in run.step(3).check(EI=joined.step(3)["EI"]).cause
    assert "the next window, around 'fox'" in run.step(1).check(EI=run.step(2)["EI"]).cause


def test_word2vec_c_with_its_own_loop_is_a_convention():
    step, p = lesson("skipgram", "negative")
    W1, W2, target = p.W1.copy(), p.W2.T.copy(), p.sentence[p.position]
    context = p.sentence[p.position - 2 : p.position] + p.sentence[p.position + 1 : p.position + 3]
    for word, negatives in zip(context, p.negatives, strict=True):
        gathered = np.zeros(W1.shape[1])
        for place, output in enumerate([target, *negatives]):
            g = ((place == 0) - 1 / (1 + np.exp(-W1[word] @ W2[output]))) * p.rate
            gathered += g * W2[output]
            W2[output] += g * W1[word]
        W1[word] += gathered
    report = step.check(W1_new=W1, W2_new=W2)
    assert report.is_convention and "the context word as input" in report.cause


def test_hints_say_how_to_start_from_the_same_place(step):
    other = train(SENTENCE, seed=3, epochs=1).step(1)
    assert "other starting weights" in step.check(**weights_of(other)).notes[0]
    assert "NaN" in step.check(y_pred=np.full(9, np.nan)).notes[0]
    drawn, problem = lesson("cbow", "negative", words=30)
    elsewhere = take_step(type(problem)(**vars(problem) | {"negatives": [[1, 2, 3, 4, 5]]}))
    for stages in (elsewhere, weights_of(elsewhere)):
        assert "`negatives`" in drawn.check(**stages).notes[0]


def test_frames_are_taken_by_label(step):
    backwards = {name: step[name].iloc[::-1] for name in ("u", "W1_new")}
    assert step.check(**backwards, W2_new=step["W2_new"].T.sort_index(), EI=step["EI"]["EI"].sort_values()).agree
    assert not step.check(u=step["u"].set_axis(step["u"].index[::-1])).agree
    square = train(SENTENCE, vector_size=9, epochs=1).step(1)
    assert "transposed" in square.check(dW2=square["dW2"].to_numpy().T).notes[0]
    assert not square.check(dW2=pd.DataFrame(square["dW2"].to_numpy().T, columns=square["dW2"].columns)).agree


def test_the_texts_own_stages_are_compared(step):
    assert step.check(corpus=SENTENCE.split()).agree
    report = step.check(corpus=SENTENCE.replace("fun", "hard").split(), h=step["h"])
    assert (report.first_difference["stage"], report.first_difference["value"]) == ("corpus", "hard")


class Tensor:
    """Like PyTorch's, it gives no array while it tracks a gradient."""

    def __init__(self, values, tracks=True):
        self._values, self._tracks, self.dtype = np.float32(values), tracks, "torch.float32"

    def detach(self):
        return Tensor(self._values, tracks=False)

    def cpu(self):
        return self

    def numpy(self):
        if self._tracks:
            raise RuntimeError("call detach first")
        return self._values

    def __array__(self, dtype=None, copy=None):
        return self.numpy()


def test_tensors_are_read_without_pytorch(step):
    rows = [Tensor(row) for row in step["dW1"].to_numpy()]
    assert step.check(h=Tensor(step["h"].T), loss=Tensor(step["loss"].iloc[0, 0]), dW1=rows).agree


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({}, "at least one stage"),
        ({"w1_new": 1}, "do you mean W1_new?"),
        ({"h": [1, 2, 3]}, "h has shape (3,), and in this step it is 10 dimensions"),
        ({"dW1": np.zeros(10)}, "9 words by 10 dimensions"),
        ({"h": "fox"}, "must hold real numbers"),
        ({"h": None}, "must hold real numbers"),
        ({"W1": [[1, 2], [3]]}, "rows of one length"),
        ({"h": np.zeros(10, np.float16)}, "half precision"),
        ({"u": pd.Series(0.0, ["natural", "cat"])}, "no label 'language'"),
    ],
)
def test_bad_input_names_its_cause(step, stages, message):
    with pytest.raises(InputError, match=re.escape(message)):
        step.check(**stages)


def test_checking_changes_neither_side(step):
    mine, before = step["W1_new"].to_numpy() + 1, {name: step[name] for name in step}
    step.check(W1_new=mine, W2_new=step["W2"])
    assert (mine == before["W1_new"].to_numpy() + 1).all() and all(step[name].equals(before[name]) for name in step)


@pytest.mark.parametrize(
    ("model", "fault", "stage", "opening"),
    [
        ("skipgram", "no C", "EI", "a missing factor C"),
        ("skipgram", "window", "EI", "a window one short"),
        ("skipgram", "updated W2", "EH", "the updated W2"),
        ("skipgram", "no rate", "W2_new", "the learning rate left out"),
        ("cbow", "whole EH", "dW1", "a missing factor C"),
        ("cbow", "error sign", "EI", "a flipped sign"),
    ],
)
def test_marking_names_the_same_mistakes(model, fault, stage, opening):
    recorded = train(SENTENCE, model=model, learning_rate=0.1, epochs=1).record(1)
    step = train(SENTENCE, model=model, learning_rate=0.1, epochs=1).step(1)
    known = {name: Known.within(frame.to_numpy()) for name, frame in recorded.frames.items()}
    typed = take_step(problem_of(step, SENTENCE, 2, 0.1, model, "softmax"), fault)[stage]
    typed, cells = typed.reshape(known[stage].values.shape).round(3), np.ones(known[stage].values.shape, dtype=bool)
    assert str(diagnose(stage, known, recorded.axes, Known.within(typed, 5e-4), cells)).startswith(opening)
    assert diagnose(stage, known, recorded.axes, Known.within(typed + 0.01, 5e-4), cells) is None
