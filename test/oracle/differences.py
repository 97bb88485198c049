"""Reads differences.toml."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from string import Template

from .evaluator import program
from .manual import TARGETS


@dataclass(frozen=True, eq=False)
class Entry:
    instructions: str
    reason: str
    evidence: str = ""
    generations: tuple[str, ...] = tuple(TARGETS)
    encodings: str = ".*"
    before: str = ""
    after: str = ""
    open_if: str = ""
    unrounded: bool = False
    flushes: bool = False
    like: str = ""
    ulps: int = 0

    def match(self, instruction):
        return (
            instruction.generation in self.generations
            and re.fullmatch(self.encodings, instruction.encoding)
            and re.fullmatch(self.instructions, instruction.name, re.VERBOSE)
        )


class Amendment:
    """An entry, as it applies to one instruction."""

    def __init__(self, entry, match):
        self.entry = entry
        self.like = Template(entry.like).substitute(match.groupdict())
        self.before, self.after, self.open_if = (
            program(Template(text).substitute(match.groupdict()))
            for text in (entry.before, entry.after, entry.open_if or "0")
        )


FILE = tomllib.loads(Path(__file__).with_name("differences.toml").read_text())
DIFFERENCES = [Entry(**entry) for entry in FILE["difference"]]
NOT_COMPARED = [Entry(**entry) for entry in FILE["not_compared"]]
COMPARED = FILE["compared"]


def amendments(instruction):
    return [Amendment(entry, match) for entry in DIFFERENCES if (match := entry.match(instruction))]
