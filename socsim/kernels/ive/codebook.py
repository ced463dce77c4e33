"""A codebook background, after Kim and others (2005), in two tasks: match each frame, then update.

A pixel has a working background, up to three dynamic ones (leaves, water) and one candidate. The SDK
documents the record and the parameters; the rules that join them are socsim's own.
"""

from __future__ import annotations

from typing import Annotated

import numpy as np
from pydantic import Field

from socsim.data.shapes import Array, Shape
from socsim.kernels.declaration import Call, Pass, image, tensor
from socsim.kernels.ive.declare import (
    U32,
    PositiveU8,
    check_input,
    check_order,
    not_equal,
    operator,
    sized_as,
)
from socsim.kernels.ive.fixed import round_shift, saturate

Fields = dict[str, Array]
Frames = Annotated[int, Field(ge=20, le=6000)]
Percent = Annotated[int, Field(ge=10, le=100)]
GreyLevels = Annotated[int, Field(ge=3, le=15)]

# The 24 bytes of IVE_BG_MODEL_PIX_S. Times are in frames, and count from the event, not from frame 0.
_RECORD = np.dtype(
    [
        ("mean", "<u2"),  # U8Q8
        ("seen", "<u2"),  # 0 until the pixel is initialised
        ("last_grey", "u1"),
        ("diff_thr", "u1"),  # U5Q3
        ("dynamic_hits", "u1"),  # a bit for each that matched since the last update
        ("dynamic", "u1", 3),
        ("candidate", "<u2"),  # U8Q8
        ("candidate_age", "<u2"),
        ("candidate_seen", "<u2"),  # 0 if there is none
        ("candidate_idle", "<u2"),
        ("changed", "u1"),
        ("candidate_credit", "u1"),  # it is replaced after this many foreground frames that do not match
        ("dynamic_life_s", "u1", 3),
        ("clock", "u1"),  # frames towards the next second
    ]
)
_MOVING, _FOREGROUND, _HOLD_SHORT, _HOLD_LONG = 1 << 0, 1 << 1, 1 << 5, 1 << 6
_FRAMES_PER_SECOND = 25  # assumed, for the fade times
_STATISTICS = Shape.tensor((2,), "U32")


def _model_shape(picture: Shape) -> Shape:
    return Shape.tensor((picture.height, picture.width, _RECORD.itemsize), "U8")


def _unpack(model: Array) -> Fields:
    records = np.ascontiguousarray(model).view(_RECORD)[..., 0]
    return {name: records[name].astype(np.int32) for name in _RECORD.names or ()}


def _pack(fields: Fields) -> Array:
    records = np.empty((*fields["mean"].shape, 1), _RECORD)
    for name, values in fields.items():
        records[name][:, :, 0] = saturate(values, _RECORD[name].base)
    return records.view(np.uint8)


def _put(fields: Fields, where: Array, **values: Array | int) -> None:
    for name, value in values.items():
        fields[name] = np.where(where, value, fields[name])


def _statistics(where: Array, grey: Array) -> Array:
    return np.array([where.sum(), grey.sum()], np.uint32)


def _match_shapes(call: Call) -> list[Shape]:
    model = _model_shape(call.inputs[0])
    check_input(call, 1, "bg_model", model)
    check_order(call, "diff_min_thr", "diff_max_thr")
    if call.params["pre_frm_num"] is not None:
        check_order(call, "pre_frm_num", "cur_frm_num")
    return [model, sized_as(call), sized_as(call, "S8"), sized_as(call, "S8"), _STATISTICS]


def _match_work(call: Call) -> list[Pass]:
    """The engine reads and writes the model, the flags and both differences, whether or not the graph names them."""
    pixels = call.inputs[0].pixels
    return [Pass({"pixel": pixels}, (_RECORD.itemsize + 2) * pixels, (_RECORD.itemsize + 3) * pixels)]


@operator(
    "ive.match_bg_model",
    [image("cur_img", "U8"), tensor("bg_model", "U8", optional=True), image("fg_flag", "U8", optional=True)],
    [
        tensor("bg_model"),
        image("fg_flag"),
        image("bg_diff_fg", optional=True),
        image("frm_diff_fg", optional=True),
        tensor("stat_data", optional=True),
    ],
    _match_shapes,
    "same job",
    work=_match_work,
    rules={"frame_numbers": not_equal("pre_frm_num", "cur_frm_num")},
)
def match_bg_model(
    cur_img: Array,
    bg_model: Array | None = None,
    fg_flag: Array | None = None,
    *,
    cur_frm_num: U32 = 1,
    pre_frm_num: U32 | None = None,
    time_thr: Annotated[int, Field(ge=2, le=100)] = 20,
    diff_thr_crl_coef: Annotated[int, Field(ge=0, le=5)] = 0,
    diff_max_thr: GreyLevels = 6,
    diff_min_thr: GreyLevels = 4,
    diff_thr_inc: Annotated[int, Field(ge=0, le=6)] = 0,
    fast_learn_rate: Annotated[int, Field(ge=0, le=4)] = 2,
    det_chg_region: bool = False,
) -> tuple[Array, ...]:
    """Match a frame to the codebook: flag 0 is background, 3 moving foreground and 2 changed foreground."""
    grey = cur_img.astype(np.int32)
    model = _unpack(np.zeros((*grey.shape, _RECORD.itemsize), np.uint8) if bg_model is None else bg_model)
    elapsed = 1 if pre_frm_num is None else min(cur_frm_num - pre_frm_num, 0xFFFF)
    _put(model, model["seen"] == 0, mean=grey << 8, seen=1, last_grey=grey, diff_thr=diff_max_thr << 3)

    thr = round_shift(model["diff_thr"], 3) + (grey * diff_thr_crl_coef >> 8)
    offset = (grey << 8) - model["mean"]
    difference = round_shift(offset, 8)
    steady = np.abs(difference) <= thr
    near = np.abs(grey[..., None] - model["dynamic"]) <= (thr + diff_thr_inc)[..., None]
    dynamic_hits = np.packbits(near & (model["dynamic_life_s"] > 0), axis=-1, bitorder="little")[..., 0]
    foreground = ~steady & (dynamic_hits == 0)

    # The threshold moves towards four times the usual difference, by an eighth of a level per frame.
    drift = np.sign((np.abs(offset) >> 3) - model["diff_thr"])
    _put(
        model,
        steady,
        mean=model["mean"] + round_shift(offset, 6 - fast_learn_rate),
        seen=model["seen"] + elapsed,
        diff_thr=np.clip(model["diff_thr"] + drift, diff_min_thr << 3, diff_max_thr << 3),
    )
    stationary = _update_candidate(model, grey, foreground, thr, elapsed, time_thr)
    changed = stationary & (model["changed"] > 0) & det_chg_region
    flags = np.where(changed, _FOREGROUND, _FOREGROUND | _MOVING)
    if fg_flag is not None:
        flags |= fg_flag & (_HOLD_SHORT | _HOLD_LONG)
    step = grey - model["last_grey"]
    model.update(
        last_grey=grey, dynamic_hits=model["dynamic_hits"] | dynamic_hits, clock=model["clock"] + elapsed
    )
    return (
        _pack(model),
        (flags * foreground).astype(np.uint8),
        saturate(difference * foreground, np.int8),
        saturate(step * (np.abs(step) > thr), np.int8),
        _statistics(foreground, grey),
    )


def _update_candidate(
    model: Fields, grey: Array, foreground: Array, thr: Array, elapsed: int, time_thr: int
) -> Array:
    """Add credit where the foreground matches the candidate, and take credit elsewhere. Return where it matches."""
    offset = (grey << 8) - model["candidate"]
    stationary = foreground & (model["candidate_seen"] > 0) & (np.abs(offset) <= thr << 8)
    model["candidate_age"] += elapsed
    model["candidate_idle"] += elapsed
    model["candidate_credit"] -= elapsed * (foreground & ~stationary)
    _put(
        model,
        stationary,
        candidate=model["candidate"] + round_shift(offset, 3),
        candidate_seen=model["candidate_seen"] + elapsed,
        candidate_credit=np.minimum(model["candidate_credit"] + elapsed, time_thr),
        candidate_idle=0,
    )
    replaced = foreground & ~stationary & (model["candidate_credit"] <= 0)
    _put(model, replaced, candidate=grey << 8, candidate_age=1, candidate_seen=1, candidate_credit=1)
    _put(model, replaced, candidate_idle=0, changed=0)
    return stationary


def _update_shapes(call: Call) -> list[Shape]:
    flags = call.inputs[1]
    check_input(call, 0, "bg_model", model := _model_shape(flags))
    check_order(call, "init_min_time", "sty_bg_min_blend_time", "sty_bg_max_blend_time")
    background, *changes = (
        Shape.image(flags.width, flags.height, each) for each in ("U8", "U8", "S8", "U16")
    )
    return [model, background, _STATISTICS, *(changes if call.params["det_chg_region"] else ())]


def _update_work(call: Call) -> list[Pass]:
    read, written = (sum(shape.size_bytes for shape in side) for side in (call.inputs, _update_shapes(call)))
    return [Pass({"pixel": call.inputs[1].pixels}, read, written)]


@operator(
    "ive.update_bg_model",
    [tensor("bg_model", "U8"), image("fg_flag", "U8")],
    [
        tensor("bg_model"),
        image("bg_img", optional=True),
        tensor("stat_data", optional=True),
        image("chg_sta_img", optional=True),
        image("chg_sta_fg", optional=True),
        image("chg_sta_life", optional=True),
    ],
    _update_shapes,
    "same job",
    work=_update_work,
)
def update_bg_model(
    bg_model: Array,
    fg_flag: Array,
    *,
    cur_frm_num: U32 | None = None,
    pre_chk_time: U32 = 0,
    frm_chk_period: Annotated[int, Field(ge=0, le=2000)] = 50,
    init_min_time: Frames = 100,
    sty_bg_min_blend_time: Frames = 200,
    sty_bg_max_blend_time: Annotated[int, Field(ge=20, le=40000)] = 1500,
    dyn_bg_min_blend_time: Annotated[int, Field(ge=0, le=6000)] = 0,
    static_det_min_time: Frames = 80,
    fg_max_fade_time: PositiveU8 = 15,
    bg_max_fade_time: PositiveU8 = 60,
    sty_bg_acc_time_rate_thr: Percent = 80,
    chg_bg_acc_time_rate_thr: Percent = 60,
    dyn_bg_acc_time_thr: Annotated[int, Field(ge=0, le=50)] = 0,
    dyn_bg_depth: Annotated[int, Field(ge=0, le=3)] = 3,
    bg_eff_sta_rate_thr: Annotated[int, Field(ge=90, le=100)] = 90,
    acce_bg_learn: bool = False,
    det_chg_region: bool = False,
) -> tuple[Array, ...]:
    """Blend persistent foreground into the codebook, remove old entries, and report objects that have stopped."""
    model = _unpack(bg_model)
    due = cur_frm_num is None or cur_frm_num - pre_chk_time >= frm_chk_period
    seen, age = model["candidate_seen"], model["candidate_age"]
    presence = 100 * seen // np.maximum(age, 1)
    young = model["seen"] < init_min_time
    blend_time = np.select(
        [fg_flag & _HOLD_LONG > 0, fg_flag & _HOLD_SHORT > 0, young],
        [sty_bg_max_blend_time, min(2 * sty_bg_min_blend_time, sty_bg_max_blend_time), init_min_time],
        sty_bg_min_blend_time,
    )
    lasting = presence >= np.where(young, bg_eff_sta_rate_thr, sty_bg_acc_time_rate_thr)
    blended = due & lasting & (seen >= blend_time >> acce_bg_learn)
    _put(model, blended, mean=model["candidate"], seen=seen)

    _age_dynamic(model, bg_max_fade_time)
    recurring = ~lasting & (seen > 1) & (age >= dyn_bg_min_blend_time) & (presence >= dyn_bg_acc_time_thr)
    recurring &= due and dyn_bg_depth > 0 and dyn_bg_min_blend_time > 0
    if recurring.any():
        slot = (*np.nonzero(recurring), model["dynamic_life_s"][recurring][:, :dyn_bg_depth].argmin(axis=1))
        model["dynamic"][slot] = round_shift(model["candidate"][recurring], 8)
        model["dynamic_life_s"][slot] = bg_max_fade_time

    faded = model["candidate_idle"] > fg_max_fade_time * _FRAMES_PER_SECOND
    _put(model, blended | recurring | faded, candidate_seen=0, candidate_credit=0)
    changed = (model["candidate_seen"] >= static_det_min_time) & (presence >= chg_bg_acc_time_rate_thr)
    model["changed"] = changed.astype(np.int32) * det_chg_region
    background, candidate = round_shift(model["mean"], 8), round_shift(model["candidate"], 8)
    return (
        _pack(model),
        background.astype(np.uint8),
        _statistics(model["seen"] >= init_min_time, background),
        (candidate * changed).astype(np.uint8),
        saturate((candidate - background) * changed, np.int8),
        (seen * changed).astype(np.uint16),
    )


def _age_dynamic(model: Fields, full_life_s: int) -> None:
    seconds, model["clock"] = np.divmod(model["clock"], _FRAMES_PER_SECOND)
    hit = model["dynamic_hits"][..., None] >> np.arange(3) & 1
    model["dynamic_life_s"] = np.where(hit, full_life_s, model["dynamic_life_s"] - seconds[..., None])
    model["dynamic_hits"][:] = 0
