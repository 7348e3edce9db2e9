"""From a file back to the blocks of a walkthrough."""
