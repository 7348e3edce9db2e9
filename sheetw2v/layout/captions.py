"""The labels by which a sheet is recognised. Stored workbooks depend on them, so they do not change."""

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


def marker(offset: int) -> str:
    """The mark of a window's target (0) or of its context words (from 1)."""
    return f"Y(c={offset})" if offset else "Xĸ"
