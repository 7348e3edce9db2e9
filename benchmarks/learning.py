"""How fast training runs, for run.py. Run alone, this prints how well the defaults learn."""

import sys
import tempfile
import time
from contextlib import chdir
from itertools import product
from pathlib import Path

import numpy as np
from baselines import dense_loop
from timing import SENTENCE, best, command, python, row, zipf_text

import sheetw2v

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from texts import HELD_OUT, TUNED, planted_text, share_by_own_kind, share_by_planted_class

VARIANTS = list(product(("skipgram", "cbow"), ("softmax", "negative", "hierarchical")))
SEEDS = range(3)


def seconds_a_step(text: str, **options) -> float:
    """Preparing the text is left out, by timing a second epoch."""
    once, twice = best(*(lambda n=n: sheetw2v.train(text, epochs=n, **options) for n in (1, 2)), rounds=5)
    return (twice - once) / len(text.split())


def steps() -> None:
    for text, size, epochs in ((SENTENCE, 10, 200), (zipf_text(3000, 2500), 50, 1)):
        options = {"vector_size": size, "epochs": epochs, "learning_rate": 0.01}
        run = sheetw2v.train(text, **options)
        windows = [run.corpus.target_and_context(number) for number in range(len(run.corpus.windows))] * epochs
        np.testing.assert_allclose(dense_loop(windows, *run.starting_weights), run.vectors, atol=1e-8)
        ours, theirs = best(
            lambda text=text, options=options: sheetw2v.train(text, **options),
            lambda windows=windows, run=run: dense_loop(windows, *run.starting_weights),
            rounds=7,
        )
        job = f"Softmax step, {len(run.vectors):,} words, size {size}"
        row(job, ours / len(windows), "dense numpy loop", theirs / len(windows))
    for objective in ("negative", "hierarchical"):
        few, many = (seconds_a_step(zipf_text(9000, n), objective=objective, vector_size=50) for n in (500, 5000))
        row(f"{objective.capitalize()} step, 5,000 words, size 50", many, "the same at 500 words", few)


def default_commands() -> None:
    Path("fifty.txt").write_text(zipf_text(50, 40))
    jobs = [command(f"fifty.txt --model {model} --objective {objective}") for model, objective in VARIANTS]
    floor, *times = best(python("-c", "import numpy, pandas, openpyxl"), *jobs)
    seconds, (model, objective) = max(zip(times, VARIANTS, strict=True))
    job = f"Command, 50 words, defaults, slowest variant ({model}, {objective})"
    row(job, seconds, "importing numpy, pandas, openpyxl", floor)


def late_steps() -> None:
    def timed(job):
        start = time.perf_counter()
        return job(), time.perf_counter() - start

    run, whole = timed(lambda: sheetw2v.train(zipf_text(30_000, 2500)))
    late = run.total_steps - 100
    for name, number in (("a late step", late), ("that step again", late), ("the step before", late - 1)):
        row(f"`run.step`, 30,000 words: {name}", timed(lambda number=number: run.step(number))[1], "`train`", whole)


def training() -> None:
    """The rows for benchmarks/run.py."""
    steps()
    default_commands()
    late_steps()


def learning() -> None:
    """The table of docs/learning.md."""
    print("| model | objective | short texts, tuned on | short texts, held out | 30,000 words |\n|---|---|---|---|---|")
    long_text = planted_text(30_000, seed=2)
    for model, objective in VARIANTS:
        variant = {"model": model, "objective": objective}
        shares = [
            np.mean(
                [
                    share_by_own_kind(sheetw2v.train(text, seed=seed, **variant), groups)
                    for text, groups in texts.values()
                    for seed in SEEDS
                ]
            )
            for texts in (TUNED, HELD_OUT)
        ]
        shares.append(share_by_planted_class(sheetw2v.train(long_text, **variant)))
        print(f"| {model} | {objective} | {' | '.join(f'{share:.0%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        learning()
