"""What the benchmarks share: texts, timers and the rows of the table."""

import subprocess
import sys
import time

import numpy as np

SENTENCE = "natural language processing and machine learning is fun and exciting"
# A child's peak memory starts at its parent's, so a small process in between takes the measure.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def zipf_text(length: int, distinct: int) -> str:
    """Sentences of 15 words whose frequencies fall off as in real prose."""
    rng, mass = np.random.default_rng(0), 1 / np.arange(1, distinct + 1)
    ids = rng.permutation([*range(distinct), *rng.choice(distinct, length - distinct, p=mass / mass.sum())])
    return "\n".join(" ".join(f"w{word}" for word in ids[start : start + 15]) for start in range(0, length, 15))


def best(*jobs, rounds: int = 3) -> list[float]:
    """The best time of each job. They take turns, so that a busy moment hits all alike."""
    times = np.empty((rounds, len(jobs)))
    for turn, number in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[number]()
        times[turn, number] = time.perf_counter() - start
    return times.min(axis=0).tolist()


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def command(line: str):
    return python("-m", "sheetw2v", *line.split())


def spelled(seconds: float) -> str:
    return next(
        f"{seconds / unit:.3g} {name}" for unit, name in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if seconds >= unit
    )


def row(job: str, ours: float, baseline: str = "", theirs: float = 0) -> None:
    compared = f"{baseline} | {spelled(theirs)} | {ours / theirs:.2f}" if baseline else " | | "
    print(f"| {job} | {spelled(ours)} | {compared} |", flush=True)
