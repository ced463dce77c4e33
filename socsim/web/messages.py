"""What the page can ask of the server. `do` says which."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, TypeAdapter, ValidationError

from socsim.errors import InputError

_Figure = Annotated[float | None, BeforeValidator(lambda given: given or None)]  # an empty field is no figure


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Press(_Message):
    do: Literal["undo", "redo", "reset", "pin", "unpin", "cancel"]


class TypeValue(_Message):
    """A value as one types it after `--set`. An empty one takes the page's setting back."""

    do: Literal["type"]
    setting: Annotated[str, Field(min_length=1)]
    text: str


class ApplySettings(_Message):
    do: Literal["set"]
    settings: dict[str, JsonValue]


class Tune(_Message):
    do: Literal["tune"]
    fps: _Figure = None
    latency_ms: _Figure = None
    worst_latency_ms: _Figure = None
    effort: _Figure = None


class Sweep(_Message):
    do: Literal["sweep"]
    settings: list[str]
    values: list[str]  # for each setting, as one types them after `--vary`

    def vary(self) -> dict[str, str]:
        rows = [row for row in zip(self.settings, self.values, strict=False) if any(row)]
        if not (rows and all(map(all, rows))):
            raise InputError(
                "a sweep needs a setting and its values in each row that it uses", "Try depth and 1..4"
            )
        if len(dict(rows)) < len(rows):
            raise InputError("a setting is varied twice", "Give all its values at once, as in 1..4,8")
        return dict(rows)


class LoadPoint(_Message):
    do: Literal["load"]
    point: Annotated[int, Field(ge=0)]


class Export(_Message):
    do: Literal["export"]
    what: str  # "workload", "report", or the name of one of the runtime's files


Message = Press | TypeValue | ApplySettings | Tune | Sweep | LoadPoint | Export
_ADAPTER: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="do")])


def parse_message(text: str | bytes) -> Message:
    try:
        return _ADAPTER.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(first["msg"], "", ".".join(map(str, first["loc"][1:]))) from None
