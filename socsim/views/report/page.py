"""Filling a template. Every value is escaped, so users' names stay text."""

from __future__ import annotations

import base64
import importlib.util
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from socsim.data.units import format_bytes
from socsim.errors import InputError, counted

_FOLDER = Path(__file__).parent


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def json_text(value: Any) -> str:
    """Write a value as JSON that is safe inside a script element."""
    return _environment().call_filter("tojson", value)


def data_url(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def figure(value: Any) -> str:
    """Format any value of a summary, with about four significant digits."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(figure, value))
    if isinstance(value, dict):
        return ", ".join(f"{key} {figure(each)}" for key, each in value.items())
    return "" if value is None else str(value)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {"bytes": format_bytes, "counted": counted, "figure": figure, "number": format}
    environment.globals |= {"static": _static, "bokeh_js": _bokeh_js}
    return environment


def _static(name: str) -> Markup:
    return Markup((_FOLDER / "static" / name).read_text(encoding="utf-8"))


def _bokeh_js() -> Markup:
    """The charts are built in the browser, so Bokeh's Python half, which is slow to import, is never loaded."""
    package = importlib.util.find_spec("bokeh")
    if package is None or package.origin is None:
        raise InputError(
            "the report needs the package 'bokeh', which is not installed", "Install socsim again"
        )
    folder = Path(package.origin).parent / "server" / "static" / "js"
    return Markup(
        "\n".join(
            (folder / name).read_text(encoding="utf-8") for name in ("bokeh.min.js", "bokeh-api.min.js")
        )
    )
