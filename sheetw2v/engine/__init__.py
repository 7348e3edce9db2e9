"""From a text to recorded training steps."""
