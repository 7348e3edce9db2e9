"""The main command, its files and its refusals."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import AWKWARD, ROOT, SENTENCE, edit

from sheetw2v import train
from sheetw2v.base import limits


def run_python(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run([sys.executable, *map(str, arguments)], env=environment, **{"capture_output": True} | options)


def distinct_words(count):
    return " ".join(f"w{number}" for number in range(count))


def test_it_says_what_it_did_and_gives_the_same_bytes_each_time(command, corpus):
    said = command(corpus)
    assert all(part in said for part in ("10 words (9 distinct)", "the original sheet's", "50 epochs", "corpus.xlsx"))
    assert run_python("-m", "sheetw2v", "-", input=SENTENCE.encode()).returncode == 0
    assert Path("outputs/stdin.xlsx").read_bytes() == Path("outputs/corpus.xlsx").read_bytes()


def test_it_prints_an_analogys_answer_and_what_the_defaults_chose(command):
    said = command(ROOT / "templates" / "analogy.txt", "--analogy", "King-man+woman", "--decimals", 1)
    assert "Analogy: king - man + woman is nearest, by cosine, to queen (0." in said
    assert "Defaults: 800 epochs (--epochs)" in said and "from -1 to 1 with seed 0, rounded to 1 decimal" in said


def test_it_warns_of_a_named_word_that_is_too_rare_to_be_learnt(command):
    Path("long.txt").write_text("a b c d e f g h i j\n" * 60 + "a zebra")
    assert "Too rare to be learnt: zebra\n" in command("long.txt", "--analogy", "zebra-a+b", "--epochs", 1)


def test_help_has_examples():
    assert b"examples:\n  sheetw2v corpus.txt" in run_python("-m", "sheetw2v", "--help").stdout.replace(b"\r", b"")


def test_it_replaces_its_own_output_but_keeps_a_changed_one(command, refusal, corpus, book):
    first = book.read_bytes()
    command(corpus, "-o", book, "--seed", 1)
    assert book.read_bytes() != first
    notes = edit(book, book, {"A1": "my notes"}).read_bytes()
    assert "--force" in refusal(corpus, "-o", book)
    assert book.read_bytes() == notes
    command(corpus, "-o", book, "--force")
    assert book.read_bytes() == first


def test_it_never_overwrites_an_input(refusal, corpus, book):
    assert "is an input" in refusal(corpus, "--weights", book, "-o", book, "--force")
    assert "is an input" in refusal(corpus, "--vectors", corpus, "--force")
    assert corpus.read_text() == SENTENCE


@pytest.mark.parametrize("lock", ["~$book.xlsx", ".~lock.book.xlsx#"])
def test_an_open_workbook_is_left_alone(refusal, corpus, book, lock):
    Path(lock).touch()
    assert "close it" in refusal(corpus, "-o", book)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no words"),
        (b"one.\ntwo.", "no window"),
        (b"la la la", "one distinct word"),
        ("café au lait".encode("cp1252"), "--encoding"),
        ("a b".encode("utf-16-le"), "--encoding"),
        (b"%PDF-1.7 a b", "PDF; save or copy its text"),
        (b"PK\x03\x04 a b", "Word"),
        pytest.param(b"a " + b"b" * (limits.WORD_LENGTH + 1), "limit is 200", id="long word"),
        pytest.param(b"a b\n" * (limits.TEXT_BYTES // 4 + 1), "limit of 20 MB", id="long text"),
        pytest.param(distinct_words(limits.VOCABULARY + 1).encode(), "--max-vocab", id="many words"),
    ],
)
def test_a_bad_text_gets_one_line(refusal, content, message):
    Path("bad.txt").write_bytes(content)
    assert message in refusal("bad.txt")
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--window 0", "--window must be"),
        ("--window 51", "from 1 to 50"),
        ("--vector-size ten", "--vector-size"),
        ("--learning-rate nan", "--learning-rate"),
        ("--learning-rate 99", "diverged at step"),
        ("--seed -1", "--seed"),
        ("--model glove", "--model"),
        ("--step 7-3", "rising range"),
        ("--step 501", "--epochs"),
        ("--step 1-999999999999", "limit of 200 steps"),
        ("--step 1-200 --vector-size 1000", "cells and the limit is"),
        ("--weight-range 0", "--weight-range must be"),
        ("--decimals 16", "from 0 to 15"),
        ("--words fun", "from 2 to 40"),
        ("--words fun,machin", "did you mean 'machine'?"),
        ("--analogy fun+and", "as in king-man+woman"),
        ("--analogy fun-and+machin", "did you mean 'machine'?"),
        ("--vocabulary absent.txt", "cannot read"),
        ("--negatives fun,fun", "add --objective negative"),
        ("--start 3 --step 2", "belong to step 3"),
        ("--min-count 3", "--min-count"),
        ("--encoding klingon", "--encoding"),
        ("--weights absent.xlsx", "cannot read"),
        ("-o book.csv", ".xlsx"),
        ("-o corpus.txt/book.xlsx", "cannot write"),
        ("-o a.xlsx --vectors a.xlsx", "its own file"),
    ],
)
def test_a_bad_option_gets_one_line(refusal, corpus, options, message):
    assert message in refusal(corpus, *options.split())
    assert os.listdir() == ["corpus.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="sets resource limits")
@pytest.mark.parametrize(
    ("limit", "options", "message"),
    [
        ("RLIMIT_AS, (1 << 31, 1 << 31)", "--vector-size 600 --epochs 100000", b"--max-vocab"),
        ("RLIMIT_FSIZE, (9999, 9999)", "--max-vocab 9", b"cannot write"),
    ],
)
def test_a_cap_on_memory_or_disk_leaves_one_line_and_no_file(limit, options, message):
    Path("text.txt").write_text(distinct_words(limits.VOCABULARY))
    code = f"import resource as r, runpy; r.setrlimit(r.{limit}); runpy.run_module('sheetw2v', run_name='__main__')"
    result = run_python("-B", "-c", code, "text.txt", "-o", "out.xlsx", *options.split(), timeout=120)
    assert (result.returncode, result.stderr.count(b"\n"), os.listdir()) == (2, 1, ["text.txt"])
    assert message in result.stderr


def test_ctrl_c_while_saving_keeps_the_old_file(command, corpus, book, monkeypatch):
    def interrupted(path, data):
        path.write_text("half")
        raise KeyboardInterrupt

    old = book.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", interrupted)
    command(corpus, "-o", book, "--seed", 1, status=130)
    assert book.read_bytes() == old and sorted(os.listdir()) == ["book.xlsx", "corpus.txt"]


def test_a_long_text_gets_fewer_epochs_and_a_bar_only_on_a_terminal(command, monkeypatch):
    Path("long.txt").write_text(f"{SENTENCE}\n" * 3000)
    assert "Defaults: 6 epochs (--epochs), learning rate 0.05 (--learning-rate)" in command(
        "long.txt", "-o", "page.html"
    )
    monkeypatch.setattr("sheetw2v.base.progress._QUIET_SECONDS", 0)
    for is_terminal in (True, False):
        monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
        screen.isatty = lambda answer=is_terminal: answer
        train(SENTENCE, epochs=500)
        assert ("Training" in screen.getvalue()) == is_terminal


def test_gensim_loads_the_vectors_and_finds_the_same_neighbours(command, refusal):
    models = pytest.importorskip("gensim.models")
    Path("text.txt").write_text(text := " ".join(AWKWARD), "utf-8")
    command("text.txt", "--tokens", "whitespace", "--vectors", "vectors.txt")
    loaded, run = models.KeyedVectors.load_word2vec_format("vectors.txt"), train(text, tokens="whitespace")
    assert loaded.index_to_key == AWKWARD
    for word in AWKWARD:
        assert dict(loaded.most_similar(word, topn=3)) == pytest.approx(run.most_similar(word, 3).to_dict(), abs=1e-6)
    run.save_vectors("from-python.txt")
    written = Path("vectors.txt").read_text("utf-8")
    assert written == Path("from-python.txt").read_text("utf-8")
    assert float(written.split()[-1]) == run.vectors.iloc[-1, -1]
    Path("vectors.txt").write_text(written.replace("0.", "1.", 1), "utf-8")
    assert "--force" in refusal("text.txt", "--vectors", "vectors.txt")
