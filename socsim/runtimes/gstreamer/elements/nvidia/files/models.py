"""Guess the network from the name of a model's file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from socsim.networks import library

# Words that tools and people add to the name of any model.
_COMMON_WORD = re.compile(
    r"(b|bs|batch|gpu|dla|int|fp|op|opset|trt|tao|v)?[0-9]+|[0-9]+x[0-9]+|engines?|trt|plan|onnx|etlt|uff|pth?|wts|cfg"
    r"|weights|caffemodel|prototxt|models?|log|txt|trtexec|gie|dynamic|dy|static|sim|nms|gpu|best|pruned|deployable|coco"
)
_MAX_WORDS = 24


class Guess(NamedTuple):
    name: str  # in the library
    is_certain: bool  # true if the file's name has no other distinctive word


def distinctive_words(text: str) -> set[str]:
    """Return the words that can distinguish models. For a path, they come from the file's name and its folder."""
    return {
        word
        for path in text.split()
        for word in _words(path)
        if word[1:] and not _COMMON_WORD.fullmatch(word)
    }


def guess_network(paths: Sequence[str]) -> Guess | None:
    """Find the library's network with the longest name that appears in one of the paths."""
    found: list[tuple[int, Guess]] = []
    for path in paths:
        words = _words(path)[-_MAX_WORDS:]
        name_start = len(words) - len(_words(path.replace("\\", "/").rpartition("/")[2]))
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                if entry := library.find(spelling := "".join(words[start:end])):
                    others = [
                        word for at, word in enumerate(words) if at >= name_start and not start <= at < end
                    ]
                    is_certain = all(map(_COMMON_WORD.fullmatch, others))
                    found.append((len(spelling), Guess(entry.name, is_certain)))
    return max(found, key=lambda each: (each[0], each[1].is_certain))[1] if found else None


def _words(path: str) -> list[str]:
    return re.findall("[a-z0-9]+", " ".join(path.lower().replace("\\", "/").split("/")[-2:]))
