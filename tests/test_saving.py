"""No write loses somebody's work, or leaves half a result."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SENTENCE, edit

from sheetw2v import InputError, train
from sheetw2v.base.saving import Outputs, sealed
from sheetw2v.run import OUTPUT_SUFFIXES, Run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and links")


@pytest.mark.parametrize("existed", [True, False])
def test_a_save_during_the_run_is_kept(refusal, corpus, book, monkeypatch, existed):
    output, draw = book if existed else Path("new.xlsx"), Run.file_bytes

    def slow(*arguments):
        edit(book, output, {"A1": "my notes"})
        return draw(*arguments)

    monkeypatch.setattr(Run, "file_bytes", slow)
    assert "may hold your work" in refusal(corpus, "-o", output)
    assert not output.read_bytes().endswith(b"-->") and not list(Path().glob(".*"))


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_each_format_is_replaced_only_while_it_is_untouched(command, refusal, corpus, suffix):
    output = Path(f"out{suffix}")
    for seed in (1, 2):
        command(corpus, "-o", output, "--seed", seed)
    output.write_bytes(changed := b" " + output.read_bytes())
    assert "--force" in refusal(corpus, "-o", output) and output.read_bytes() == changed


def test_a_read_only_file_needs_force(command, refusal, corpus, book):
    old = book.read_bytes()
    book.chmod(0o444)
    assert "read-only" in refusal(corpus, "-o", book, "--seed", 1) and book.read_bytes() == old
    command(corpus, "-o", book, "--seed", 1, "--force")
    assert book.read_bytes() != old


@pytest.mark.parametrize("locked", ["a", "b", "c"])
def test_if_one_file_is_locked_none_is_replaced(monkeypatch, locked):
    def replace(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(13, "Permission denied")
        return os.replace(source, target)

    for name in "abc":
        Path(name).write_bytes(sealed(b"old"))
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(InputError, match=f"cannot write {locked}.*close it"):
        Outputs(force=True).save({Path(name): b"new" for name in ("new", *"abc")})
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == dict.fromkeys("abc", sealed(b"old"))


@posix_only
def test_being_terminated_during_a_write_leaves_no_draft(corpus):
    code = (
        "import os, pathlib, runpy, signal; write = pathlib.Path.write_bytes\n"
        "pathlib.Path.write_bytes = lambda *both: (write(*both), os.kill(os.getpid(), signal.SIGTERM))\n"
        "runpy.run_module('sheetw2v', run_name='__main__')"
    )
    command = [sys.executable, "-c", code, corpus, "-o", "a.xlsx"]
    result = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True)
    assert (result.returncode, result.stderr, os.listdir()) == (128 + signal.SIGTERM, b"", ["corpus.txt"])


@posix_only
@pytest.mark.parametrize("options", ["-o loop.xlsx", "-o loop.xlsx/a.xlsx", "-o a.xlsx --vectors loop.xlsx"])
def test_a_loop_of_links_gets_one_line(refusal, corpus, options):
    os.symlink("loop.xlsx", "loop.xlsx")
    assert "cannot write loop.xlsx" in refusal(corpus, *options.split())
    assert sorted(os.listdir()) == ["corpus.txt", "loop.xlsx"]


@pytest.mark.parametrize("name", ["v.txt", "v.txt.gz", "v.bz2", "v.xz"])
def test_vectors_are_plain_numbers_packed_as_named_and_kept_if_they_differ(command, refusal, corpus, name):
    models = pytest.importorskip("gensim.models")
    for _ in range(2):
        command(corpus, "--vectors", name)
    first, vectors = Path(name).read_bytes(), train(SENTENCE).vectors
    loaded = models.KeyedVectors.load_word2vec_format(name, datatype=np.float64)
    assert (loaded.vectors == vectors.to_numpy()).all()
    if name == "v.txt":
        assert first.endswith(f" {float(vectors.iloc[-1, -1])!r}\n".encode())
    assert "--force" in refusal(corpus, "--vectors", name, "--seed", 1) and Path(name).read_bytes() == first
    command(corpus, "--vectors", name, "--seed", 1, "--force")
    assert Path(name).read_bytes() != first
