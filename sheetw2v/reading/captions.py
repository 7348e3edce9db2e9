"""All that the reader knows of a sheet's wording, in the original and in every released format.

Entries are only ever added, since stored files depend on them. Patterns match a cell's normal text.
"""

CORPUS = "1. Corpus"
WINDOWS = "2. Sliding Window"
ONE_HOT = "3. One-hot encoding"
MODELS = {"skipgram": "4. Skip-gram Model Architecture", "cbow": "4. CBOW Model Architecture"}
OBJECTIVES = {"negative": "Negative Sampling", "hierarchical": "Huffman Tree"}
SOFTMAX_SIGNS = ("Calculate y_pred", "Softmax - y_pred")
VECTOR_SIZE = "Parameters - Embedding size"
NUMBER, TOKEN, LEGEND = "#", "Token", "Colours"
ABOUT, WINDOW_COUNT, FINGERPRINT = "About this sheet", "Windows in the text", "Text fingerprint"
KEY, STUDENT, ASKED = "Answer key", "Student", "Stages to work out"

_STEP = r" ?# ?(?P<window>\d{1,9})(?: \(step (?P<step>\d{1,15}),.*)?.{0,40}"
SECTIONS = {
    "forward": "forward pass for" + _STEP,
    "error": "error for" + _STEP,
    "backpropagation": "backpropagation for" + _STEP,
    "update": "updated weights after backpropagation for" + _STEP,
    "effect": "what the step did for" + _STEP,
}
WINDOW_NUMBER = r"# ?(\d{1,9})"
MARKER = r"x\S?|y ?\(c ?= ?\d+\)"
SHAPE = r"([1-9]\d{0,4}) ?x ?([1-9]\d{0,4})"
OPERATORS = ("=", "-", "x", "np.dot", "np.outer")

# From format 2, a block has its shape beneath it, and beneath that its stage's name.
TURNED = ".t"  # after the name of a block that is drawn transposed
PREDICTED = "one_hot"  # the predicted words' one-hots

# The original and format 1 have only captions.
FORMAT_1_STEP = r"step (\d{1,15}) of training.*"
FORMAT_1_WINDOW_COUNT = r"the text has .* this sheet draws .* of ([\d,]{1,12});.*"
LOSSES, EPOCH, SEEDED = "Loss by epoch", "Epoch", "-1 to 1"
WORD_LISTS = ("Token", "Pair's word", "For", "Stands for", "Branch 0", "Branch 1")
STAGE_UNDER = {
    "Input - w_t": "w_t",
    "w_t": "w_t",
    "Weight 1 - W1": "W1",
    "Weight (W1)": "W1",
    "Hidden Layer - h": "h",
    "Hidden Layer": "h",
    "Weight 2 - W2": "W2",
    "Weight (W2)": "W2",
    "Count": "counts",
    "Count^0.75": "powered",
    "Sum": "powered_sum",
    "P(w)": "noise",
    "Prediction #": "owners",
    "Column of W2": "picks",
    "Label": "labels",
    "Columns of W2": "W2_picked",
    "Output Layer": "u",
    "max(u)": "u_max",
    "exp(u - max)": "exp",
    "Sum of exp": "exp_sum",
    "Softmax - y_pred": "y_pred",
    "Sigmoid - y_pred": "y_pred",
    "y_pred": "y_pred",
    "Softmax": "y_pred",
    "Decision p": "branch",
    "P(word)": "path",
    "Target": PREDICTED,
    "Diff": "diffs",
    "Column": "columns",
    "EI": "EI",
    "Sum of Diff": "EI",
    "-ln(p)": "loss_terms",
    "Loss": "loss",
    "Delta for W2": "dW2",
    "np.dot(W2, EI)": "EH",
    "Delta for W1": "dW1",
    "np.outer(w_t, np.dot(W2, EI))": "dW1",
    "Learning Rate": "learning_rate",
    "Updated Weight (W1)": "W1_new",
    "Updated Weight (W2)": "W2_new",
}
CONTEXT_COLUMN = r"w_c ?= ?\d{1,3}"  # heads one column of the predicted one-hots
