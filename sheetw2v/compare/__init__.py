"""Verdicts on the cells of walkthroughs that were read."""
