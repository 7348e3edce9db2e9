"""What the Training and Embeddings sheets say."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.defaults import is_undertrained
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.narration.text import default_choices, rare_words

STORED = "These are stored results of the whole run: they do not follow edits to the step sheets."
ANALOGY = (
    "b is to a as c is to what? Pick three words from the drop-downs. Their trained vectors are scaled to length 1, "
    "and the answer is the other word nearest to a - b + c by cosine."
)
MAP_POINTS = (
    "Working for the map on sheet 'Embeddings'. Each word has a row for its dot, perhaps one for the end of a line, "
    "and one for where its name is written."
)


def how_trained(run: TrainingRun) -> str:
    weights = "given weights" if run.given_weights else f"starting weights from {run.weight_range}"
    begun = f", beginning at step {run.first_step:,}" if run.first_step > 1 else ""
    rate = run.settings.learning_rate
    said = f"Trained for {counted(run.epochs, 'epoch')} with learning rate {rate:g} and {weights}{begun}."
    choices = default_choices(run)
    return f"{said} The defaults chose {choices}." if choices else said


def epoch_loss(run: TrainingRun, listed: int) -> str:
    said = (
        f"An epoch is one pass over the {counted(len(run.corpus.windows), 'window')}. Its loss is the sum of theirs, "
        "each taken before that window's update."
    )
    if run.has_no_whole_epoch:
        return f"{said} This run has only the end of one."
    if (run.first_step - 1) % len(run.corpus.windows):
        said += " The part of an epoch that the run begins with is left out."
    total = len(run.learnt.history.losses)
    return f"{said} The table lists {listed} of the {total:,}." if listed < total else said


def lowest_loss(run: TrainingRun) -> str:
    lowest = run.learnt.lowest_loss
    if lowest is None:
        return "Each epoch draws new negatives, so the curve is uneven, and there is no lowest loss to compare it with."
    if run.settings.model == "skipgram":
        why, why_zero = "a word has different words beside it", "each word has only one word beside it"
    else:
        why, why_zero = "the same context stands around different words", "each context stands around only one word"
    if not lowest:
        return f"The lowest loss that this text allows is zero, since {why_zero}. Small vectors may not get there."
    return (
        f"The lowest loss that this text allows any fixed weights is {lowest:,.3f}. It is not zero because {why}, "
        "so the best prediction shares the probability among them, as often as each is there."
    )


def predictions(run: TrainingRun, word: str, shown: int) -> str:
    given = (
        f'beside "{word}"' if run.settings.model == "skipgram" else f'as the target when "{word}" is all the context'
    )
    said = (
        f"The trained model's probability of each word {given}, and how often that word stands within "
        f'{counted(run.settings.window, "word")} of "{word}" in the text.'
    )
    if run.settings.objective == "negative":
        said += " The model's odds of a real pair are weighted by each word's chance of being drawn, to add up to 1."
    if run.settings.model == "skipgram":
        said += " Training brings the two together."
    return f"{said} These are the {shown} likeliest words by either." if shown < len(run.corpus.words) else said


def word_map(run: TrainingRun) -> str:
    if not run.learnt.map.is_flattened:
        return f"The vectors of {_selection(run)} as they are, before and after training, on the same axes."
    return (
        f"The vectors of {_selection(run)}, scaled to length 1 and flattened to two dimensions. Both maps have the "
        "same axes: the first two principal components after training. Words that point the same way lie close."
    )


def warnings(run: TrainingRun) -> list[str]:
    """Where the map would pass the random start off as something learnt."""
    said = []
    if is_undertrained(run.settings):
        said.append(
            f"After only {counted(run.epochs, 'epoch')} at this learning rate, much of each vector is still its random "
            "start, and so are these neighbours. Raise --epochs to see more learnt."
        )
    if rare := rare_words(run):
        said.append(f"These occur too rarely to be learnt, so their vectors mean little: {', '.join(rare)}.")
    return said


def cosines(run: TrainingRun) -> str:
    return (
        f"cos(a, b) = np.dot(a, b) / (length of a x length of b), for {_selection(run)}.  1 is the same direction and "
        "-1 the opposite. These are live formulas on the trained vectors below."
    )


def neighbours(run: TrainingRun) -> str:
    said = f"Each word's nearest words by cosine, before training and after {counted(run.epochs, 'epoch')}."
    if left_out := len(run.corpus.words) - len(run.learnt.known):
        seen = f"seen fewer than {run.least_count} times" if run.least_count > 1 else "that the text lacks"
        said += f" Left out, as too rare to be learnt: {counted(left_out, 'word')} {seen}."
    return said


def vectors(run: TrainingRun) -> str:
    return (
        f"A word's embedding is its row of W1 after {counted(run.epochs, 'epoch')}. Type into it, and the analogy and "
        "the cosines follow. In the analogy's working, the highest score wins; a, b and c themselves get -2."
    )


def _selection(run: TrainingRun) -> str:
    count = len(run.chosen_words)
    if count == len(run.corpus.words):
        return "all words"
    if run.words_are_named:
        return f"the {count} chosen words"
    return f"{count} words: the analogy's and the most frequent" if run.analogy else f"the {count} most frequent words"
