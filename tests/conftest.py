import pytest
from hypothesis import HealthCheck, Phase, settings
from support import SENTENCE, LibreOffice

import sheetw2v
from sheetw2v.__main__ import run as main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],  # shrinking an example that writes workbooks takes many minutes
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def office(tmp_path_factory):
    return LibreOffice(tmp_path_factory.mktemp("profile"))


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text(SENTENCE)
    return tmp_path / "corpus.txt"


@pytest.fixture
def book(tmp_path):
    """Our workbook of the original's sentence."""
    sheetw2v.train(SENTENCE).to_excel(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


@pytest.fixture
def command(capsys):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr().out

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must exit with 2, and gives its one line."""

    def run(*arguments):
        assert main(list(map(str, arguments))) == 2
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run
