import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cells

from sheetw2v import InputError, train
from sheetw2v.engine.tokens import split_sentences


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


@pytest.mark.parametrize(
    "text",
    [
        "我喜欢学习自然语言处理，它很有趣。",
        "床前明月光 疑是地上霜",
        "我用Python和TensorFlow学习，非常有趣",
        "私は猫が好きです",
        "ฉันชอบเรียนภาษาไทย",
    ],
)
def test_text_without_spaces_is_refused_with_advice(text):
    with pytest.raises(InputError, match="segmenter"):
        train(text)


@settings(max_examples=300)
@given(st.text())
def test_tokenising_any_text_again_changes_nothing(text):
    text += " and some plain words" * len(text)  # keeps clear of the refusal of unspaced text
    sentences = split_sentences(text, "words")
    assert split_sentences("\n".join(map(" ".join, sentences)), "words") == sentences
