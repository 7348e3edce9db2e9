"""How an exam paper asks for each stage. No question says more than the stage's equation does."""

from sheetw2v.engine.model import Variant

_EVERY_VARIANT = {
    "h": "Work out the hidden layer h.",
    "loss": "Work out the loss of this step, with natural logarithms.",
    "dW2": "Work out dW2, the gradient of the loss for the weights of W2. The sign ⊗ is the outer product.",
    "EH": "Pass the error back to the hidden layer, through W2 as it is given.",
    "dW1": "Work out dW1, the gradient of the loss for the weights of W1. The sign ⊗ is the outer product.",
    "W1_new": "Update W1 by one step of gradient descent.",
    "W2_new": "Update W2 by one step of gradient descent.",
}
_BY_MODEL = {
    "skipgram": {"w_t": "Write down the input w_t, which is the target's one-hot."},
    "cbow": {"w_t": "Work out the input w_t from the context words."},
}
_LOGISTIC = {
    "W2_picked": "Copy out the column of W2 for each numbered pick.",
    "u": "Work out the score u of each numbered pick.",
    "y_pred": "Turn each score into a probability with the sigmoid.",
    "diffs": "Work out the error of each probability, against its label.",
    "EI": "Gather the errors by column of W2.",
    "loss": "Work out the loss of this step, where p is y_pred for label 1, and 1 − y_pred for label 0.",
}
_BY_OBJECTIVE = {
    "softmax": {
        "u": "Work out the score u of each word.",
        "y_pred": "Turn the scores into probabilities with softmax.",
        "diffs": "For each word that should be predicted, work out the error of every probability.",
        "EI": "Add up the errors of each word.",
    },
    "negative": {
        **_LOGISTIC,
        "powered": "Raise each word's count to the power 0.75.",
        "noise": "Work out each word's probability in the noise distribution.",
    },
    "hierarchical": {
        **_LOGISTIC,
        "branch": "Work out the probability p of the branch that each label names; y_pred is that of branch 1.",
        "path": "Work out the probability of each word that should be predicted.",
    },
}


def questions(variant: Variant) -> dict[str, str]:
    """By stage name, for every stage that can be asked."""
    return _EVERY_VARIANT | _BY_MODEL[variant.model] | _BY_OBJECTIVE[variant.objective]
