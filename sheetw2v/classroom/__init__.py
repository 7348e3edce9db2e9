"""Hand-outs, keys and marking."""
