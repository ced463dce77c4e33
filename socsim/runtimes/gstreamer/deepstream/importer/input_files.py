"""Sort the user's files by their content. Their names are not used."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from socsim.data.files import read_text
from socsim.errors import InputError, listed
from socsim.runtimes.console import clean_text
from socsim.runtimes.gstreamer.elements.nvidia.files.board import BoardLog, looks_like_board_log
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, looks_like_config, read_config
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import (
    FRAME_FILE,
    MAX_TRACK_BYTES,
    looks_like_tracks,
)
from socsim.runtimes.gstreamer.elements.nvidia.files.trtexec import TimedRun, looks_like_log, parse_log


@dataclass
class InputFiles:
    application: Config | None = None
    configs: list[Config] = field(default_factory=list)  # the files of single elements
    logs: dict[Path, list[TimedRun]] = field(default_factory=dict)
    tracks: list[Path] = field(default_factory=list)
    board: BoardLog = field(default_factory=BoardLog)
    unused: list[Path] = field(
        default_factory=list
    )  # such as labels, which are read only if a key names them
    documents: list[Path] = field(default_factory=list)  # they only quote a configuration, as a README does


def recognises(text: str) -> bool:
    """Whether this is a configuration, a log or a track file."""
    return (
        looks_like_config(text)
        or looks_like_log(text)
        or looks_like_board_log(text)
        or looks_like_tracks(text)
    )


def track_folder(path: Path) -> Path | None:
    """Return the folder of KITTI files, one for each frame, if the path is that folder or a file in it."""
    if (name := FRAME_FILE.fullmatch(path.name)) and name[1] and path.is_file():
        return path.parent
    with suppress(OSError, ValueError):
        if any(FRAME_FILE.fullmatch(each.name) for each in path.iterdir()):
            return path
    return None


def sort_files(paths: list[Path]) -> InputFiles:
    given = InputFiles()
    for path in dict.fromkeys(paths):
        if (folder := track_folder(path)) or path.is_dir():
            given.tracks.append(folder or path)
        elif looks_like_board_log(text := clean_text(read_text(path, MAX_TRACK_BYTES))) and not _is_markdown(
            text
        ):
            given.board.add(text)
        elif looks_like_config(text):
            if _has_text_before_groups(text):
                given.documents.append(path)
            else:
                given.configs.append(read_config(path))
        elif looks_like_log(text):
            given.logs[path] = parse_log(text, str(path))
        elif looks_like_tracks(text):
            given.tracks.append(path)
        else:
            given.unused.append(path)
    if (
        not given.configs
    ):  # then the documents are meant as configurations, and reading them shows what is wrong
        given.configs, given.documents = [read_config(path) for path in given.documents], []
    if given.board and not (given.configs or given.logs):
        fix = "Import the application's configuration with it"
        raise InputError("a board's log does not say what the pipeline is", fix, str(paths[0]))
    if not (given.configs or given.logs or given.tracks):
        fix = "Give a deepstream-app or nvinfer configuration, a trtexec log, or a MOT or KITTI track file"
        raise InputError("this is not a DeepStream file", fix, str(paths[0]) if paths else "")
    applications = [config for config in given.configs if config.role == "application"]
    if applications[1:]:
        cause = f"there are several applications: {listed([config.path.name for config in applications])}"
        raise InputError(cause, "Name one: the files that it refers to are found", str(applications[1].path))
    if applications:
        given.application = applications[0]
        given.configs.remove(given.application)
    given.tracks = list(dict.fromkeys(given.tracks))
    return given


def _is_markdown(text: str) -> bool:
    """A log that a README quotes is not from the user's board."""
    return bool(re.search(r"(?m)^#+ \w", text)) and "```" in text


def has_application(paths: Sequence[Path]) -> bool:
    with suppress(InputError):
        return sort_files(list(paths)).application is not None
    return False


def _has_text_before_groups(text: str) -> bool:
    """A README or a program may quote a configuration, but has other text before the first group."""
    for line in map(str.strip, text.split("\n")):
        if line and not line.startswith(("#", ";", "%YAML", "---")):
            first_word = line.partition("#")[0].split()
            return not (line.startswith("[") or line.endswith("{") or (len(first_word) == 1 and ":" in line))
    return False
