"""Every limit on input. docs/options.md states them for users."""

TEXT_BYTES = 20_000_000
WORD_LENGTH = 200
VOCABULARY = 16_000  # W2 has a column per word, and Excel has 16,384
VECTOR_SIZE = 1_000
WEIGHTS = 10_000_000
WINDOW = 50
NEGATIVES = 50
EPOCHS = 100_000
STEPS_SHOWN = 200
SLIDE_STEPS = 50
WORKBOOK_CELLS = 4_000_000
PAGE_CELLS = 100_000
HANDOUT_CELLS = 50_000
STUDENTS = 5_000
ZIP_FILES = 20_000
ZIP_BYTES = 2_000_000_000
UNPACKED_BYTES = 600_000_000  # above the largest workbook that we write
DENSE_BYTES = 50_000_000  # text and .xls, whose readers visit every empty cell too
