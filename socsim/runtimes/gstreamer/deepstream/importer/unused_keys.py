"""Notes on the keys that an import did not use: those that may change the load, and the harmless ones."""

from __future__ import annotations

import re
from collections.abc import Iterable

from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group

# Groups and keys that change what is drawn, named, found or sent, and not how long it takes.
_HARMLESS_GROUPS = re.compile(
    r"application|tests|class-attrs-.*|message-.*|msg.*|rest-server|server-app-ctx|triton|meta-mux|model-config"
    r"|hand-options|branch[0-9]+|.*analytics[0-9]*"
)
_HARMLESS_KEYS = re.compile(
    r"enable|gpu-ids?|.*mem(ory)?-?type|.*colou?r[0-9]*|font|(text|border|clock)-.*|show-.*|display-(text|bbox|track.*)"
    r"|rows|columns|square-seq-grid|.*(port|-ip|ip-address)|msg-.*|topic|disable-msgconv|output-file|filename|location"
    r"|container|profile|bitrate|iframeinterval|.*-(blob-names?|calib-file|func-name|lib-path|lib|model-key|order)"
    r"|num-detected-classes|cluster-mode|.*threshold|classifier-type|(proto|mean)-file|.*-precision|workspace-size"
    r"|enable-(padding|past-frame|batch-process|error-propagation)|attach-sys-ts.*|sensor.*|stream-name-display|qos"
    r"|drop-pipeline-eos|.*rtsp-reconnect.*|select-rtp-protocol|camera-(v4l2-dev-node|csi-sensor-id|id)|pgie-id"
    r"|(plane|conn|overlay|display)-id|offset-[xy]|use-nvmultiurisrcbin|nvdslogger|algorithm-type|smart-rec-.*"
    r"|version|root|url|name|strict-model-config|log-level|path|key|value|topk|eps|min-boxes|tf-.*|.*-func|data-type"
    r"|frame-scaling-.*|tensor-name|enable-cuda-buffer-sharing|.*pool-(byte-)?size|max-buffer-bytes|min-compute-capacity|labelfile-path"
)
_OFF = ("", "0", "false")


def unmodelled_notes(configs: Iterable[Config]) -> list[str]:
    return [
        f"NOT MODELLED, though they may change the load, in {config.path.name}: {keys}."
        for config in configs
        if (keys := _listed(config, harmless=False))
    ]


def harmless_notes(configs: Iterable[Config]) -> list[str]:
    return [
        f"Ignored in {config.path.name}, as they do not affect timing: {keys}."
        for config in configs
        if (keys := _listed(config, harmless=True))
    ]


def _listed(config: Config, harmless: bool) -> str:
    """List a file's unused keys. A tracker's file is left out: the nearest preset replaces its many thresholds."""
    if config.role == "tracker":
        return ""
    parts = []
    for name, group in config.groups.items():
        keys = [
            key for key in group.entries if key not in group.read and _is_harmless(group, key) == harmless
        ]
        if keys and not harmless and not group.read - {"enable"}:
            parts.append(f"all of [{name}]")
        elif keys:
            parts.append(f"[{name}] {', '.join(keys)}")
    return "; ".join(parts)


def _is_harmless(group: Group, key: str) -> bool:
    if _HARMLESS_GROUPS.fullmatch(group.name) or _HARMLESS_KEYS.fullmatch(key):
        return True
    if group.name.startswith("sink") and key in ("width", "height", "source-id", "sync"):
        return True
    return any(group.entries.get(each, ("1",))[0].lower() in _OFF for each in ("enable", key))
