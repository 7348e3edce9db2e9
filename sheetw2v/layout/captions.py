"""Labels that both the layout and the reader know. Stored workbooks depend on them."""

CORPUS = "1. Corpus"
WINDOWS = "2. Sliding Window"
ONE_HOT = "3. One-hot encoding"
ARCHITECTURE = {"skipgram": "4. Skip-gram Model Architecture", "cbow": "4. CBOW Model Architecture"}
QUESTIONS = {"negative": "Negative Sampling", "hierarchical": "Huffman Tree"}
FORWARD = "Forward Pass for #"
VECTOR_SIZE = "Parameters - Embedding size"
NUMBER = "#"
TOKEN = "Token"
PREDICTED = "Prediction #"
KEY = "Answer key"
STUDENT = "Student"
ASKED = "Stages to work out"
LEGEND = "Colours"
COLOURS = {
    "editable": "Editable in the workbook",
    "target": "Target word",
    "context": "Context word",
    "negative": "Negative sample",
    "hidden": "Hidden layer h",
    "diffs": "Diff: one prediction's error",
    "EI": "EI: the summed error",
    "dW2": "Gradient of W2",
    "EH": "Error passed back to h",
    "dW1": "Gradient of W1",
    "answer": "For you to fill in",
    "current": "This step's window",
}


def marker(offset: int) -> str:
    """The mark of a window's target (0) or of its context words (from 1)."""
    return f"Y(c={offset})" if offset else "Xĸ"
