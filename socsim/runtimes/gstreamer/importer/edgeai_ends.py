"""The inputs and outputs of an edgeai-gst-apps configuration, as parts of a launch line."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from socsim.errors import InputError, suggest
from socsim.hardware.loading import Chip
from socsim.runtimes.edgeai import Sized
from socsim.runtimes.gstreamer.launch.writing import quoted
from socsim.runtimes.gstreamer.soc import GStreamer

_TO_NV12 = "tiovxdlcolorconvert ! video/x-raw,format=NV12"
_IMAGES = {".jpg": "jpeg", ".png": "png"}
_CONTAINERS = {
    ".mp4": ("qtdemux", "mp4mux", "video/quicktime"),
    ".mov": ("qtdemux", "qtmux", "video/quicktime"),
    ".mkv": ("matroskademux", "matroskamux", "video/x-matroska"),
    ".avi": ("avidemux", "avimux", "video/x-msvideo"),
}
# Each sensor's name in TI's drivers, and the most significant bit of its samples.
_SENSORS = {
    "imx219": ("SENSOR_SONY_IMX219_RPI", 7),
    "imx390": ("SENSOR_SONY_IMX390_UB953_D3", 11),
    "ov2312": ("SENSOR_OV2312_UB953_LI", 9),
}
_CORRECTED_SIZE = 1920, 1080


def _rate(given: object) -> object:
    try:
        return float(Fraction(given)) if isinstance(given, str) else given
    except (ValueError, ZeroDivisionError):
        return given


class Input(Sized):
    source: str
    framerate: Annotated[float, BeforeValidator(_rate), Field(ge=0.01, le=1000)] | None = None
    format: Annotated[str, Field(pattern=r"^\w+$")] = "auto"
    pattern: str = "ball"
    loop: bool = False
    ldc: bool = False
    sensor: str = Field("imx219", alias="sen-id")
    subdevice: str = Field("/dev/v4l-subdev2", alias="subdev-id")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.source).suffix.lower()

    @property
    def is_images(self) -> bool:
        return self.suffix in _IMAGES


class Output(Sized):
    sink: Annotated[str, Field(min_length=1)] = "kmssink"
    overlay: Literal["graph", "text"] | None = Field(None, alias="overlay-perf-type")
    encoding: Literal["h264", "mp4", "jpeg"] = "h264"
    bitrate: Annotated[int, Field(ge=1, lt=2**31)] = 10_000_000
    gop_size: Annotated[int, Field(ge=0, lt=2**31)] = Field(30, alias="gop-size")
    host: str = "0.0.0.0"
    port: int = 8081
    connector: int | None = None


class SourceChain(NamedTuple):
    """The elements from a source up to NV12 pictures."""

    chain: str
    size: tuple[int, int]
    caps: str  # the source's caps, if the launch line cannot state them
    note: str = ""


def source_chain(name: str, given: Input, visses: Iterator[str], ldcs: Iterator[str]) -> SourceChain:
    size, source, location = (given.width, given.height), given.source, f"location={quoted(given.source)}"
    rate = Fraction(given.framerate or (1 if given.is_images else 30)).limit_denominator(1001)
    sized = f"width={given.width},height={given.height}"
    fields = f"{sized},framerate={rate.numerator}/{rate.denominator}"
    if source.startswith("/dev/video"):
        return _camera(f"v4l2src name={name} device={quoted(source)}", given, fields, visses, ldcs)
    if source == "videotestsrc":
        format = "NV12" if given.format == "auto" else given.format
        test = (
            f"videotestsrc name={name} pattern={quoted(given.pattern)} ! video/x-raw,{fields},format={format}"
        )
        return SourceChain(test if format == "NV12" else f"{test} ! {_TO_NV12}", size, "")
    if source.startswith("rtsp"):
        chain = f"rtspsrc name={name} {location} latency=0 ! rtph264depay ! {_decoder('h264')}"
        return SourceChain(chain, size, f"application/x-rtp,{fields}")
    looped = f"multifilesrc name={name} {location} loop={str(given.loop).lower()}"
    if kind := _IMAGES.get(given.suffix):
        chain = (
            f"{looped} caps=image/{kind},{fields} ! {kind}dec ! videoscale ! video/x-raw,{sized} ! {_TO_NV12}"
        )
        return SourceChain(
            chain, size, "", f"The pictures of '{name}' are assumed to be {given.width}x{given.height}."
        )
    if given.suffix in (".h264", ".h265"):
        return SourceChain(
            f"{looped} ! {_decoder(given.suffix[1:])}", size, f"video/x-{given.suffix[1:]},{fields}"
        )
    if given.suffix not in _CONTAINERS:
        endings = ", ".join([*_IMAGES, ".h264", ".h265", *_CONTAINERS])
        fix = f"Give a /dev/video camera, an rtsp or http address, videotestsrc, or a file that ends in {endings}"
        raise InputError(f"'{source}' is not a source that TI's applications accept", fix)
    demuxer, _, media = _CONTAINERS[given.suffix]
    reader = "souphttpsrc" if source.startswith("http") else "filesrc"
    decoder = _decoder(given.format) if given.format in ("h264", "h265") else f"decodebin ! {_TO_NV12}"
    note = (
        ""
        if given.format in ("h264", "h265")
        else f"'{name}' states no format, and is assumed to hold H.264."
    )
    return SourceChain(
        f"{reader} name={name} {location} ! {demuxer} ! {decoder}", size, f"{media},{fields}", note
    )


def _decoder(standard: str) -> str:
    """TI lets only its H.264 decoder write into OpenVX memory."""
    mode = " capture-io-mode=5" if standard == "h264" else ""
    return f"{standard}parse ! v4l2{standard}dec{mode} ! tiovxmemalloc pool-size=12 ! video/x-raw,format=NV12"


def _camera(
    camera: str, given: Input, fields: str, visses: Iterator[str], ldcs: Iterator[str]
) -> SourceChain:
    size = given.width, given.height
    if given.format == "jpeg":
        return SourceChain(f"{camera} io-mode=2 ! image/jpeg,{fields} ! jpegdec ! {_TO_NV12}", size, "")
    if not given.format.startswith(("rggb", "bggi")):
        format = given.format if given.format in ("NV12", "UYVY") else "YUY2"
        chain = f"{camera} ! video/x-raw,{fields},format={format}"
        note = "" if given.format == format else f"The camera {given.source} is assumed to give YUY2."
        return SourceChain(chain if format == "NV12" else f"{chain} ! {_TO_NV12}", size, "", note)
    if given.sensor not in _SENSORS:
        raise InputError(
            f"TI's applications know no sensor '{given.sensor}'", suggest(given.sensor, _SENSORS)
        )
    sensor, top_bit = _SENSORS[given.sensor]
    tuning = f"/opt/imaging/{given.sensor}/linear"
    chain = (
        f"{camera} io-mode=5 ! queue leaky=2 ! video/x-bayer,{fields},format={given.format} "
        f"! tiovxisp target={next(visses)} sensor-name={sensor} dcc-isp-file={tuning}/dcc_viss.bin "
        f"format-msb={9 if given.format.endswith('10') else top_bit} sink_0::dcc-2a-file={tuning}/dcc_2a.bin "
        f"sink_0::device={quoted(given.subdevice)} ! video/x-raw,format=NV12"
    )
    if not given.ldc:
        return SourceChain(chain, size, "")
    width, height = _CORRECTED_SIZE
    correction = f"tiovxldc target={next(ldcs)} dcc-file={tuning}/dcc_ldc.bin sensor-name={sensor}"
    return SourceChain(
        f"{chain} ! {correction} ! video/x-raw,format=NV12,width={width},height={height}", (width, height), ""
    )


def sink_chain(name: str, given: Output, chip: Chip, sync: bool) -> str:
    """Return the elements from NV12 pictures up to a sink. With `sync`, the sink waits for each time stamp."""
    section, suffix = chip.section(GStreamer), PurePosixPath(given.sink).suffix.lower()
    file, timing = f"name={name} location={quoted(given.sink)}", f"sync={str(sync).lower()}"
    overlay = f"queue ! tiperfoverlay overlay-type={given.overlay} ! " if given.overlay else ""
    controls = f"video_bitrate={given.bitrate},video_gop_size={given.gop_size}"
    h264 = f"v4l2h264enc extra-controls=controls,frame_level_rate_control_enable=1,{controls} ! h264parse"
    if given.sink == "kmssink":
        mode = "" if section.console else " force-modesetting=true"
        connector = f" connector-id={given.connector}" if given.connector else ""
        return f"{overlay}kmssink name={name} driver-name=tidss {timing}{mode}{connector}"
    if given.sink == "remote":
        packets = {
            "h264": f"{h264} ! rtph264pay",
            "mp4": f"{h264} ! mp4mux fragment-duration=1",
            "jpeg": f"{section.edgeai.jpeg_encoder} ! multipartmux boundary=spionisto ! rndbuffersize max=65000",
        }[given.encoding]
        return (
            f"{overlay}{packets} ! udpsink name={name} host={quoted(given.host)} port={given.port} {timing}"
        )
    if suffix == ".jpg":
        return f"{section.edgeai.jpeg_encoder} ! multifilesink {file}"
    if suffix in _CONTAINERS:
        return f"{overlay}{h264} ! {_CONTAINERS[suffix][1]} ! filesink {file}"
    if not given.sink.split()[0].isidentifier():
        fix = f"Give kmssink, remote, another sink's name, or a file that ends in .jpg, {', '.join(_CONTAINERS)}"
        raise InputError(f"'{given.sink}' is not a sink that TI's applications accept", fix)
    return overlay + given.sink
