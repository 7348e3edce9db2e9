"""From grids to the bytes of a file."""
