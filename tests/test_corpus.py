import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cells

from sheetw2v import train
from sheetw2v.engine.tokens import normal_word, split_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Don’t, DON'T skip-gram -- 'go'", ["don't don't skip-gram go"]),
        ('One two. "Three?" Four!\nfive… six; seven', ["one two", "three", "four", "five", "six seven"]),
        ("मुझे हिन्दी पसंद है। यह किताब", ["मुझे हिन्दी पसंद है", "यह किताब"]),
        ("See, e.g., the U.S.A. in İzmir", ["see eg the usa in izmir"]),
        ("コンピューター サイエンス 勉強", ["コンピューター サイエンス 勉強"]),
        ("pi is 3.14 and not 1,000.", ["pi is 3.14 and not 1,000"]),
        ("co\u00adoperate\u00a0now\u200bthen", ["cooperate now then"]),
        ("我 喜欢 学习。你 呢", ["我 喜欢 学习", "你 呢"]),
        ("new_york is _very_ big", ["new_york is very big"]),
        # Titles, initials and abbreviations
        ("Mr. Fox met Dr. Hen in St. Ives.", ["mr fox met dr hen in st ives"]),
        ("mr. fox met mrs. hen. it took 5 ms. Then it ran", ["mr fox met mrs hen", "it took 5 ms", "then it ran"]),
        ("J. R. R. Tolkien wrote it.", ["j r r tolkien wrote it"]),
        ("J.R.R. Tolkien met John F. Kennedy and J. Smith.", ["jrr tolkien met john f kennedy and j smith"]),
        ("Ask Prof. A. Lee. She knows.", ["ask prof a lee", "she knows"]),
        ("I like A. You like B.", ["i like a", "you like b"]),
        ("I like A. Bob likes B.", ["i like a", "bob likes b"]),
        ("So do I. Bob eats vitamin C. Oranges have it.", ["so do i", "bob eats vitamin c", "oranges have it"]),
        ("He lives in Baker St. We do not.", ["he lives in baker st", "we do not"]),
        ("He left the U.S. The U.S. Army stayed.", ["he left the us", "the us army stayed"]),
        ("Figs, etc. are in Fig. 2. I said no. Cats vs. Dogs", ["figs etc are in fig 2", "i said no", "cats vs dogs"]),
        # Lines
        ("The old dog\nsleeps here.", ["the old dog sleeps here"]),
        ("The old dog\r\n  sleeps\r\n  here. It snores,\r\nI hear.", ["the old dog sleeps here", "it snores i hear"]),
        ("We met Mr.\nFox and his\nwife.", ["we met mr fox and his wife"]),
        ("pour tea\npour milk", ["pour tea", "pour milk"]),
        ("pour tea\npour milk\nslice pie.", ["pour tea", "pour milk", "slice pie"]),
        ("Pour tea\npour milk\nThe end.", ["pour tea", "pour milk", "the end"]),
        ("Cats purr.\nDogs bark\nBirds sing.", ["cats purr", "dogs bark", "birds sing"]),
        ("Buy these\n- green tea\n- oat milk.", ["buy these", "green tea", "oat milk"]),
        ("The old dog\n\nsleeps here.", ["the old dog", "sleeps here"]),
        ("Negative sampling\nWe draw a few words at random.", ["negative sampling", "we draw a few words at random"]),
        ("An exam-\nple of skip-\ngram is an example.", ["an example of skip-gram is an example"]),
        # No spaces
        ("我喜欢吃苹果。他喜欢吃香蕉。", ["我 喜欢 吃 苹果", "他 喜欢 吃 香蕉"]),
        ("我喜欢skip-gram和 Python 语言", ["我 喜欢 skip-gram 和 python 语言"]),
        ("私は猫が好きです", ["私 は 猫 が 好き です"]),
        ("ฉันชอบเรียนภาษาไทย", ["ฉัน ชอบ เรียน ภาษา ไทย"]),
        ("自然语言 很 有趣", ["自然语言 很 有趣"]),
    ],
)
def test_words_and_sentences(text, sentences):
    assert [" ".join(sentence) for sentence in split_sentences(text, "words")] == sentences


def test_whitespace_tokens_stay_as_they_are():
    assert split_sentences("Apple apple. =1+1\n\n* b", "whitespace") == [["Apple", "apple.", "=1+1"], ["*", "b"]]


def test_windows_are_full_on_both_sides_and_stop_at_a_sentences_end():
    windows = train("a b c d e. alone. f g").step(1)["windows"]
    assert ["".join(row.dropna()) for _, row in windows.iterrows()] == [
        "abc",
        "bacd",
        "cabde",
        "dbce",
        "ecd",
        "fg",
        "gf",
    ]


def test_an_ordinary_file_gives_the_same_workbook_as_a_clean_one(command, tmp_path):
    messy = unicodedata.normalize("NFD", "\ufeff“CAFÉ\u00a0isn’t Open”\r\n\r\n  \rIt is LATE\r")
    (tmp_path / "clean.txt").write_text("café isn't open\nit is late\n", "utf-8")
    (tmp_path / "messy.txt").write_bytes(messy.encode())
    (tmp_path / "wide.txt").write_bytes(messy.encode("utf-16"))
    command("clean.txt")
    command("messy.txt")
    command("wide.txt", "--encoding", "utf-16")
    assert len({path.read_bytes() for path in (tmp_path / "outputs").iterdir()}) == 1


def test_trimming_keeps_the_order_of_first_appearance_and_says_what_went(command, tmp_path):
    text = "rare b a a b a c c"
    assert list(train(text, min_count=2).vectors.index) == ["b", "a", "c"]
    assert list(train(text, max_vocab=2).vectors.index) == ["b", "a"]
    (tmp_path / "text.txt").write_text(text)
    assert "Dropped: the least frequent 3 words (2 distinct)" in command("text.txt", "--max-vocab", 2)
    assert "after dropping 3 words (2 distinct)" in cells("outputs/text.xlsx")["Step 1", "F2"]


PAGE = [
    "It was late when Mrs. Hen and I came to the gates of Little Wold, and the rain had not let up since Tuesday.",
    "Nobody answered.",
    '"Is this the house that Dr. J. Fox spoke of?"',
    "I said that it was, though in truth I had never seen it, nor any part of England north of the Trent.",
    "We stood a long while under the well-worn arch, listening to the water run from the roof into a barrel.",
    "At last a lamp moved in an upper room, and Mrs. Hen took my arm.",
]


@pytest.mark.parametrize("width", range(44, 100, 3))
def test_a_wrapped_page_has_the_sentences_of_the_unwrapped_one(width):
    page = "Chapter One\n" + "\n\n".join(textwrap.fill(" ".join(part), width) for part in (PAGE[:4], PAGE[4:]))
    assert split_sentences(page, "words") == [["chapter", "one"], *(split_sentences(one, "words")[0] for one in PAGE)]


def test_wrapped_chinese_is_joined_before_it_is_split():
    text = "我们今天下午在学校的图书馆里一起学习自然语言处理，老师说这门课程非常有意思。" * 3
    assert split_sentences(textwrap.fill(text, 25), "words") == split_sentences(text, "words")


def test_a_list_of_long_sentences_stays_a_list():
    lines = [f"the {animal} walks slowly down to the river every morning" for animal in ("cow", "goat", "horse")]
    assert split_sentences("\n".join(lines), "words") == [line.split() for line in lines]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(["Mr.", "A.", "e.g.", "a", "The", "我", "-", ",", " ", "\n"])).map("".join))
def test_every_word_of_any_text_is_found_again_by_its_own_spelling(text):
    for sentence in split_sentences(text, "words"):
        assert [normal_word(word, "words") for word in sentence] == sentence
        assert all(word.split() == [word] for word in sentence)
