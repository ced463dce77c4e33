"""What GStreamer itself makes of launch lines. Debian's Python runs this: JSON in, JSON out."""

import json
import os
import shlex
import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # noqa: E402

VALUES = ("max-size-buffers", "max-size-time", "leaky", "sleep-time", "sync", "num-buffers", "xpos")


def values(owner):
    found = {
        each.name: owner.get_property(each.name) for each in owner.list_properties() if each.name in VALUES
    }
    return {key: getattr(value, "value_nick", value) for key, value in found.items()}


def peer_of(pad):
    """Through the ghost pads of bins."""
    peer = pad.get_peer()
    while isinstance(peer, Gst.ProxyPad):
        peer = peer.get_internal().get_peer()
    return peer


def caps_of(pad):
    caps = pad.get_current_caps()
    fields = caps.get_structure(0)
    rate = fields.get_fraction("framerate")
    return [fields.get_int("width")[1], fields.get_int("height")[1], rate[1] / rate[2]]


def describe(line):
    """None for a line that does not run to its end."""
    try:
        pipeline = Gst.parse_launchv_full(shlex.split(line), None, Gst.ParseFlags.FATAL_ERRORS)
    except (GLib.Error, ValueError):
        return None
    if not isinstance(pipeline, Gst.Bin):
        return None
    elements = [each for each in pipeline.iterate_recurse() if not isinstance(each, Gst.Bin)]
    if not all(each.pads and all(map(peer_of, each.pads)) for each in elements):
        return None
    if any(not (each.sinkpads or "src" in each.get_factory().name) for each in elements):
        return None
    pipeline.set_state(Gst.State.PLAYING)
    message = pipeline.get_bus().timed_pop_filtered(
        10 * Gst.SECOND, Gst.MessageType.EOS | Gst.MessageType.ERROR
    )
    if not message or message.type != Gst.MessageType.EOS:
        return None
    return {
        each.name: {
            "factory": each.get_factory().name,
            "values": values(each),
            "outputs": {
                pad.name: [
                    f"{peer_of(pad).get_parent().name}.{peer_of(pad).name}",
                    values(peer_of(pad)),
                    caps_of(pad),
                ]
                for pad in each.srcpads
            },
        }
        for each in elements
    }


Gst.init(None)
for name in ("videotestsrc", "compositor", "videoscale", "videorate", "queue"):
    Gst.ElementFactory.find(name).load()
for each_line in json.load(sys.stdin):
    if os.fork() == 0:  # as GStreamer numbers the elements of a whole process
        print(json.dumps(describe(each_line)), flush=True)
        os._exit(0)
    if os.wait()[1]:
        print("null", flush=True)
