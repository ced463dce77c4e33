"""A plan's depth, buffer counts and targets, as C to paste into a TIOVX application."""

from __future__ import annotations

import re
import textwrap

from socsim.hardware.soc import Soc
from socsim.plan.refusals import in_force, is_vendor_target
from socsim.runtimes.tiovx.export.indices import output_index
from socsim.runtimes.tiovx.plan.model import GraphPlan, TiovxPlan
from socsim.runtimes.tiovx.plan.refusals import BUFFER_RULES, node_refusals
from socsim.runtimes.tiovx.spec import GraphSpec

# The targets for which TI's headers have a macro of the same name.
_HAS_MACRO = re.compile(
    r"DSP[12]|DSP_C7_[1-4](_PRI_[1-8])?|MPU_[0-3]|MCU[1-4](_[01])?|CAPTURE[0-9]+|DISPLAY(_M2M)?[1-4]|CSITX2?"
    r"|VPAC[123]?_(VISS1|LDC1|MSC[12]|NF|FC)|DMPAC_(DOF|SDE)"
)
_UNKNOWN = "SOCSIM_SET_THIS_INDEX"
_MAX_NAME_LENGTH = 40


def c_settings(plan: TiovxPlan) -> str:
    """Write one function per graph, to call before vxVerifyGraph, and a macro for each queue's size."""
    names: set[str] = set()
    parts = [
        _Writer(plan, graph, declared, names).text()
        for graph, (_, _, declared) in zip(plan.graphs, plan.spec.each_graph(), strict=True)
    ]
    lines = [
        f"/* Settings for {_quoted(plan.workload.name)} on {_quoted(plan.chip.soc.name)}, from socsim. */",
        "",
        "#include <TI/tivx.h>",
    ]
    for refusal in plan.refusals:
        lines += ["", _paragraph(_safe_in_comment(refusal.note))]
    if any(f" {_UNKNOWN} " in part for part in parts):
        lines += [
            "",
            "/* TO DO: replace each use of this with the parameter's index. Until then TIOVX refuses the call. */",
            f"#define {_UNKNOWN} 0xFFFFu",
        ]
    return "\n\n".join(["\n".join(lines), *parts]) + "\n"


class _Writer:
    def __init__(self, plan: TiovxPlan, graph: GraphPlan, spec: GraphSpec, names: set[str]) -> None:
        self.plan, self.graph, self.spec, self.names = plan, graph, spec, names
        self.prefix = f"socsim_{graph.name}" if plan.graphs[1:] else "socsim"
        self.macros: list[str] = []
        taken: set[str] = set()
        # The ending keeps a name clear of C's keywords, and of the headers' types and macros.
        self.handles = {name: _identifier(name, taken, "_node") for name in graph.nodes}
        self.left_out = {name: why for name in graph.nodes if (why := self._why_left_out(name))}

    def _why_left_out(self, name: str) -> str | None:
        soc, node = self.plan.chip.soc, self.graph.nodes[name]
        if in_force(soc, node_refusals(self.plan, self.graph, node)):
            return "a board would refuse it"
        if (target := self.plan.tasks[node.task].placed_on) not in soc.targets:
            return "it only waits for its period, which is the host's job"
        outside = soc.rules.outside.get(target)
        return outside and f"it stands for {outside}, outside TIOVX"

    def text(self) -> str:
        graph = self.graph
        self._add_remarks()
        self._add_queue_sizes()
        calls, unused = [], []
        if graph.host.loop == "process":
            unused.append("    (void)graph; /* vxProcessGraph runs one frame at a time */")
        else:
            calls.append(f"tivxSetGraphPipelineDepth(graph, {graph.depth}u)")
        for name, node in graph.nodes.items():
            if name not in self.left_out:
                target = _target(self.plan.chip.soc, self.plan.tasks[node.task].placed_on)
                calls.append(f"vxSetNodeTarget({self.handles[name]}, VX_TARGET_STRING, {target})")
        if not any(each.rule in BUFFER_RULES for each in self.plan.refusals):
            calls += self._buffer_calls()
        arguments = ["    vx_graph graph"]
        for name, handle in self.handles.items():
            remark = "" if handle in (name, f"{name}_node") else f" /* {_quoted(name)} */"
            arguments.append(f"    vx_node {handle}{remark}")
        return "\n".join(
            [
                *self.macros,
                "/* Call this after creating the nodes, and before vxVerifyGraph. */",
                f"vx_status {_identifier(self.prefix, self.names, '_apply_settings')}(",
                ",\n".join(arguments) + ")",
                "{",
                "    vx_status status = VX_SUCCESS;",
                "",
                *unused,
                *(
                    f"    (void){self.handles[name]}; /* no settings: {_safe_in_comment(why)} */"
                    for name, why in self.left_out.items()
                ),
                *(f"    if (status == VX_SUCCESS) status = {call};" for call in calls),
                "    return status;",
                "}",
            ]
        )

    def _add_remarks(self) -> None:
        """Add comments on what the program must do itself, because no call can set it."""
        graph, remarks = self.graph, []
        for declared, spec in self.spec.nodes.items():
            parts = graph.parts(declared)
            if parts[1:]:
                shares = ", ".join(
                    f"{self.handles[part.name]} {_items(part.items or range(0))}" for part in parts
                )
                remarks.append(
                    f"{_quoted(declared)} is {len(parts)} nodes. Give each its own items of the object arrays, "
                    f"and replicate it over them: {shares}."
                )
            if spec.every > 1:
                remarks.append(
                    f"{_quoted(declared)} works on one frame in {spec.every}, and returns at once on the others."
                )
        for link in graph.links:
            which = "the newest" if link.newest else "each one"
            among = f" of one frame in {link.every}" if link.every > 1 else ""
            remarks.append(
                f"{_quoted(link.name)} is {_quoted(str(link))}, a parameter of both graphs. Dequeue its buffers "
                f"there, and enqueue {which}{among} here. Enqueue each there again when no graph holds it."
            )
        for remark in remarks:
            self.macros += [_paragraph(remark), ""]

    def _add_queue_sizes(self) -> None:
        objects = self.graph.objects
        names = [*self.graph.host.queues, *(name for name, each in objects.items() if each.is_shared)]
        if not names:
            return
        self.macros.append(
            "/* The graph parameters' queues: each refs_list_size for vxSetGraphScheduleConfig. */"
        )
        for position, name in enumerate(dict.fromkeys(names)):
            known = self.spec.data[name].graph_index if name in self.spec.data else None
            where = f"graph parameter {known}" if known is not None else f"queue {position}"
            buffers = self.plan.owned(self.graph, name).buffers
            self._define(name, "_QUEUE_SIZE", f"{buffers}u", f"{_quoted(name)}, {where}")
        self.macros.append("")

    def _buffer_calls(self) -> list[str]:
        """List the calls that set buffer counts. A count of one is set too, to replace any earlier count."""
        graph, calls, defined = self.graph, [], len(self.macros)
        for node in graph.nodes.values():
            written = [ref.name for ref in node.outputs]
            for name in () if node.name in self.left_out else dict.fromkeys(written):
                each = graph.objects[name]
                is_queued = each.is_shared or name in graph.host.queues
                if graph.host.loop == "process" or is_queued or not each.free_buffers:
                    continue
                index = self.spec.data[name].node_index if name in self.spec.data else None
                if index is None:
                    index = output_index(node, written.index(name))
                remark = f"{_quoted(name)}, among the parameters of {_quoted(node.name)}"
                macro = self._define(name, "_INDEX", _UNKNOWN if index is None else f"{index}u", remark)
                calls.append(
                    f"tivxSetNodeParameterNumBufByIndex({self.handles[node.name]}, {macro}, {each.buffers}u)"
                )
        if len(self.macros) > defined:
            self.macros.append("")
        return calls

    def _define(self, name: str, ending: str, value: str, remark: str) -> str:
        macro = _identifier(f"{self.prefix}_{name}".upper(), self.names, ending)
        self.macros.append(f"#define {macro} {value} /* {remark} */")
        return macro


def _identifier(name: str, taken: set[str], ending: str) -> str:
    """Make a C identifier that is not in `taken`, and add it there."""
    stem = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[: 2 * _MAX_NAME_LENGTH].removesuffix(ending)
    if not stem[:1].isalpha() or stem.lower() in ("vx", "tivx"):
        stem = f"n{stem}"
    candidate, number = stem + ending, 1
    while candidate in taken or candidate == _UNKNOWN:
        number += 1
        candidate = f"{stem}_{number}{ending}"
    taken.add(candidate)
    return candidate


def _target(soc: Soc, name: str) -> str:
    if is_vendor_target(soc, name) and _HAS_MACRO.fullmatch(macro := name.replace("DSS_M2M", "DISPLAY_M2M")):
        return f"TIVX_TARGET_{macro}"
    safe = (
        chr(byte) if re.fullmatch(rb"[\w -]", bytes([byte])) else f"\\{byte:03o}"
        for byte in name.encode(errors="replace")
    )
    return f'"{"".join(safe)}"'


def _items(items: range) -> str:
    return f"has items {items[0]} to {items[-1]}" if items[1:] else f"has item {items[0]}"


def _paragraph(text: str) -> str:
    return "/* " + "\n   ".join(textwrap.wrap(text, 110)) + " */"


def _quoted(name: str) -> str:
    return f"'{_safe_in_comment(name[: 2 * _MAX_NAME_LENGTH])}'"


def _safe_in_comment(text: str) -> str:
    """Remove whatever could open or end a C comment, join lines or form a trigraph."""
    text = "".join(each if each.isprintable() and each != "\\" else " " for each in text)
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", text)
