"""Figures from other people's work."""

from pathlib import Path

import numpy as np
import pytest
from support import ORIGINAL, SENTENCE

from sheetw2v import train
from sheetw2v.reading.sheets import read_sheets


def test_derek_chias_fifty_epochs():
    """From "An implementation guide to Word2Vec using NumPy and Google Sheets" and its script."""
    run = train(SENTENCE, weights=ORIGINAL, epochs=50)
    nearest = run.most_similar("machine", 2)
    assert nearest.to_dict() == pytest.approx({"fun": 0.6223490454018772, "and": 0.5190154215400249}, abs=1e-14)
    assert run.losses[[1, 50]].tolist() == pytest.approx([81.99625348926826, 56.94574199875216], abs=1e-12)


def test_krishans_forward_pass():
    """The figures are from "Words as Vectors". Only the target's row of W1 counts, and the words are placeholders."""
    vocabulary = ["ant", "bee", "cow", "doe", "eel", "fox", "gnu", "hen"]
    W1 = np.zeros((8, 3))
    W1[1] = [-0.490796, -0.229903, 0.065460]
    W2 = [
        [0.023074, 0.479901, 0.432148, 0.375480, -0.364732, -0.119840, 0.266070, -0.351000],
        [-0.368008, 0.424778, -0.257104, -0.148817, 0.033922, 0.353874, -0.144942, 0.130904],
        [0.422434, 0.364503, 0.467865, -0.020302, -0.423890, -0.438777, 0.268529, -0.446787],
    ]
    run = train("gnu bee doe", vocabulary=vocabulary, start=2, weights=(W1, W2))
    printed = [0.143073, 0.094925, 0.114441, 0.111166, 0.149289, 0.122874, 0.119431, 0.144800]
    # His inputs are rounded too, which puts the second figure at 0.094925504.
    assert run.step(2)["y_pred"]["y_pred"].tolist() == pytest.approx(printed, abs=5.1e-7)


# From Eric Kim's negative-sampling workbook: one pair and three negatives, with a row of W2 for each word.
KIM_WORDS = ["input", "positive", "first", "second", "third"]
KIM_W1 = [[-0.018, 0.404, -0.317], *[[0, 0, 0]] * 4]
KIM_W2 = [[0, 0, 0], [0.116, 0.723, -0.689], [-0.940, 0.601, 0.146], [-0.622, 0.811, 0.640], [-0.077, -0.375, -0.056]]


def check_kims_step(stages):
    assert stages["y_pred"]["y_pred"].round(5).tolist() == [0.62444, 0.55316, 0.53394, 0.46696]
    assert stages["EH"]["EH"].round(5).tolist() == [-0.93160, 0.31883, 0.65510]
    assert stages["W1_new"].loc["input"].round(5).tolist() == [0.02858, 0.38806, -0.34975]


def test_eric_kims_negative_sampling():
    run = train(
        "input positive",
        vocabulary=KIM_WORDS,
        weights=(KIM_W1, KIM_W2),
        objective="negative",
        negatives=KIM_WORDS[2:],
        learning_rate=0.05,
    )
    check_kims_step(run.step(1))


def test_eric_kims_negative_sampling_from_the_command_line(command):
    Path("text.txt").write_text("input positive")
    Path("words.txt").write_text("\n".join(KIM_WORDS))
    np.savez("kim.npz", W1=KIM_W1, W2=KIM_W2)
    options = "--vocabulary words.txt --weights kim.npz --objective negative --negatives first,second,third"
    command("text.txt", *options.split(), "--learning-rate", 0.05, "-o", "kim.xlsx")
    check_kims_step(read_sheets("kim.xlsx")[1].frames)
