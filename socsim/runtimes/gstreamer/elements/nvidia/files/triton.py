"""Read the protobuf text that configures nvinferserver, and translate its fields to nvinfer's keys."""

from __future__ import annotations

import re
from collections.abc import Iterator

from socsim.data.validation import brief
from socsim.errors import InputError

_PATH_BRACKETS = 16  # only the end of a field's path matters
_TOKEN = re.compile(r"""#.*|"[^"]*"|'[^']*'|[{}\[\]:]|[^\s{}\[\]:,;#"']+""")
# The nvinfer key for each field, by the end of the field's path.
_KEYS = {
    "infer_config.unique_id": "gie-unique-id",
    "infer_config.max_batch_size": "batch-size",
    "model_name": "model-file",
    "preprocess.network_format": "model-color-format",
    "preprocess.maintain_aspect_ratio": "maintain-aspect-ratio",
    "preprocess.symmetric_padding": "symmetric-padding",
    "preprocess.frame_scaling_hw": "scaling-compute-hw",
    "preprocess.frame_scaling_filter": "scaling-filter",
    "normalize.scale_factor": "net-scale-factor",
    "normalize.channel_offsets": "offsets",
    "postprocess.labelfile_path": "labelfile-path",
    "classification.threshold": "classifier-threshold",
    "backend.inputs.dims": "infer-dims",
    "input_control.process_mode": "process-mode",
    "input_control.interval": "interval",
    "input_control.operate_on_gie_id": "operate-on-gie-id",
    "input_control.operate_on_class_ids": "operate-on-class-ids",
    "input_control.secondary_reinfer_interval": "secondary-reinfer-interval",
    "input_control.async_mode": "classifier-async-mode",
    "object_control.bbox_filter.min_width": "input-object-min-width",
    "object_control.bbox_filter.min_height": "input-object-min-height",
    "object_control.bbox_filter.max_width": "input-object-max-width",
    "object_control.bbox_filter.max_height": "input-object-max-height",
    "output_control.output_tensor_meta": "output-tensor-meta",
}
_NUMBERS = {
    "MEDIA_FORMAT_NONE": "0",
    "IMAGE_FORMAT_RGB": "0",
    "IMAGE_FORMAT_BGR": "1",
    "IMAGE_FORMAT_GRAY": "2",
    "FRAME_SCALING_HW_DEFAULT": "0",
    "FRAME_SCALING_HW_GPU": "1",
    "FRAME_SCALING_HW_VIC": "2",
    "PROCESS_MODE_DEFAULT": "1",
    "PROCESS_MODE_FULL_FRAME": "1",
    "PROCESS_MODE_CLIP_OBJECTS": "2",
}
_NETWORK_TYPES = {"detection": "0", "classification": "1", "segmentation": "2", "other": "100"}


def is_triton(text: str) -> bool:
    return bool(re.search(r"(?m)^[ \t]*+infer_config[ \t]*+:?\s*\{", text))


def triton_entries(text: str, name: str) -> dict[str, tuple[str, str]]:
    """Return each key's value and place. A field that nvinfer lacks keeps its own name."""
    entries = {"plugin-type": ("1", name)}
    for path, value, line in _fields(text, name):
        dotted, place = ".".join(path), f"{name}:{line}"
        if value is not None:
            key = next(
                (key for end, key in _KEYS.items() if dotted.endswith(end)), path[-1].replace("_", "-")
            )
            value = _NUMBERS.get(value, value)
            is_more = key in entries and (key != "infer-dims" or entries[key][1] == place)
            if is_more and key in ("offsets", "infer-dims", "operate-on-class-ids"):
                entries[key] = f"{entries[key][0]};{value}", place
            else:
                entries.setdefault(key, (value, place))
        elif path[-2:-1] == ["postprocess"] and path[-1] in _NETWORK_TYPES:
            entries["network-type"] = _NETWORK_TYPES[path[-1]], place
    return entries


def _fields(text: str, name: str) -> Iterator[tuple[list[str], str | None, int]]:
    """Yield each value with its path and line. The start of a message has the value None."""
    opened: list[tuple[str, str]] = []  # each open bracket, and the field that it belongs to
    field, wants_value = "", False
    for line, words in enumerate(text.split("\n"), 1):
        for token in (each for each in _TOKEN.findall(words) if not each.startswith(("#", "```"))):
            in_list = bool(opened) and opened[-1][0] == "["
            path = [each for bracket, each in opened[-_PATH_BRACKETS:] if bracket == "{"]
            own = opened[-1][1] if in_list else field
            if token == ":":
                wants_value = True
            elif token in ("{", "["):
                opened.append((token, own))
                wants_value = False
                yield [*path, own], None, line
            elif token in ("}", "]"):
                if not opened:
                    raise InputError(
                        f"this {brief(token)} closes nothing", "Check the brackets", f"{name}:{line}"
                    )
                opened.pop()
            elif wants_value or in_list:
                wants_value = False
                yield [*path, own], token.strip("\"'"), line
            else:
                field = token
    if opened:
        raise InputError(f"the bracket of '{opened[-1][1]}' is never closed", "Check the brackets", name)
