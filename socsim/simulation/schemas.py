"""JSON Schemas of both file formats, for editors. `python -m socsim.simulation.schemas` rewrites the shipped ones."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from pydantic import create_model

from socsim.data.files import bundled_folder
from socsim.hardware.origins import KINDS
from socsim.hardware.soc import Soc
from socsim.runtimes.table import DEFAULT, RUNTIMES

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_ORIGINS = {
    kind: {"type": "string", "description": f"The figures here are {kind}: say where or how"}
    for kind in KINDS
} | {"doubt": {"type": "string", "pattern": "%$", "description": "How far off the figures here may be: 20%"}}


def workload_schema() -> Schema:
    """One branch for each runtime. Any value may be a `${variable}`."""
    definitions: Schema = {"variable": {"type": "string", "pattern": r"\$\{\w+\}"}}
    branches = []
    for runtime in RUNTIMES:
        own = RUNTIMES[runtime]().Spec.model_json_schema(ref_template=f"#/$defs/{runtime}.{{model}}")
        own = _widened(own, lambda value: {"anyOf": [value, {"$ref": "#/$defs/variable"}]}, {})
        own["required"].remove("runtime")
        definitions |= {f"{runtime}.{name}": each for name, each in own.pop("$defs", {}).items()}
        chosen = {
            "properties": {"runtime": {"const": runtime}},
            "required": [] if runtime == DEFAULT else ["runtime"],
        }
        branches.append({"if": chosen, "then": own})
    runtimes = {"runtime": {"enum": list(RUNTIMES)}}
    return {
        "$schema": _DIALECT,
        "title": "socsim workload",
        "properties": runtimes,
        "allOf": branches,
        "$defs": definitions,
    }


def soc_schema() -> Schema:
    """Any key may be left to the file that this one extends, and any figure may carry its origin."""
    sections = [runtime().Section for runtime in RUNTIMES.values()]
    fields: dict[str, Any] = {each.KEY: (each | None, None) for each in sections}
    schema = _widened(
        create_model("Soc", __base__=Soc, **fields).model_json_schema(),
        lambda value: {"anyOf": [value, {"$ref": "#/$defs/figure"}]},
        _ORIGINS,
    )
    definitions = schema["$defs"]
    for each in (schema, *definitions.values()):
        each.pop("required", None)
    wrapped = {"type": "object", "properties": {"value": True, **_ORIGINS}, "required": ["value"]}
    definitions["figure"] = {"anyOf": [wrapped, {"type": "null"}]}
    schema["properties"]["extends"] = {
        "type": "string",
        "description": "A bundled SoC or a file, to start from",
    }
    for name in ("Engine", "Target"):
        definitions[name]["properties"]["like"] = {"type": "string", "description": "The engine to copy"}
    return {"$schema": _DIALECT, **schema, "title": "socsim SoC"}


def _widened(schema: Any, widen: Callable[[Schema], Schema], more_keys: Schema) -> Any:
    """Widen every value of every mapping and list. Titles and defaults are removed: they are in internal units."""
    if isinstance(schema, list):
        return [_widened(each, widen, more_keys) for each in schema]
    if not isinstance(schema, dict):
        return schema
    result: Schema = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            inner = {name: _widened(each, widen, more_keys) for name, each in value.items()}
            result[key] = inner if key == "$defs" else {name: widen(each) for name, each in inner.items()}
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            result[key] = widen(_widened(value, widen, more_keys))
        elif key not in ("title", "default"):
            result[key] = _widened(value, widen, more_keys)
    if result.get("type") == "object" and more_keys:
        result["properties"] = result.get("properties", {}) | more_keys
        result.pop("propertyNames", None)
    return result


def schema_texts() -> dict[str, str]:
    schemas = {"workload.json": workload_schema(), "soc.json": soc_schema()}
    return {name: json.dumps(schema, separators=(",", ":")) + "\n" for name, schema in schemas.items()}


if __name__ == "__main__":
    for file_name, text in schema_texts().items():
        (bundled_folder("schemas") / file_name).write_text(text, encoding="utf-8")
