"""Refusing a file that can be read in more ways than one, and showing each."""

import shlex
from typing import Any


class AmbiguousFileError(ValueError):
    """`readings` gives, for each thing that the file may mean, the options that read it so."""

    def __init__(self, question: str, readings: dict[str, dict[str, Any]]) -> None:
        super().__init__(question, readings)
        self.question = question
        self.readings = readings

    def __str__(self) -> str:
        advice = (
            f"For {meaning}, give {flags(options)}{_keywords(options)}."
            for meaning, options in self.readings.items()
        )
        return " ".join([self.question, *advice])


def flags(options: dict[str, Any]) -> str:
    """The options as the command line takes them."""
    return " ".join(_flag(name, value) for name, value in options.items())


def _flag(name: str, value: Any) -> str:
    if name == "weight" and value is False:
        return "--weight none"
    if name == "directed" and value is False:
        return "--undirected"
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {shlex.quote(str(value))}"


def _keywords(options: dict[str, Any]) -> str:
    if not all(map(str.isidentifier, options)):  # only the command line has it
        return ""
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return f" (`{keywords}` in Python)"
