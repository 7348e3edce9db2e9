"""Finds the data files in templates/."""

from pathlib import Path


def template(name: str) -> Path:
    """A wheel holds the folder inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent.parent
    installed = package / "templates"
    return (installed if installed.is_dir() else package.parent / "templates") / name
