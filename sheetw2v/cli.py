"""Runs the commands and prints what they did."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from sheetw2v.arguments import parse
from sheetw2v.classroom.exercises import exercise
from sheetw2v.classroom.marking import Marking, feedback_folder
from sheetw2v.compare.diff import diff
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training import USUAL_EPOCHS
from sheetw2v.engine.weights import starts_as_original
from sheetw2v.errors import InputError
from sheetw2v.files import PAGE, WORKBOOK, check_output, read_corpus, save
from sheetw2v.layout.scene import counted, describe, dropped
from sheetw2v.run import Run
from sheetw2v.writers.vectors import is_untouched

SUCCESS, DIFFERENT, BAD_INPUT = 0, 1, 2
_OUTPUTS = Path("outputs")


def run_command(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not know a word's script
    try:
        options = parse(arguments)
        status = {"": _walkthrough, "diff": _diff, "exercise": _exercise, "mark": _mark}[options.command](options)
        sys.stdout.flush()
        return status
    except InputError as error:
        problem = " ".join(str(error).splitlines())
    except MemoryError:
        problem = "out of memory; use a lower --max-vocab, --vector-size or --step range, or smaller files"
    except OSError as error:
        # Python flushes once more on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BAD_INPUT
        problem = f"{error.filename or 'cannot print'}: {error.strerror}"
    print(f"sheetw2v: {problem}", file=sys.stderr)
    return BAD_INPUT


def _settings(options: Namespace) -> dict[str, Any]:
    return {field.name: value for field in fields(Settings) if (value := getattr(options, field.name)) is not None}


def _corpus_name(options: Namespace) -> str:
    return "stdin" if options.corpus == "-" else Path(options.corpus).stem


def _output(given: str | None, default: str) -> Path:
    return _OUTPUTS / default if given is None else Path(given)


def _walkthrough(options: Namespace) -> int:
    settings = Settings(**_settings(options))
    output = _output(options.output, f"{_corpus_name(options)}.xlsx")
    run = Run(read_corpus(options.corpus, options.encoding), settings, options.weights)
    inputs = [options.corpus, options.weights, options.theme]
    check_output(output, options.force, inputs, suffixes=(*WORKBOOK, *PAGE))
    if options.vectors:
        if options.vectors == "-" or Path(options.vectors).resolve() == output.resolve():
            raise InputError(f"--vectors cannot be {options.vectors}; give it its own file")
        check_output(options.vectors, options.force, inputs, suffixes=(), is_ours=is_untouched)

    draw = run.html_bytes if output.suffix.lower() in PAGE else run.excel_bytes
    files = {output: draw(options.step, options.theme)}
    if options.vectors:
        files[Path(options.vectors)] = run.vectors_bytes()
    save(files)
    print(*_summary(run, options), *(f"Wrote {path}" for path in files), sep="\n")
    return SUCCESS


def _summary(run: Run, options: Namespace) -> list[str]:
    corpus, settings, steps = run.corpus, run.settings, options.step
    lines = [f"Text: {describe(corpus)}, {counted(len(corpus.windows), 'window')}"]
    if corpus.dropped_words:
        lines.append(f"Dropped: the least frequent {dropped(corpus)}")
    objective = {"negative": f"negative sampling ({settings.negative})", "hierarchical": "hierarchical softmax"}
    lines.append(
        f"Model: {settings.model} with {objective.get(settings.objective, 'softmax')}, window {settings.window}, "
        f"vector size {settings.vector_size}, learning rate {settings.learning_rate:g}"
    )
    if options.weights:
        lines.append(f"Weights: from {options.weights}")
    elif starts_as_original(corpus, settings):
        lines.append("Weights: the original sheet's, since this is its sentence")
    else:
        lines.append(f"Weights: drawn with seed {settings.seed or 0}")
    fewer = " (fewer on a long text; --epochs sets it)" * (settings.epochs is None and run.epochs < USUAL_EPOCHS)
    shown = f"steps {steps[0]:,} to {steps[-1]:,}" if len(steps) > 1 else f"step {steps[0]:,}"
    return [*lines, f"Run: {counted(run.epochs, 'epoch')}{fewer}, showing {shown} of {run.total_steps:,}"]


def _diff(options: Namespace) -> int:
    output = options.output
    result = diff(options.sheet, options.other)
    if output:
        result.to_excel(output, force=options.force)
    print(json.dumps(result.to_dict()) if options.json else f"{result}" + f"\nWrote {output}" * bool(output))
    return SUCCESS if result.agree else DIFFERENT


def _exercise(options: Namespace) -> int:
    folder = Path(options.output or _OUTPUTS / f"{_corpus_name(options)}-exercise")
    passed_on = {
        name: getattr(options, name) for name in ("roster", "ask", "self_check", "step", "weights", "theme", "force")
    }
    text = read_corpus(options.corpus, options.encoding)
    paths = exercise(
        text, folder, name=_corpus_name(options), inputs=[options.corpus], **passed_on, **_settings(options)
    )
    print(f"Wrote {counted(len(paths), 'hand-out')} to {folder / 'handouts'}")
    print(f"Wrote {counted(len(paths), 'key')} to {folder / 'keys'}; keep that folder to yourself")
    if options.roster is None:
        print("To mark a whole class, add --roster: `mark` takes one file for each key")
    return SUCCESS


def _mark(options: Namespace) -> int:
    output = _output(options.output, "gradebook.xlsx")
    marking = Marking(options.files, options.keys, skip=[output, feedback_folder(output)])
    marking.to_excel(output, force=options.force)
    if options.json:
        print(json.dumps(marking.results))
        sys.stderr.writelines(f"{line}\n" for line in marking.left_out)
    else:
        print(f"{marking}\nWrote {output}" + f" and feedback in {feedback_folder(output)}" * bool(marking.results))
    return SUCCESS
