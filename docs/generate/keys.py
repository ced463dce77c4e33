"""keys.md, from the classes that declare the files. A key's meaning is the comment on its field, or above it."""

import ast
import inspect
import json
import typing
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from docs.generate.markdown import codes, page_of, table
from socsim.hardware.soc import Soc
from socsim.runtimes.table import RUNTIMES
from socsim.validate.compare import Rule
from socsim.workload.spec import BaseSpec

Model = type[BaseModel]

_INTRODUCTION = """\
[Workload files](files.md), [GStreamer](gstreamer.md), [IVE](ive.md), [DeepStream](deepstream.md) and
[SoC files](soc-files.md) explain the formats, with examples."""
_WORKLOADS = {
    "tiovx": "OpenVX workloads",
    "gstreamer": "GStreamer workloads",
    "ive": "IVE workloads",
    "deepstream": "DeepStream workloads",
}
_REMARKS = {"deepstream": "Keys that DeepStream has are spelt as it spells them, and have its defaults."}
_TYPES = {"string": "text", "boolean": "true or false", "array": "list", "object": "mapping"}
_UNITS = {
    "_ns": ((10**9, "s"), (10**6, "ms"), (10**3, "us"), (1, "ns")),
    "_hz": ((10**9, "GHz"), (10**6, "MHz"), (1, "Hz")),
    "_bytes": ((2**20, "MiB"), (1, "")),
}
_CONTAINERS = {"": "", ".NAME": "by name; ", "[N]": "a list; "}
_FILLED_ON_LOADING = ("runtime", "name")
_HUGE = 2**31 - 1  # a default this large stands for "never"


def page() -> str:
    shown: dict[Model, str] = {}
    parts = [_INTRODUCTION, "## Every workload", *_sections(BaseSpec, "", shown)]
    for name, runtime in RUNTIMES.items():
        parts += [f"## {_WORKLOADS[name]}", _REMARKS.get(name, "")]
        parts += _sections(runtime().Spec, "", shown, skipped=BaseSpec)
    parts += ["## SoC files", *_sections(Soc, "", shown)]
    for runtime in RUNTIMES.values():
        parts += _sections(runtime().Section, runtime().Section.KEY, shown)
    parts += ["## The comparison of a case", *_sections(Rule, "", shown)]
    return page_of("Keys of the files", "the comments on their declarations", parts)


def _sections(model: Model, path: str, shown: dict[Model, str], skipped: Model = BaseModel) -> Iterator[str]:
    """Yield the table of one mapping, and then those of the mappings in it that are not yet shown."""
    shown[model] = path
    schema = model.model_json_schema()["properties"]
    rows, inside = [], []
    for name, field in model.model_fields.items():
        if name in skipped.model_fields:
            continue
        key, values = field.alias or name, None
        if nested := _nested(field.annotation):
            inner_path = ".".join(filter(None, (path, key))) + nested[1]
            if nested[0] not in shown:
                shown[nested[0]] = inner_path
                inside.append(nested[0])
            values = f"{_CONTAINERS[nested[1]]}see `{shown[nested[0]]}`"
        rows.append(
            (f"`{key}`", values or _values(schema[key]), _default(name, field), _meaning(model, name))
        )
    if path:
        yield f"### `{path}`"
        yield " ".join((model.__doc__ or "").split())
    yield table(("key", "values", "default", "meaning"), rows)
    for inner in inside:
        yield from _sections(inner, shown[inner], shown)


def _nested(annotation: Any) -> tuple[Model, str] | None:
    """Return the mapping that a key holds, and what its path gains: a name in a dict, or an index in a list."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation, ""
    step = {dict: ".NAME", tuple: "[N]"}.get(typing.get_origin(annotation), "")
    found = next(filter(None, map(_nested, typing.get_args(annotation))), None)
    return (found[0], step + found[1]) if found else None


def _values(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        choices = [_values(each) for each in schema["anyOf"] if each.get("type") != "null"]
        return ", or ".join(dict.fromkeys(filter(None, choices)))
    if "enum" in schema or "const" in schema:
        return codes(schema.get("enum") or [schema["const"]])
    if "such as" in schema.get("description", ""):
        return schema["description"].partition(",")[0].lower().removeprefix("a ")
    if "enum" in schema.get("items", {}):
        return f"list of {_values(schema['items'])}"
    kinds, most = schema.get("type", []), schema.get("maximum", schema.get("le", _HUGE))
    names = " or ".join(_TYPES.get(each, each) for each in ([kinds] if isinstance(kinds, str) else kinds))
    return f"{names}, at most {most:g}" if most < 10**5 else names


def _default(name: str, field: FieldInfo) -> str:
    value = field.default
    if field.is_required():
        return "" if name in _FILLED_ON_LOADING else "required"
    if (
        field.default_factory
        or value in (None, "", ())
        or (isinstance(value, int) and value >= _HUGE and "_ns" not in name)
    ):
        return ""
    for suffix, units in _UNITS.items():
        if name.endswith(suffix) and value:
            return next(f"{value / size:.4g}{unit}" for size, unit in units if value >= size)
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], int):
        return "{}x{}".format(*value)
    return value if isinstance(value, str) else json.dumps(value)


def _meaning(model: Model, name: str) -> str:
    """A subclass that declares a key again with no comment keeps the meaning that its base gives."""
    own = (each for each in model.__mro__ if each.__module__.startswith("socsim"))
    text = next(
        filter(None, (_comments(each).get(name) for each in own)), model.model_fields[name].description or ""
    )
    return text[:1].upper() + text[1:].removesuffix(".")


@cache
def _comments(model: Model) -> dict[str, str]:
    source = inspect.getsource(model)
    lines, found = source.splitlines(), {}
    for field in ast.parse(source).body[0].body:  # type: ignore[attr-defined]
        if isinstance(field, ast.AnnAssign) and isinstance(field.target, ast.Name):
            first = field.lineno - 1
            while lines[first - 1].lstrip().startswith("#"):
                first -= 1
            comments = (line.partition("  # ")[2] for line in lines[first : field.end_lineno])
            found[field.target.id] = " ".join(filter(None, comments))
    return found
