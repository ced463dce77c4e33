"""Field types for the file paths in a workload, and a search for those paths in its tree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator

from socsim.data.validation import KeyPath
from socsim.data.yaml_text import VARIABLE


class PathText(str):
    """A file, a folder or a pattern, relative to the workload's folder."""


class PathOrName(PathText):
    """A file if there is one, and else the name of something built in."""


def path_or_name(given: Any) -> Any:
    return PathOrName(given) if isinstance(given, str) else given


FilePath = Annotated[str, AfterValidator(lambda given: PathText(given))]
FilePaths = Annotated[
    tuple[FilePath, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given or ())
]
FileOrName = Annotated[str, AfterValidator(path_or_name)]


def find_paths(
    written: Any, checked: Any, variables: Mapping[str, Any], place: KeyPath = ()
) -> Iterator[tuple[KeyPath, PathText]]:
    """Yield each path with its keys. It walks the `written` tree together with the `checked` model of it."""
    whole = isinstance(written, str) and VARIABLE.fullmatch(written)
    if whole and isinstance(variables.get(whole[1]), dict | list):
        written, place = variables[whole[1]], ("vars", whole[1])
    if isinstance(checked, BaseModel):
        checked = {
            each.alias or name: getattr(checked, name) for name, each in type(checked).model_fields.items()
        }
    if isinstance(written, dict) and isinstance(checked, dict):
        for key in written:
            yield from find_paths(written[key], checked.get(key), variables, (*place, key))
    elif isinstance(written, list) and isinstance(checked, tuple | list):
        for index, (item, value) in enumerate(zip(written, checked, strict=False)):
            yield from find_paths(item, value, variables, (*place, index))
    elif isinstance(written, str):  # a string may stand for a list of one
        first = checked[0] if isinstance(checked, tuple) and checked else checked
        if isinstance(first, PathText):
            yield place, first
