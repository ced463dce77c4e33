"""Split text into the arguments that a shell would pass to gst-launch-1.0. Nothing is run.

`shlex` is not enough here: it gives no positions, and does not say which `$` was inside single quotes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from socsim.data import limits
from socsim.errors import located, suggest
from socsim.runtimes.gstreamer.launch.description import Text

PROGRAM = re.compile(r"(?:^|/|\\)gst-launch(?:-1\.0|-0\.10)?(?:\.exe)?$")
# Web pages and word processors turn straight quotes into curly ones.
_CLOSING_QUOTES = {'"': '"', "'": "'", "\u201c": '\u201d\u201c"', "\u201d": '\u201d"', "\u2018": "\u2019'"}
# YAML folds a line that ends in a backslash, so that a space follows the backslash.
_CONTINUATION = re.compile(r"\\[ \t]*\r?\n|(?<![^\s!])[\\^](?=\s|\Z)|\\(?=\s+!|\Z)")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]*))?\})", re.ASCII)
_SUBSTITUTION = re.compile(r"\$\(\([^\n]{0,200}?\)\)|\$\([^()\n]{0,200}\)|`[^`\n]{0,200}`|\$[@*]")
_COMMAND_END = re.compile(r"[\n;&|]|(?<!\S)[12]?>")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=(.*)", re.DOTALL | re.ASCII)
_BEFORE_ASSIGNMENT = ("export", "local", "readonly", "declare", "then", "else", "do")
# These commands name a program without running it.
_NOT_RUNNING = ("echo", "printf", "which", "command", "type", "killall", "pkill", "pgrep", "pidof")
_OPTIONS_WITH_VALUE = ("--gst-debug", "--gst-debug-level", "--gst-plugin-path", "--exclude", "-X")


@dataclass
class Word:
    """One argument. Each character has its offset in the text; those of a variable have the offset of its `$`."""

    chars: list[str] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    unset: dict[str, int] = field(default_factory=dict)  # variables with no value, which stay as written

    def add(self, chars: str, offset: int) -> None:
        self.chars += chars
        self.offsets += [offset] * len(chars)

    def __str__(self) -> str:
        return "".join(self.chars)


class Shell:
    """Reads commands one after another, and keeps the variables that they set."""

    def __init__(self, text: Text, variables: Mapping[str, object]) -> None:
        self.text, self.offset = text, 0
        self.given = {name: str(value) for name, value in variables.items()}
        self.assigned: dict[str, str] = {}
        self.expanded_chars = 0

    def launches(self, to_the_end: bool = False) -> Iterator[list[Word]]:
        """Yield the arguments of each gst-launch-1.0 command. With `to_the_end`, a line break does not end them."""
        while self.offset < len(self.text.content):
            words = list(self.words(ends=";&|>\n", assignments=True))
            texts = [str(word) for word in words]
            for text in texts:
                if not self._assign(text):
                    break
            at = next((at for at, text in enumerate(texts) if PROGRAM.search(text) and "=" not in text), None)
            if at is not None and not set(texts[:at]) & set(_NOT_RUNNING):
                more = list(self.words(ends=";&|>")) if to_the_end else []
                if arguments := _without_options(words[at + 1 :] + more):
                    yield arguments
            self.offset += 1

    def words(self, ends: str = "", assignments: bool = False) -> Iterator[Word]:
        """Yield the words up to the first of the characters in `ends`."""
        content, word = self.text.content, Word()
        while self.offset < len(content):
            start, char = self.offset, content[self.offset]
            if found := _CONTINUATION.match(content, start):
                self.offset = found.end()
            elif (found := _COMMAND_END.match(content, start)) and found[0][-1] in ends:
                break
            elif char == "#" and not word.chars:
                self.offset = content.find("\n", start) % (len(content) + 1)
            elif char in _CLOSING_QUOTES:
                self._quoted(word)
            elif char == "\\":
                word.add(content[start + 1], start + 1)
                self.offset += 2
            else:
                keeps_spaces = assignments and char == "$" and _ASSIGNMENT.match("".join(word.chars[:100]))
                chars = self._expanded(word)
                for each in chars:
                    if not each.isspace() or keeps_spaces:
                        word.add(each, start)
                    elif word.chars:
                        yield word
                        word = Word()
        if word.chars:
            yield word

    def _assign(self, word: str) -> bool:
        if found := _ASSIGNMENT.fullmatch(word):
            before = self.assigned.get(found[1], "") if found[2] else ""
            self.assigned[found[1]] = before + found[3]
        return bool(found) or word in _BEFORE_ASSIGNMENT

    def _quoted(self, word: Word) -> None:
        content, opened = self.text.content, self.offset
        closing = _CLOSING_QUOTES[content[opened]]
        self.offset += 1
        while self.offset < len(content):
            start, pair = self.offset, content[self.offset : self.offset + 2]
            if pair[0] in closing:
                self.offset += 1
                return
            if "'" in closing:
                word.add(pair[0], start)
                self.offset += 1
            elif pair in ("\\\n", '\\"', "\\\\", "\\$", "\\`"):
                word.add(pair[1].strip(), start)
                self.offset += 2
            else:
                word.add(self._expanded(word), start)
        raise self.text.at(opened).error("this quote is never closed", f"Add the closing {closing[-1]}")

    def _expanded(self, word: Word) -> str:
        """Consume and return the next character, or the value of the variable that starts there."""
        content, start = self.text.content, self.offset
        found = _VARIABLE.match(content, start) or _SUBSTITUTION.match(content, start)
        if not found:
            self.offset += 1
            return content[start]
        self.offset = found.end()
        name, default = (found[1] or found[2], found[3]) if found.re is _VARIABLE else (found[0], None)
        value = self.given.get(name, self.assigned.get(name, default))
        if value is None:
            word.unset[name] = start
            return "".join(found[0].split())
        self.expanded_chars += len(value)
        if self.expanded_chars > limits.MAX_FILE_BYTES:
            with located(self.text.at(start)):
                limits.check(
                    self.expanded_chars, limits.MAX_FILE_BYTES, "the variables' text", "Shorten them"
                )
        return value


def launch_words(text: Text, variables: Mapping[str, object]) -> list[Word]:
    """Split a workload's `pipeline`. It is a bare launch line, or a command with optional variables before it."""
    shell = Shell(text, variables)
    words = list(shell.words())
    if "gst-launch" in text.content:
        shell = Shell(text, variables)
        words = next(shell.launches(to_the_end=True), words)
    for word in words:
        if PROGRAM.search(str(word)):
            raise text.at(word.offsets[0]).error(
                "there must be one pipeline after this command", "Give exactly one"
            )
        for name, offset in word.unset.items():
            if not name.isidentifier() and not name.isdigit():
                raise text.at(offset).error("socsim runs no commands", "Write the value here")
            fix = suggest(name, [*variables, *shell.assigned], max_names=0) if variables else ""
            if not fix.startswith("Did"):
                fix = f"Add it, as in vars: {{{name}: 4}}"
            raise text.at(offset).error(f"there is no variable '{name}'", fix)
    return _without_options(words)


def _without_options(words: list[Word]) -> list[Word]:
    kept = []
    for before, word in zip(["", *map(str, words)], words, strict=False):
        if before not in _OPTIONS_WITH_VALUE and not re.match(r"--?[A-Za-z]", str(word)):
            kept.append(word)
    return kept
