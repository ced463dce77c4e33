"""The settings of the muxer, nvinfer and the tracker, checked. Keys are spelled as in DeepStream."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, WithJsonSchema

from socsim.data.documents import Section
from socsim.data.paths import FileOrName, FilePath, FilePaths, path_or_name
from socsim.data.units import Bytes, Count, PeriodNs, Size, TimeNs, parse_time_ns, parsed_by
from socsim.runtimes.gstreamer.elements.nvidia.presets import Kind
from socsim.workload.devices import DeviceClock

MAX_STREAMS = 256
MAX_BATCH = 1024  # nvinfer's own limit
MAX_IN_VIEW = 1000  # objects of generated traffic
NEVER = 2**31 - 1  # nvinfer's default interval
DETECTOR, CLASSIFIER = 0, 1  # values of network-type


def as_list(given: Any) -> Any:
    """A list, one item, or DeepStream's `0;2;`."""
    if isinstance(given, str):
        return [item.strip() for item in given.split(";") if item.strip()]
    return [given] if isinstance(given, int | float) else given or ()


def _by_batch(given: Any) -> Any:
    return given if isinstance(given, dict) else {1: given}


def _timeout_ns(given: Any) -> int | None:
    return None if given in (None, -1, "-1", "never") else parse_time_ns(given)


def _not_zero(time_ns: int) -> int:
    if not time_ns:
        raise ValueError("The time must be at least 1ns. Write it like 2ms or 500us")
    return time_ns


LastingNs = Annotated[TimeNs, AfterValidator(_not_zero)]
Release = Annotated[
    float, Field(ge=4, lt=10), BeforeValidator(lambda given: ".".join(str(given).split(".")[:2]))
]  # 6.0.1 is 6.0
Whole = Annotated[int, Field(ge=0, le=2**32 - 1)]
BatchSize = Annotated[Count, Field(le=MAX_BATCH)]
Streams = Annotated[Count, Field(le=MAX_STREAMS)]
ComputeHw = Literal[0, 1, 2]  # the default, the GPU or the VIC
Fps = Annotated[float, Field(ge=1e-3, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]
Level = Annotated[float, Field(ge=-1e6, le=1e6)]
Timeout = Annotated[int | None, parsed_by(_timeout_ns), WithJsonSchema({"type": ["string", "integer"]})]
TimeByBatch = Annotated[
    dict[BatchSize, LastingNs],
    BeforeValidator(_by_batch),
    Field(min_length=1),
    WithJsonSchema({"type": ["string", "object"], "description": "2ms, or {1: 2ms, 16: 9ms}"}),
]
Classify = Annotated[Any, BeforeValidator(path_or_name), WithJsonSchema({"type": "string"})]


class Part(Section):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))


class Traffic(Part):
    """Objects come at random, grow as they near the camera, and leave."""

    objects: Annotated[float, Field(ge=0, le=MAX_IN_VIEW)] = 6  # in view, on average
    stay_ns: LastingNs = Field(4 * 10**9, alias="stay")  # on average
    size: Size = (160, 130)  # on arrival, on average
    growth: Annotated[float, Field(ge=0.05, le=20)] = 2.0  # of each side, from arrival to leaving
    # The share of each class.
    classes: Annotated[tuple[Annotated[float, Field(ge=0, le=1e6)], ...], BeforeValidator(as_list)] = (1.0,)


class Outage(Part):
    """A camera sends nothing for a time."""

    at_ns: TimeNs = Field(alias="at")
    for_ns: LastingNs | None = Field(None, alias="for")  # without it, the camera never comes back


class VideoSource(Part, DeviceClock):
    # Streams of this kind. Their phases are spread evenly, unless `phase` is given.
    count: Streams = 1
    size: Size = (1920, 1080)
    period_ns: PeriodNs = Field(33_333_333, alias="period")
    # A camera drops frames when its `buffers` and its `latency` are full. With false it is a file, which is
    # read as fast as the pipeline takes it.
    live: bool = True
    codec: Literal["h264", "h265", "jpeg", "raw"] = "h264"
    latency_ns: TimeNs | None = Field(None, alias="latency")  # of an RTSP stream's jitter buffer
    # Every frame is decoded, and each Nth goes on.
    drop_frame_interval: Annotated[int, Field(ge=0, le=30)] = 0
    outages: tuple[Outage, ...] = ()
    buffers: Annotated[Count, Field(le=1024)] = 4  # frames that may wait for the muxer
    tracks: FilePath | None = None  # a MOT or KITTI file, or a folder of DeepStream's KITTI files
    traffic: Traffic | None = None  # generated objects, if there are no `tracks`
    pictures: FilePaths = ()  # the frames, for a run with pixels


class Muxer(Part):
    batch_size: BatchSize | None = None  # by default, the number of streams
    timeout_ns: Timeout = Field(None, alias="batched-push-timeout")  # by default `never`
    size: Size | None = None  # by default, that of the first source
    buffer_pool_size: Annotated[Whole, Field(le=1024)] = 4
    live_source: bool = False  # a batch takes at most one frame of each source
    compute_hw: ComputeHw = 0
    new: bool = False  # the muxer of USE_NEW_NVSTREAMMUX=yes, which alone has the keys below
    adaptive_batching: bool = True
    max_same_source_frames: BatchSize = 1
    max_fps_control: bool = False
    overall_min_fps: Fps = 5
    overall_max_fps: Fps = 120


class Network(Part):
    """Its time is from the first of `time`, `trtexec`, `model` and `published` that is given."""

    # Measured: one time for batch 1, or by batch size, as in {1: 2ms, 16: 9ms}.
    time: TimeByBatch | None = None
    trtexec: FilePaths = ()  # logs; each run's mean GPU compute time is used
    timed_model: str = Field("", alias="trtexec-model")  # the name that picks a run, in logs of several
    model: FileOrName | None = None  # an ONNX or TFLite file, or a name in the library
    published: str | None = None  # a name from `socsim list networks`
    # Multiplies the time, for a network that only resembles the named one. The result counts as assumed.
    scale: Annotated[float, Field(ge=1e-3, le=1e3)] | None = None
    input: Size | None = None  # by default the log's or the model's, or else 224x224
    output_bytes: Bytes | None = Field(None, alias="output")  # the size of one image's output
    # The network's own DDR traffic for one image. A measured network has none without it.
    ddr_bytes: Bytes | None = Field(None, alias="ddr")
    parse_ns: TimeNs | None = Field(None, alias="parse")  # the parser's CPU time for one image
    latency_ns: TimeNs = Field(0, alias="latency")  # a wait for each result, which holds no engine


class Gie(Part):
    """What every nvinfer instance has."""

    network: Network
    plugin_type: Literal[0, 1] = 0  # 1 is nvinferserver, which runs Triton
    gie_unique_id: Annotated[Count, Field(le=2**32 - 1)] | None = None
    network_mode: Literal[0, 1, 2, 3] = 0  # 0 is FP32, 1 is INT8 and 2 is FP16
    interval: Whole = 0
    classifier_async_mode: bool = False
    enable_dla: bool = False
    use_dla_core: Whole = 0
    force_implicit_batch_dim: bool = False
    scaling_compute_hw: ComputeHw = 0
    maintain_aspect_ratio: bool = False
    symmetric_padding: bool = False
    scaling_filter: Literal[0, 1, 2, 3, 4, 5, 6] = 0
    model_color_format: Literal[0, 1, 2] = 0
    output_tensor_meta: bool = False
    auto_inc_mem: bool = True
    # In place of `labelfile-path`.
    labels: Annotated[tuple[str, ...], BeforeValidator(as_list)] = ()
    labelfile_path: FilePath | None = None


class Primary(Gie):
    network_type: Literal[0, 1, 2, 3, 100] = 0
    process_mode: Literal[1] = 1
    batch_size: BatchSize | None = None  # by default, the muxer's


class Secondary(Gie):
    enable: bool = True
    network_type: Literal[0, 1, 2, 3, 100] = 1  # by default a classifier, unlike nvinfer
    process_mode: Literal[2] = 2
    batch_size: BatchSize = 1
    operate_on_gie_id: Annotated[int, Field(ge=-1)] = -1
    operate_on_class_ids: Annotated[tuple[Whole, ...], BeforeValidator(as_list)] = ()
    input_object_min_width: Whole = 0
    input_object_min_height: Whole = 0
    input_object_max_width: Whole = 0
    input_object_max_height: Whole = 0
    # In frames, or `never`, which is the default.
    secondary_reinfer_interval: Annotated[
        Whole, BeforeValidator(lambda given: NEVER if given == "never" else given)
    ] = NEVER
    classifier_threshold: Level = 0
    net_scale_factor: Level = 1
    offsets: Annotated[tuple[Level, ...], BeforeValidator(as_list)] = ()
    mean_file: FilePath | None = None
    classifier: Classify = None  # an ONNX file, a kernel's name, or from Python a function
    unsure: Share = 0  # without pixels, the share of results that fall below the threshold
    finds: Share = 0.3  # a detector finds one untracked box in each object, with sides of this share


class Tracker(Part):
    enable: bool = True
    kind: Kind = "nvdcf"
    size: Size = (960, 544)  # each frame is scaled to this
    compute_hw: ComputeHw = 0
    reid_input: Size = (128, 256)  # of the network that tells objects apart
    reid_interval: Whole | None = None  # the frames between its runs on one object; the preset has a default
    time_ns: TimeNs | None = Field(None, alias="time")  # for each frame
    probation_age: Whole = 0
    max_shadow_tracking_age: Whole | None = None
