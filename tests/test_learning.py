"""With default settings, words that are used alike end up close."""

import numpy as np
import pandas as pd
import pytest
from support import ROOT, SENTENCE, STORY, VARIANTS, every_variant
from texts import HELD_OUT, TUNED, planted_text, share_by_own_kind, share_by_planted_class

from sheetw2v import InputError, train
from sheetw2v.engine.settings import Settings
from sheetw2v.training import prepare

CLUSTERS, ANALOGY = ((ROOT / "templates" / name).read_text() for name in ("clusters.txt", "analogy.txt"))
LONG = planted_text(2400, distinct=500)


@every_variant
def test_each_drink_ends_by_a_drink_and_each_food_by_a_food(variant):
    text, groups = TUNED["kitchen"]
    assert share_by_own_kind(train(text, **variant), groups) == 1


@pytest.mark.parametrize("name", HELD_OUT)
def test_a_held_out_texts_groups_can_be_told_from_its_windows(name):
    text, groups = HELD_OUT[name]
    windows = train(text, epochs=1).step(1)["windows"]
    pairs = windows.melt(id_vars=windows.columns[0]).dropna()
    counts = pd.crosstab(pairs.iloc[:, 0].to_numpy(), pairs["value"].to_numpy())
    directions = counts.div(np.linalg.norm(counts, axis=1), axis=0)
    for group in map(str.split, groups.split("|")):
        for word in group:
            nearness = (directions @ directions.loc[word]).drop(word)
            assert set(nearness.index[nearness > nearness.max() - 1e-9]) <= set(group)


def test_texts_that_the_defaults_were_not_chosen_on_are_learnt():
    """Each variant takes a text and a seed. benchmarks/learning.py takes every combination."""
    texts = list(HELD_OUT.values()) * 2
    shares = [
        share_by_own_kind(train(text, seed=seed, **variant), groups)
        for seed, (variant, (text, groups)) in enumerate(zip(VARIANTS, texts, strict=False))
    ]
    assert np.mean(shares) >= 0.75


@pytest.mark.parametrize("seed", range(3))
def test_the_templates_work(seed):
    assert share_by_own_kind(train(CLUSTERS, seed=seed), "cow goat sheep|crow hawk lark|tea milk juice") == 1
    run = train(ANALOGY, seed=seed)
    assert run.most_similar(positive=["king", "woman"], negative=["man"]).index[0] == "queen"
    assert run.most_similar(positive=["boy", "queen"], negative=["king"]).index[0] == "girl"


@pytest.mark.parametrize("model", ["skipgram", "cbow"])
def test_a_long_text_finds_its_planted_classes(model):
    run = train(planted_text(30_000, distinct=1000, seed=1), model=model, objective="negative", epochs=2)
    assert share_by_planted_class(run) >= 0.5  # chance is 4%


def test_a_short_text_keeps_the_rate_and_the_weights_of_format_1():
    run = prepare(STORY, Settings.given())
    assert (run.settings.learning_rate, run.settings.weight_range, run.settings.epochs) == (0.01, 1, 800)
    rng = np.random.default_rng(0)
    for matrix in run.starting_weights:
        assert (matrix == rng.uniform(-1, 1, matrix.shape).round(3)).all()
    assert train(SENTENCE).epochs == train(SENTENCE, seed=1, model="cbow").epochs == 50


def test_a_higher_rate_gets_fewer_epochs_and_so_no_longer_to_diverge():
    assert [prepare(STORY, Settings.given(learning_rate=rate)).epochs for rate in (0.001, 0.05)] == [800, 160]
    assert train(CLUSTERS, learning_rate=0.45).epochs == 50


def test_an_explicit_option_wins_even_where_it_is_the_usual_value():
    chosen = prepare(LONG, Settings.given()).settings
    assert (chosen.learning_rate, chosen.weight_range) == (0.02, 0.1)
    run = prepare(LONG, Settings.given(learning_rate=0.01, weight_range=1, epochs=50))
    assert (run.settings.learning_rate, run.epochs) == (0.01, 50) and run.starting_weights[0].max() > 0.9
    assert prepare(LONG, Settings.given(epochs=1)).settings.learning_rate == chosen.learning_rate


@every_variant
def test_the_chosen_rate_does_not_diverge_on_the_widest_window(variant):
    losses = train(LONG[:3500].replace("\n", " "), window=50, epochs=2, **variant).losses
    assert losses[2] < losses[1]


def test_the_range_and_the_decimals_of_the_starting_weights():
    def weights(text=STORY, **options):
        return np.concatenate([matrix.ravel() for matrix in prepare(text, Settings.given(**options)).starting_weights])

    assert 0.09 < np.abs(weights(weight_range=0.1)).max() <= 0.1
    assert set(weights(weight_range=0.27, decimals=1)) == {-0.2, -0.1, 0, 0.1, 0.2}
    assert len(set(weights(weight_range=0.001))) > 50
    assert weights(SENTENCE, decimals=1)[0] == 0.2 and np.abs(weights(SENTENCE, weight_range=0.5)).max() <= 0.5
    with pytest.raises(InputError, match=r"round every weight.*to zero"):
        weights(weight_range=0.01, decimals=1)


def test_a_word_too_rare_to_be_learnt_is_nobodys_neighbour():
    run = train(LONG, epochs=2)
    rare = set(run.vectors.index[run.corpus.counts < 5])
    assert len(rare) > 100 and not rare & set(run.learnt.neighbours()[0].to_numpy().ravel())
    assert set(run.most_similar(min(rare), 1000).index) == set(run.vectors.index) - rare


def test_sums_of_words_are_gensims():
    models = pytest.importorskip("gensim.models")
    run = train(CLUSTERS, epochs=20)
    theirs = models.KeyedVectors(10)
    theirs.add_vectors(list(run.vectors.index), run.vectors.to_numpy())
    for asked in ({"positive": ["cow", "tea"], "negative": ["crow"]}, {"negative": ["cow"]}, {"positive": "we"}):
        assert run.most_similar(**asked, topn=4).to_dict() == pytest.approx(
            dict(theirs.most_similar(**asked, topn=4)), abs=1e-6
        )


def test_a_word_is_looked_up_as_the_text_was_read():
    run = train("The King rules. Don’t let the U.S. café close.", epochs=1)
    for typed, kept in (("King", "king"), ("DON’T", "don't"), ("U.S.", "us"), ("Cafe\u0301", "café")):
        assert run.most_similar(typed, 1).name == run.predict(typed).name == kept
    with pytest.raises(InputError, match=r"'kng' is not in the vocabulary; did you mean 'king'\?"):
        run.predict("kng")
    with pytest.raises(InputError, match="did you mean 'Bank'"):
        train("Bank loan", tokens="whitespace", epochs=1).most_similar("bank")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("King-man+woman", "king man woman"),
        ("king + woman − man", "king man woman"),
        ("skip-gram-man+c++", "skip-gram man c++"),
        ("=1+1 - c++ + skip-gram", "=1+1 c++ skip-gram"),
    ],
)
def test_an_analogy_is_read_by_the_vocabulary(typed, words):
    text, tokens = "king man woman skip-gram c++ =1+1", "words" if "King" in typed else "whitespace"
    assert list(train(text, tokens=tokens, analogy=typed, epochs=1).analogy) == words.split()


def test_a_comma_in_a_chosen_word_and_an_analogy_with_two_readings():
    assert train("pay 1,000 now", words="Now, 1,000,pay", epochs=1).chosen_words == ["now", "1,000", "pay"]
    with pytest.raises(InputError, match="two ways; add spaces"):
        train("a b c a-b b-c", analogy="a-b-c+a")


@pytest.mark.parametrize("objective", ["softmax", "negative", "hierarchical"])
def test_predictions_approach_the_texts_own_frequencies(objective):
    run = train("a b\na b\na b\na c\nd e\nd e\nd c", objective=objective, epochs=400)
    table = run.learnt.predictions("a")
    assert table["times"].tolist() == [0, 3, 1, 0, 0] and table["observed"].tolist() == [0, 0.75, 0.25, 0, 0]
    assert run.predict("a").sum() == pytest.approx(1) and list(run.predict("a").index[:2]) == ["b", "c"]
    # A real word is never drawn against itself, which tilts the odds in so small a vocabulary.
    np.testing.assert_allclose(table["predicted"], table["observed"], atol=0.2 if objective == "negative" else 0.03)


@pytest.mark.parametrize("objective", ["softmax", "hierarchical"])
def test_predict_and_output_vectors_are_those_of_the_step_after_the_last(objective):
    run, step = train(STORY, objective=objective, epochs=2), train(STORY, objective=objective, epochs=3).step(35)
    assert run.output_vectors.equals(step["W2"])
    stage = step["y_pred"]["y_pred"] if objective == "softmax" else step["path"]["path"]
    np.testing.assert_allclose(run.predict("the")[stage.index], stage, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "model", "lowest"),
    [
        ("a b\na c", "skipgram", 2 * np.log(2)),  # a has two neighbours, and they have one each
        ("a b\na c", "cbow", 2 * np.log(2)),
        ("a b\nc d", "skipgram", 0),
        ("a x b\nb y a", "cbow", 2 * np.log(2)),  # the order of a context does not count
        ("a x a\na y", "cbow", 2 * np.log(2)),  # and its mean is the same for one a as for two
    ],
)
def test_training_comes_close_to_the_lowest_loss_and_stays_above_it(text, model, lowest):
    run = train(text, model=model, learning_rate=0.03, epochs=500)
    assert run.learnt.lowest_loss == pytest.approx(lowest)
    assert lowest < run.losses.min() < lowest + 0.2


def test_the_map_follows_training_on_fixed_axes():
    word_map = (run := train(CLUSTERS, words="cow,goat,tea", epochs=100)).learnt.map
    assert 30 < len(word_map.snapshots) <= 61 and word_map.snapshots[-1][:3] == (3300, 100, run.losses[100])
    # Three directions lie in a plane, so flattening keeps the distances between them.
    directions = run.vectors.loc[["cow", "goat", "tea"]].apply(lambda row: row / np.linalg.norm(row), axis=1)
    assert np.hypot(*word_map.after.diff().iloc[1]) == pytest.approx(np.linalg.norm(directions.diff().iloc[1]))

    flat = train(CLUSTERS, vector_size=2, epochs=100)
    snapshot = flat.learnt.map.snapshots[9]
    for points, vectors in (
        (flat.learnt.map.before, flat.step(1)["W1"]),
        (snapshot.points, flat.step(snapshot.step)["W1_new"]),
    ):
        assert (points.to_numpy() == vectors.to_numpy()).all()
