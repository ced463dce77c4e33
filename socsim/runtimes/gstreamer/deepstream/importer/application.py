"""Turn an application's groups into the parts of a pipeline.

This covers deepstream-app, the sample applications, and the parallel inference application. A GIE is DeepStream's
name for one nvinfer instance.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from socsim.data import limits
from socsim.data.validation import KeyPath
from socsim.errors import InputError, located
from socsim.runtimes.gstreamer.deepstream.importer.draft import Draft
from socsim.runtimes.gstreamer.deepstream.importer.input_files import InputFiles
from socsim.runtimes.gstreamer.deepstream.importer.logs import assign_logs
from socsim.runtimes.gstreamer.deepstream.importer.outputs import add_outputs
from socsim.runtimes.gstreamer.deepstream.importer.sources import add_muxer, add_objects, add_sources
from socsim.runtimes.gstreamer.deepstream.spec import MAX_SECONDARIES
from socsim.runtimes.gstreamer.elements.nvidia.files.config import Config, Group, read_nvinfer
from socsim.runtimes.gstreamer.elements.nvidia.files.gie import GieFile, read_gie
from socsim.runtimes.gstreamer.elements.nvidia.files.tracker import read_tracker
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import read_tracks

_SECONDARIES = r"secondary-gie-?[0-9]*"
_SECONDARY_MODE = 2


class _Branch(NamedTuple):
    """One primary GIE, and the groups of the elements that follow it."""

    path: KeyPath  # in the workload
    primary: Group | None
    tracker: Group | None
    analytics: bool
    secondaries: list[Group]


def add_application(draft: Draft, app: Config, given: InputFiles) -> None:
    add_sources(draft, app)
    add_objects(draft, given.tracks)
    mux_batch_size = add_muxer(draft, app)
    branches = _branches(draft, app)
    groups = {(*each.path, "primary"): each.primary for each in branches if each.primary}
    groups |= {
        (*each.path, "secondaries", group.name): group for each in branches for group in each.secondaries
    }
    gies = _gies(draft, groups)
    assign_logs(draft, list(gies.values()), given.logs)
    for branch in branches:
        own = {path: gie for path, gie in gies.items() if path[: len(branch.path)] == branch.path}
        if primary := own.pop(path := (*branch.path, "primary"), None):
            draft.include(path, found := read_gie(primary, draft.relative))
            default_batch_size = 1 if primary.properties.entries else mux_batch_size
            if found.tree.setdefault("batch-size", default_batch_size) == mux_batch_size:
                del found.tree["batch-size"]  # so that it follows the muxer's
        _add_tracker(draft, branch, tracked_already=bool(given.tracks))
        if branch.analytics:
            draft.put((*branch.path, "analytics"), True)
        for path, gie in own.items():
            _add_secondary(draft, path, gie)
    add_outputs(draft, app)


def add_default_pipeline(draft: Draft, given: InputFiles) -> None:
    """Build a default pipeline when there are only nvinfer files, logs or tracks."""
    streams = sum(len(read_tracks(path)) for path in given.tracks) or 1
    draft.put(("sources", "camera"), {"count": streams, "size": "1920x1080", "period": "30fps"}, "ASSUMED")
    draft.notes.append(
        "Without an application's configuration, cameras of 1920x1080 at 30 fps and a tracker are assumed."
    )
    add_objects(draft, given.tracks)
    primary, *secondaries = gies = _gies_without_application(draft)
    assign_logs(draft, gies, given.logs)
    draft.include(("primary",), read_gie(primary, draft.relative))
    if settings := draft.only_unassigned(lambda config: config.role == "tracker", "the tracker's file"):
        draft.include(
            ("tracker",), read_tracker(Group("tracker", draft.out.parent), settings, not given.tracks)
        )
    for gie in secondaries:
        _add_secondary(draft, ("secondaries", gie.name), gie)


def _branches(draft: Draft, app: Config) -> list[_Branch]:
    primaries = app.enabled(r"primary-gie[0-9]+")
    with located(app.path):
        networks = len(primaries) + len(app.enabled(_SECONDARIES))
        limits.check(networks, 1 + MAX_SECONDARIES, "the number of networks", "Enable fewer")
    if app.enabled("primary-gie") or not primaries:
        primary, secondaries = _first(app.enabled("primary-gie")), app.enabled(_SECONDARIES)
        if secondaries and not primary:
            cause = f"no [primary-gie] is enabled, so [{secondaries[0].name}] has no objects to work on"
            raise InputError(cause, "Set enable=1 in it", str(app.path))
        if not primary:
            draft.notes.append("No [primary-gie] is enabled, so the pipeline runs no network.")
        analytics = bool(app.enabled("nvds-analytics|analytics"))
        return [_Branch((), primary, _first(app.enabled("tracker")), analytics, secondaries)]
    numbers = {primary.name.removeprefix("primary-gie") for primary in primaries}
    for name, group in app.groups.items():  # the groups of a branch that is off
        if (found := re.fullmatch("(?:tracker|secondary-gie)([0-9]+)", name)) and found[1] not in numbers:
            group.read |= set(group.entries)
    return [_parallel_branch(draft, app, primary, len(primaries)) for primary in primaries]


def _parallel_branch(draft: Draft, app: Config, primary: Group, count: int) -> _Branch:
    """Collect the groups that have the primary's number. Each may name a file that holds the real groups."""

    def groups_of(pattern: str, inner: str) -> list[Group]:
        outer = app.enabled(pattern + number)
        if not (outer and outer[0].text("cfg-file-path")):
            return outer
        if config := draft.named_config(outer[0], "cfg-file-path"):
            return config.enabled(inner)
        draft.notes.append(f"{outer[0].text('cfg-file-path')} of [{outer[0].name}] was not found.")
        return outer

    number = primary.name.removeprefix("primary-gie")
    streams = sum(source["count"] for source in draft.tree["sources"].values())
    branch = app.group(f"branch{number}")
    chosen = sorted({int(each) for each in branch.numbers("src-ids") if 0 <= each < streams})
    takes_some = 0 < len(chosen) < streams
    path = ("branches", f"branch{number}") if count > 1 or takes_some else ()
    if takes_some:
        draft.copy((*path, "streams"), chosen, branch, "src-ids")
    tracker, analytics = _first(groups_of("tracker", "tracker")), bool(app.enabled(f"nvds-analytics{number}"))
    return _Branch(path, primary, tracker, analytics, groups_of("secondary-gie", _SECONDARIES))


def _first(groups: list[Group]) -> Group | None:
    return groups[0] if groups else None


def _gies(draft: Draft, groups: dict[KeyPath, Group]) -> dict[KeyPath, GieFile]:
    keys = {path: group.key_of("config-file", "config-file-path") for path, group in groups.items()}
    named = {path: draft.named_config(group, keys[path], read_nvinfer) for path, group in groups.items()}
    gies: dict[KeyPath, GieFile] = {}
    for path, group in groups.items():
        is_primary = path[-1] == "primary"
        config = named[path] or _file_under_other_name(draft, group, is_primary)
        if config is None:
            draft.notes.append(
                f"The nvinfer file of [{group.name}], {group.text(keys[path]) or 'unnamed'}, was not found: "
                f"a {'detector' if is_primary else 'synchronous classifier'} is assumed. "
                "Give the file as another argument."
            )
        properties = config.group("property") if config else Group("property", group.folder)
        branch = f"{path[1]}-" if path[0] == "branches" else ""
        if is_primary:
            gies[path] = GieFile(f"{branch}primary", True, group, properties)
        else:
            name = _name(branch + group.name, properties, [gie.name for gie in gies.values()])
            gies[*path[:-1], name] = GieFile(name, False, group, properties)
    return gies


def _file_under_other_name(draft: Draft, group: Group, is_primary: bool) -> Config | None:
    return draft.only_unassigned(
        lambda config: config.role == "nvinfer" and _is_secondary(config) != is_primary,
        f"the nvinfer file of [{group.name}]",
    )


def _gies_without_application(draft: Draft) -> list[GieFile]:
    """Make a GIE of each nvinfer file. The primary comes first."""
    here, files = draft.out.parent, [config for config in draft.unassigned if config.role == "nvinfer"]
    primaries = [draft.use(config) for config in [each for each in files if not _is_secondary(each)][:1]]
    secondaries = [draft.use(config).group("property") for config in files if _is_secondary(config)]
    group = Group("primary-gie", here)
    if not primaries and (
        wanted := [id for each in secondaries if (id := each.integer("operate-on-gie-id")) > 0]
    ):
        group.entries["gie-unique-id"] = str(min(wanted)), ""
    gies = [GieFile("primary", True, group, primaries[0].group("property") if primaries else Group("", here))]
    for index, properties in enumerate(secondaries):
        name = _name(f"secondary-gie{index}", properties, [gie.name for gie in gies])
        gies.append(GieFile(name, False, Group(name, here), properties))
    if not files:
        group = Group("classifier", here, {"batch-size": ("16", "")})
        gies.append(GieFile("classifier", False, group, Group("", here)))
        draft.notes.append("Assumed: one synchronous classifier, with a batch size of 16.")
    return gies


def _is_secondary(config: Config) -> bool:
    """deepstream-app sets the mode itself, so many files leave it out."""
    properties = config.group("property")
    if properties.text("process-mode"):
        return properties.integer("process-mode") == _SECONDARY_MODE
    return properties.integer("operate-on-gie-id") > 0


def _name(group_name: str, properties: Group, taken: list[str]) -> str:
    """Name a secondary after its classifier-type if it has one, or else after its group."""
    name = re.sub(r"[^\w-]", "_", properties.text("classifier-type"))
    return name if name and name not in taken else group_name


def _add_secondary(draft: Draft, path: KeyPath, gie: GieFile) -> None:
    draft.include(path, found := read_gie(gie, draft.relative))
    primary_id = draft.tree.get("primary", {}).get("gie-unique-id")
    if primary_id and found.tree.get("gie-unique-id") == primary_id:
        del found.tree["gie-unique-id"]
        draft.notes.append(f"'{gie.name}' has the primary's gie-unique-id, and gets another here.")
    is_classifier = found.tree.get("network-type", 1) == 1 and "labelfile-path" in found.tree
    if is_classifier and (model := gie.properties.file("onnx-file")):
        setting = f"{'.'.join(map(str, path))}.classifier={draft.relative(model)}"
        draft.notes.append(f"To run the model of '{gie.name}' on pixels, add --set {setting} --pixels N.")


def _add_tracker(draft: Draft, branch: _Branch, tracked_already: bool) -> None:
    """Add the tracker.

    Tracks from a file already show the tracker's probation and lost ids, so its ages are not set.
    """
    path = (*branch.path, "tracker")
    if branch.tracker is None:
        draft.put((*path, "enable"), False)
        return
    settings = draft.named_config(branch.tracker, "ll-config-file") or draft.only_unassigned(
        lambda config: config.role == "tracker", "the tracker's file"
    )
    draft.include(path, read_tracker(branch.tracker, settings, with_ages=not tracked_already))
