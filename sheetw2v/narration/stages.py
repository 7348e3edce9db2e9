"""The title, equation and sentence of each stage, for the sheet and for figures.

Each holds for any weights and any words, so it stays true when a number is typed over.
"""

import re
from functools import cache
from typing import NamedTuple

from sheetw2v.engine.model import Variant


class Narration(NamedTuple):
    title: str
    equation: str
    sentence: str  # a figure has room for the first sentence of this, and a speaker's notes get the rest

    @property
    def point(self) -> str:
        return self.sentence.removesuffix(self.elaboration).rstrip().replace(" - ", " − ")

    @property
    def elaboration(self) -> str:
        return self.sentence.partition(". ")[2]

    @property
    def symbols(self) -> str:
        """The equation as it is written on a board, where the sheet has numpy."""
        equation = re.sub(r"np\.dot\((\w+), (\w+)\)", r"\1 · \2", self.equation)
        equation = re.sub(r"np\.outer\((\w+), (\w+)\)", r"\1 ⊗ \2", equation)
        return equation.replace(" x ", " × ").replace("-", "−")


WHY_TWO_MATRICES = (
    "There are two matrices because a word has two jobs: its row of W1 stands for it when it goes in, "
    "and W2 scores what may come out."
)

_NETWORK = "The network is two tables of weights, and training changes them until its guesses fit the text."

_EVERY_VARIANT = {
    "windows": Narration(
        "A window slides over the text",
        "",
        "Each word in turn is the target X, and its neighbours are the context Y.",
    ),
    "one_hot": Narration(
        "A word becomes a column of zeros with a single 1",
        "one_hot[i] = 1 if word i is this word, else 0",
        "A network takes only numbers, and the place of the 1 says which word is meant.",
    ),
    "dW2": Narration(
        "The error says how W2 should change",
        "dW2 = np.outer(h, EI)",
        "Each cell says how fast the loss would rise if that weight of W2 grew.",
    ),
    "EH": Narration(
        "The error passes back to h",
        "EH = np.dot(W2, EI)",
        "EH says how the loss changes with h, and uses W2 as it was before the update.",
    ),
    "W1_new": Narration(
        "The gradient says how to update W1",
        "W1_new = W1 - learning_rate x dW1",
        "From each weight, subtract its gradient times the learning rate. The rows of W1 are the embeddings.",
    ),
    "W2_new": Narration(
        "The same rule holds for W2",
        "W2_new = W2 - learning_rate x dW2",
        "W2 learns by the same rule as W1, and the next step starts from both updated matrices.",
    ),
    "moved": Narration(
        "What went in, before and after the step",
        "moved = vectors_after - vectors",
        "A word's vector is its row of W1. Only the words that went in can move.",
    ),
    "loss_after": Narration(
        "The same window, tried again",
        "",
        "At a small enough learning rate the loss falls, though a single true word may lose to another.",
    ),
}
_BY_MODEL = {
    "skipgram": {
        "network": Narration("From one word, guess its neighbours", "", _NETWORK),
        "h": Narration(
            "The one-hot picks out a row of W1",
            "h = np.dot(w_t, W1)",
            "The one-hot picks out the target's row of W1, which is that word's embedding.",
        ),
        "dW1": Narration(
            "Only the target's row gets the error",
            "dW1 = np.outer(w_t, EH)",
            "Only the target's row made h, so only that row can be blamed for the error.",
        ),
    },
    "cbow": {
        "network": Narration("From its neighbours, guess a word", "", _NETWORK),
        "w_t": Narration(
            "The context goes in as one averaged vector",
            "w_t = mean of the context's one_hots",
            "The mean keeps which words are there and forgets their order, like a bag of words.",
        ),
        "h": Narration(
            "h is the mean of the context's rows of W1",
            "h = np.dot(w_t, W1)",
            "w_t is the mean of the C context one-hots, so h is the mean of their embeddings, the rows of W1.",
        ),
        "dW1": Narration(
            "The context words share the error",
            "dW1 = np.outer(w_t, EH)",
            "Each context word's row gets its share of the error: 1/C for each time that it is in the context.",
        ),
    },
}
_LOGISTIC = {
    "W2_picked": Narration(
        "Only a few columns of W2 take part",
        "W2_picked = W2[:, picks]",
        "Only the columns that are asked about take part in this step.",
    ),
    "u": Narration(
        "Each question gets a score", "u = np.dot(h, W2_picked)", "Each score says how well a column agrees with h."
    ),
    "diffs": Narration(
        "Each answer has its error",
        "diffs = y_pred - labels",
        "Each error says how far a probability is from the right answer, its label.",
    ),
    "EI": Narration(
        "The errors are gathered by column of W2",
        "EI = sum of the diffs of each column of W2",
        "A column that took no part has no error.",
    ),
    "loss": Narration(
        "The loss says how wrong the answers were",
        "loss = sum of -ln(p)",
        "p is y_pred for label 1, and 1 - y_pred for label 0. Training lowers the loss.",
    ),
}
_BY_OBJECTIVE = {
    "softmax": {
        "u": Narration(
            "Each word gets a score",
            "u = np.dot(h, W2)",
            "Each word has a column in W2, and its score u says how well that column agrees with h.",
        ),
        "y_pred": Narration(
            "Softmax turns the scores into probabilities",
            "y_pred = exp(u - max) / sum",
            "exp makes every score positive, and dividing by the sum makes them add up to 1. "
            "Taking off the largest score changes no result, and keeps exp from overflowing.",
        ),
        "diffs": Narration(
            "Each prediction has its error",
            "diffs = y_pred - one_hot",
            "Each cell says how far a probability is from what it should have been.",
        ),
        "EI": Narration(
            "Each word's errors are added up",
            "EI = sum of the diffs",
            "Each word ends up with one error for the whole window, so there is one update.",
        ),
        "loss": Narration(
            "The loss says how wrong the guess was",
            "loss = -sum of ln(y_pred) at the true words",
            "The less probability a true word got, the more it costs. Training lowers the loss.",
        ),
    },
    "negative": {
        **_LOGISTIC,
        "noise": Narration(
            "The noise is for drawing negatives by frequency",
            "noise = counts^0.75 / sum",
            "Where softmax scores every word, this scores only the true word and a few others, the negatives. "
            "The power gives rare words a better chance.",
        ),
        "picks": Narration(
            "Each true word is set against a few negatives",
            "",
            "Each positive (label 1) is followed by its negatives (label 0), which are either given or drawn from "
            "the noise. A draw is never its own positive, and one that comes up twice counts twice.",
        ),
        "y_pred": Narration(
            "The sigmoid turns a score into a probability",
            "y_pred = 1 / (1 + exp(-u))",
            "This is the model's probability that the word is really there, and is not a negative.",
        ),
    },
    "hierarchical": {
        **_LOGISTIC,
        "counts": Narration(
            "The words hang on a tree",
            "",
            "The two rarest entries join into a node until one is left, and the rarer is branch 0. A tie goes to the "
            "older entry: words in order, then nodes. Frequent words get short codes, and each node has a column "
            "in W2.",
        ),
        "picks": Narration(
            "A word is a path of decisions",
            "",
            "Each predicted word is one decision per inner node on its path. The label is the code's next bit.",
        ),
        "y_pred": Narration(
            "The sigmoid turns a score into a probability",
            "y_pred = 1 / (1 + exp(-u))",
            "This is the model's probability that the path takes branch 1 at that node.",
        ),
        "path": Narration(
            "A word's probability is the product along its path",
            "path = product of p along a word's path",
            "p is y_pred on branch 1, and 1 - y_pred on branch 0. Over the whole vocabulary the products add up to 1.",
        ),
    },
}

# What the whole run learnt
RESULTS = {
    "loss_curve": Narration(
        "The loss of each epoch",
        "loss of an epoch = sum of the losses of its steps",
        "An epoch is one pass over the text, with a step for every window.",
    ),
    "map": Narration(
        "Training moves the words",
        "a word's vector = its row of W1",
        "Words with similar neighbours are pushed in similar ways, so they tend to end up together.",
    ),
    "training": Narration(
        "The words move as training goes on",
        "a word's vector = its row of W1",
        "Each step nudges the words that went in, and the loss says how well the vectors fit the text.",
    ),
    "neighbours": Narration(
        "Each word now has its nearest words",
        "cosine(a, b) = np.dot(a, b) / (|a| x |b|)",
        "A cosine is 1 for vectors that point the same way, 0 at right angles and −1 for opposites.",
    ),
    "analogy": Narration(
        "An analogy is a sum of vectors",
        "a - b + c = ?",
        "The vectors are scaled to length 1, and pairs of words that differ alike have arrows that are about parallel.",
    ),
}


@cache
def narrations(variant: Variant) -> dict[str, Narration]:
    """By stage name."""
    return _EVERY_VARIANT | _BY_MODEL[variant.model] | _BY_OBJECTIVE[variant.objective]
