"""Small helpers for messages."""


def counted(number: int, noun: str) -> str:
    """As in "1 epoch" and "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
