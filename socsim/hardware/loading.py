"""Load a SoC: follow `extends`, apply settings, expand `like`, and check the whole."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from socsim.data import limits
from socsim.data.documents import Document, Tree, bundled_names, parsed_file, split_path
from socsim.data.files import bundled_folder, read_bytes
from socsim.data.inputs import Version, note_input
from socsim.data.validation import KeyPath, brief
from socsim.errors import InputError, located, suggest
from socsim.hardware.names import find_soc
from socsim.hardware.origins import GIVEN, Origin, take_origins
from socsim.hardware.sdks import nearest_release, releases_in, sections_of
from socsim.hardware.soc import RuntimeSection, Soc, spelling

Part = TypeVar("Part", bound=RuntimeSection)
Upgrade = Callable[[Document, dict[KeyPath, Origin]], Tree]

_BUNDLED = f"{bundled_folder('hw_models')}{os.sep}"


@dataclass(frozen=True, eq=False)
class Chip:
    """A loaded and checked SoC, with the origin of each figure and the file that gave it."""

    soc: Soc
    origins: Mapping[KeyPath, Origin]
    document: Document
    sdk: str | None = None  # the SDK release whose figures are used
    _sections: dict[type[RuntimeSection], Any] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The SoC's own name, then the names of the files that it extends."""
        files = self.document.files if isinstance(self.document, _Merged) else ()
        return [self.soc.name, *(Path(file.name).stem for file in files)]

    @property
    def runtimes(self) -> list[str]:
        """The keys of its runtimes' sections."""
        return [
            key
            for key, value in self.document.tree.items()
            if key not in Soc.model_fields and value is not None
        ]

    def section(self, model: type[Part]) -> Part:
        if model not in self._sections:
            self._sections[model] = self.document.validate(model, self.document.tree[model.KEY], (model.KEY,))
        return self._sections[model]

    def figures(self, *prefix: str) -> dict[str, Origin]:
        """Return the origin of each figure under one key path."""
        length = len(prefix)
        return {
            ".".join(map(str, path)): origin
            for path, origin in self.origins.items()
            if path[:length] == prefix
        }


@dataclass(frozen=True)
class _Merged(Document):
    """A file merged with the files that it extends. An error points at the first file that has the key."""

    files: tuple[Document, ...] = ()

    def place(self, *path: str | int) -> str:
        changed = [setting for at, setting in self.settings.items() if at[: len(path)] == path[: len(at)]]
        if changed and path:
            return f"{self.name}: setting {changed[-1]}"
        return next((file for file in self.files if path in file.lines), self.files[0]).place(*path)


def load_chip(
    name: str | Path,
    settings: Mapping[str, Any] | None = None,
    beside: Path = Path(),
    runtimes: tuple[str, ...] | None = None,
    upgrade: Upgrade = RuntimeSection.upgraded,
    sdk: str | None = None,
) -> Chip:
    """Load a bundled SoC or a file, and apply dotted `settings`. `runtimes` are the sections that it may have."""
    files: list[tuple[Path, bytes]] = []
    path = find_soc(name, beside)
    while True:
        is_bundled = str(path).startswith(_BUNDLED)
        content, document, parent = _read_bundled(path, note_input(path)) if is_bundled else _read(path)
        files.append((path, content))
        if parent is None:
            return _chip(tuple(files), json.dumps(settings or {}, default=str), runtimes, upgrade, sdk)
        path = parent
        with located(document.place("extends")):
            limits.check(len(files), limits.MAX_NESTING, "the number of extended files", "Merge some of them")
            # Resolving paths is slow, and a circle soon comes back to a file name, so compare the names first.
            if any(seen.name == path.name and seen.resolve() == path.resolve() for seen, _ in files):
                raise InputError(
                    f"'{document.tree['extends']}' leads back to this file", "Extend another SoC"
                )


def _read(path: Path) -> tuple[bytes, Document, Path | None]:
    """Return a SoC file's content, its document, and the file that it extends."""
    content = read_bytes(path, limits.MAX_FILE_BYTES)
    document = parsed_file(path, content)
    parent = document.tree.get("extends")
    with located(document.place("extends")):
        return content, document, None if parent is None else find_soc(str(parent), path.parent)


@lru_cache(maxsize=64)
def _read_bundled(path: Path, version: Version) -> tuple[bytes, Document, Path | None]:
    """A user's file has no such cache, because a script can edit it twice within one tick of the file's clock."""
    return _read(path)


def socs_with(runtime_key: str) -> list[str]:
    """Return the names of the bundled SoCs that have this runtime's section."""
    return [name for name in bundled_names("hw_models") if runtime_key in load_chip(name).runtimes]


@lru_cache(maxsize=64)
def _chip(
    files: tuple[tuple[Path, bytes], ...],
    settings_json: str,
    runtimes: tuple[str, ...] | None,
    upgrade: Upgrade,
    sdk: str | None,
) -> Chip:
    """Merge the files, base first, each with its SDK section and power mode. Then apply the settings."""
    documents = tuple(parsed_file(*file) for file in files)
    origins: dict[KeyPath, Origin] = {}
    releases = releases_in(reversed(documents))
    sdk = nearest_release(sdk, releases)
    tree: Tree = {"sdks": {name: {} for name in releases}}
    settings = json.loads(settings_json)
    named = (each.tree["power_mode"] for each in documents if "power_mode" in each.tree)
    mode = settings.pop("power_mode", next(named, None))
    for each in reversed(documents):
        own = {
            key: value for key, value in each.tree.items() if key not in ("extends", "sdks", "power_modes")
        }
        names = {"name": Path(each.name).stem, "also_called": []}  # names are not inherited
        with located(each.name):
            tree = _overlay(tree | names, take_origins(own, origins))
            tree = _overlay(tree, take_origins(sections_of(each).get(sdk or "") or {}, origins))
        if each is next((file for file in documents if "power_modes" in file.tree), None):
            tree, mode = _in_power_mode(tree, each, mode, origins)
    if mode is not None:
        if "power_modes" not in tree:
            raise InputError(f"{tree['name']} has no power modes", "Set its clocks", "power_mode")
        tree["power_mode"] = mode
    document: Document = _Merged(tree, documents[0].name, files=documents)
    document = replace(document, tree=upgrade(document, origins))
    for dotted, value in settings.items():
        with located(f"setting soc.{dotted}"):
            path = _setting_path(dotted, _expand_likes(document, {}))
        document = document.with_value(path, take_origins(value, origins, path, GIVEN), f"soc.{dotted}")
        document = replace(document, tree=upgrade(document, origins))
    document = replace(document, tree=_expand_likes(document, origins))
    sections = document.tree.keys() - Soc.model_fields.keys() if runtimes is None else runtimes
    soc = document.validate(Soc, {key: value for key, value in document.tree.items() if key not in sections})
    _check_names(soc, document)
    return Chip(soc, origins, document, sdk)


def _in_power_mode(tree: Tree, file: Document, mode: Any, origins: dict[KeyPath, Origin]) -> tuple[Tree, str]:
    """Apply a power mode to the file that lists it. A file that extends that one can still override it."""
    modes = file.tree["power_modes"]
    if not (modes and isinstance(modes, dict) and all(isinstance(each, dict) for each in modes.values())):
        raise InputError(
            "'power_modes' must give the figures of each mode",
            "Write it like power_modes: {15W: {ddr: {rate_mt_s: 4266}}}",
            file.place("power_modes"),
        )
    names = {spelling(name): name for name in modes}
    if (name := names.get(spelling(str(mode or next(iter(modes)))))) is None:
        cause = f"{Path(file.name).stem} has no power mode {brief(mode)}"
        raise InputError(cause, f"Choose from {', '.join(modes)}", "power_mode")
    listed: Tree = {each: {} for each in modes}
    return _overlay(tree, take_origins(modes[name], origins)) | {"power_modes": listed}, name


def _setting_path(dotted: str, tree: Tree) -> KeyPath:
    """Split a setting's path, and refuse an unknown engine or target.

    A setting may add one only as a whole, or with `like` or `engine`. Any other new name is a typing error.
    """
    path = split_path(dotted, tree)
    if len(path) > 2 and path[0] in ("engines", "targets") and path[2] not in ("like", "engine"):
        known = tree.get(str(path[0]))
        if isinstance(known, dict) and path[1] not in known:
            raise InputError(f"'{path[0]}' has no '{path[1]}'", suggest(str(path[1]), known, max_names=40))
    return path


def _overlay(base: Any, over: Any) -> Any:
    """Merge `over` into `base`. Mappings merge key by key, and an empty value removes a key."""
    if not isinstance(over, dict):
        return over
    base = base if isinstance(base, dict) else {}
    merged = base | {key: _overlay(base.get(key), value) for key, value in over.items()}
    return {key: value for key, value in merged.items() if value is not None}


def _expand_likes(document: Document, origins: dict[KeyPath, Origin]) -> Tree:
    """Resolve `like`. An engine starts as a copy of the one named. A target gets such a copy as its engine."""
    engines, targets = document.tree.get("engines"), document.tree.get("targets")
    if not (isinstance(engines, dict) and isinstance(targets, dict)):
        return document.tree
    engines, targets = dict(engines), {name: target for name, target in targets.items() if target is not None}
    target_called = {each: name for name in reversed(targets) for each in _spellings(name, targets[name])}
    for name, target in targets.items():
        if isinstance(target, dict) and "like" in target:
            model, own = target["like"], {key: value for key, value in target.items() if key != "like"}
            twin = targets.get(target_called.get(spelling(str(model))))
            # `like` names a target: copy its engine.
            if str(model) not in engines and twin and "engine" in twin:
                model = twin["engine"]
                own = {key: twin[key] for key in ("driver", "priority") if key in twin} | own
            engines[name] = _overlay({"like": model}, engines.get(name) or {})
            targets[name] = {"engine": name} | own

    paths_of: dict[object, list[KeyPath]] = defaultdict(list)  # of each engine's figures
    for path in origins:
        if len(path) > 1 and path[0] == "engines":
            paths_of[path[1]].append(path)

    max_figures = len(origins) + limits.MAX_COPIED_FIGURES

    def expand(name: str, seen: tuple[str, ...]) -> None:
        if not isinstance(engine := engines[name], dict) or "like" not in engine:
            return
        model = engine["like"]
        if (
            not isinstance(model, str)
            or model not in engines
            or model in seen
            or len(seen) > limits.MAX_NESTING
        ):
            section = "engines" if name in document.tree["engines"] else "targets"
            fix = suggest(str(model), set(engines) - set(seen))
            raise InputError(
                f"{brief(model)} is not an engine to copy", fix, document.place(section, name, "like")
            )
        expand(model, (*seen, model))
        if len(origins) + len(paths_of[model]) > max_figures:
            cause = f"'like' copies over the limit of {limits.MAX_COPIED_FIGURES:,} figures"
            raise InputError(cause, "Use fewer engines", document.place("engines"))
        engines[name] = _overlay(
            engines[model], {key: value for key, value in engine.items() if key != "like"}
        )
        for path in paths_of[model]:
            if (own_path := ("engines", name, *path[2:])) not in origins:
                origins[own_path] = origins[path]
                paths_of[name].append(own_path)

    for name in engines:
        expand(name, (name,))
    return document.tree | {"engines": engines, "targets": targets}


def _spellings(name: str, target: Any) -> list[str]:
    if not isinstance(target, dict):
        return []
    aliases = target.get("aliases")
    return [spelling(str(each)) for each in (name, *(aliases if isinstance(aliases, list) else ()))]


def _check_names(soc: Soc, document: Document) -> None:
    """Check that every engine and target that the file refers to exists."""
    first_with: dict[str, str] = {}
    for name, target in soc.targets.items():
        if (twin := first_with.setdefault(spelling(name), name)) != name:
            cause = f"'{name}' is another spelling of the target '{twin}'"
            raise InputError(cause, f"Call it '{twin}'", document.place("targets", name))
        for key, engine in (
            ("engine", target.engine),
            ("driver", target.core),
            *(("partners", each) for each in target.partners),
        ):
            if engine not in soc.engines:
                place = document.place("targets", name, key)
                raise InputError(f"there is no engine '{engine}'", suggest(engine, soc.engines), place)
    for name, each in soc.engines.items():
        for key in ("fallback", "host"):
            if (other := getattr(each.network, key, None)) and other not in soc.engines:
                place = document.place("engines", name, "network", key)
                raise InputError(f"there is no engine '{other}'", suggest(other, soc.engines), place)
    for key, name in soc.defaults.items():
        with located(document.place("defaults", key)):
            soc.target_name(name)
