"""`sheetw2v CORPUS`, the main command."""

import re
from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from sheetw2v.base.files import read_corpus
from sheetw2v.base.saving import Outputs, real_path
from sheetw2v.base.wording import counted
from sheetw2v.command.options import (
    SUCCESS,
    Parser,
    add_model_options,
    add_starting_options,
    corpus_name,
    given_settings,
    output_path,
)
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import starts_as_original
from sheetw2v.errors import InputError
from sheetw2v.narration.text import analogy_answer, default_choices, dropped_words, rare_words, text_size
from sheetw2v.run import OUTPUT_SUFFIXES, Run
from sheetw2v.training import prepare
from sheetw2v.writers.vectors import vectors_bytes

_EXAMPLES = """\
examples:
  sheetw2v corpus.txt                                   write outputs/corpus.xlsx
  sheetw2v corpus.txt --step 1-10 -o lecture.xlsx       ten steps, each feeding the next
  sheetw2v corpus.txt --model cbow --objective negative
  sheetw2v corpus.txt -o page.html                      one page for a browser
  sheetw2v corpus.txt -o lecture.pdf                    slides; or lecture.pptx, to edit them
  sheetw2v corpus.txt --analogy king-man+woman          print its answer, and show it live
  sheetw2v corpus.txt --weights edited.xlsx             go on from the numbers typed into a sheet

other commands, each with its own --help:
  sheetw2v diff SHEET [OTHER]                           name the first stage where two sheets part
  sheetw2v exercise CORPUS --roster FILE                a hand-out and a key for each student
  sheetw2v mark FILE_OR_DIR... --keys DIR               a gradebook and feedback

exit status: 0 success, 1 the sheets differ, 2 bad input"""


def parser() -> Parser:
    parser = Parser("", "Turn a text into a live spreadsheet that teaches word2vec.", _EXAMPLES)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help=f"{', '.join(OUTPUT_SUFFIXES)} (default outputs/NAME.xlsx)")
    add("--step", type=_step_range, metavar="K[-L]", help="step or steps to show (default the first)")
    add("--vectors", metavar="FILE", help="also write the embeddings in the word2vec text format")
    add("--words", metavar="A,B,C", help="the words on the map (default the most frequent)")
    add("--analogy", metavar="A-B+C", help="such as king-man+woman: show it, and print its answer")
    add_model_options(parser, Settings.vector_size)
    add_starting_options(parser)
    return parser


def _step_range(text: str) -> range:
    match = re.fullmatch(r"(\d{1,15})(?:\s*[-–]\s*(\d{1,15}))?", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise ArgumentTypeError(f"give a step from 1 up, such as 3, or a rising range such as 3-7, not {text!r}")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def run(options: Namespace) -> int:
    given = given_settings(options)
    if options.vocabulary:
        if options.vocabulary == options.corpus == "-":
            raise InputError("standard input can give the corpus or --vocabulary, not both; save one as a file")
        given["vocabulary"] = read_corpus(options.vocabulary, options.encoding)
    settings = Settings.given(**given)
    output = output_path(options.output, f"{corpus_name(options)}.xlsx")
    training = prepare(read_corpus(options.corpus, options.encoding), settings, options.weights)
    training.choose(options.words, options.analogy)
    outputs = Outputs(options.force, [options.corpus, options.weights, options.vocabulary, options.theme])
    outputs.reserve(output, OUTPUT_SUFFIXES)
    if options.vectors:
        if options.vectors == "-" or real_path(options.vectors) == real_path(output):
            raise InputError(f"--vectors cannot be {options.vectors}; give it its own file")
        outputs.reserve(options.vectors, sealed=False)

    files = {output: training.file_bytes(output, options.step, options.theme)}
    if options.vectors:
        files[Path(options.vectors)] = vectors_bytes(training.vectors, options.vectors)
    outputs.save(files)
    print(*_summary(training, options), *(f"Wrote {path}" for path in files), sep="\n")
    return SUCCESS


def _summary(run: Run, options: Namespace) -> list[str]:
    corpus, settings, steps = run.corpus, run.settings, run.step_numbers(options.step)
    lines = [f"Text: {text_size(corpus)}, {counted(len(corpus.windows), 'window')}"]
    if corpus.dropped_words:
        lines.append(f"Dropped: the least frequent {dropped_words(corpus)}")
    objective = {"negative": f"negative sampling ({settings.draws})", "hierarchical": "hierarchical softmax"}
    lines.append(
        f"Model: {settings.model} with {objective.get(settings.objective, 'softmax')}, window {settings.window}, "
        f"vector size {settings.vector_size}, learning rate {settings.learning_rate:g}"
    )
    lines.append(f"Weights: {_weights_source(run, options)}")
    shown = f"steps {steps[0]:,} to {steps[-1]:,}" if len(steps) > 1 else f"step {steps[0]:,}"
    begun = f" from step {run.first_step:,}" if run.first_step > 1 else ""
    lines.append(f"Run: {counted(run.epochs, 'epoch')}{begun}, showing {shown} of {run.total_steps:,}")
    if choices := default_choices(run):
        lines.append(f"Defaults: {choices}")
    if run.analogy:
        lines.append(f"Analogy: {analogy_answer(run.analogy, run.learnt.answer(run.analogy))}")
    if rare := rare_words(run):
        lines.append(f"Too rare to be learnt: {', '.join(rare)}")
    return lines


def _weights_source(run: Run, options: Namespace) -> str:
    if options.weights:
        source = f"from {options.weights}"
    elif starts_as_original(run.corpus, run.settings):
        source = "the original sheet's, since this is its sentence"
    else:
        source = f"drawn from {run.weight_range} with seed {run.settings.seed or 0}"
    return source if options.decimals is None else f"{source}, rounded to {counted(options.decimals, 'decimal')}"
