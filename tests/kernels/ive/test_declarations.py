import pytest

from socsim import VerifyError
from socsim.data.shapes import Shape
from socsim.kernels.registry import find_kernel

GREY, SIGNED = Shape.image(640, 480), Shape.image(640, 480, "S16")
LEVELS, POINTS = Shape.pyramid(640, 480, 3), Shape.tensor((500, 2), "U16")


@pytest.mark.parametrize(
    ("name", "inputs", "params", "message"),
    [
        ("thresh", [Shape.image(63, 64)], {}, "between 64x64 and 1920x1080"),
        ("filter", [Shape.image(1920, 1080)], {}, "and 1920x1024"),
        ("ccl", [Shape.image(1280, 722)], {}, "and 1280x720"),
        ("thresh", [SIGNED], {}, "It must be: U8 image"),
        ("and", [GREY, Shape.image(64, 64)], {}, "one size"),
        ("thresh", [GREY], {"low_thr": 256}, "low_thr.*255"),
        ("thresh", [GREY], {"mode": "min_mid_max", "low_thr": 9, "high_thr": 8}, "above high_thr"),
        ("thresh", [GREY], {"mode": "binry"}, "Did you mean 'binary'"),
        ("thresh_s16", [SIGNED], {"max_val": 255}, "from -128 to 127"),
        ("thresh_s16", [SIGNED], {"mode": "s16_to_u8_min_ori_max", "low_thr": -2}, "from -1 to 255"),
        ("16bit_to_8bit", [SIGNED], {"mode": "u16_to_u8"}, "It must be: 640x480 U16"),
        ("16bit_to_8bit", [SIGNED], {"numerator": 2}, "above denominator"),
        ("filter", [GREY], {"norm": 14}, "norm.*13"),
        ("filter", [GREY], {"mask": [1] * 9}, "not a 5x5 mask"),
        ("filter", [GREY], {"mask": [[1] * 5] * 4 + [[1]]}, "not a 5x5 mask"),
        ("filter", [GREY], {"mask": [128] * 25}, "mask.*127"),
        ("filter", [GREY], {"mask": [0.04] * 25}, "mask.*integer"),
        ("dilate", [GREY], {"mask": [1] * 25}, "only 0 and 255"),
        ("csc", [Shape.image(64, 64, "BGR")], {}, "cannot read BGR"),
        ("csc", [Shape.image(64, 64, "YUV422P")], {}, "It must be: NV12/NV21/YUV422SP"),
        ("dma", [Shape.image(64, 64, "YUV422SP")], {"plane": 2}, "plane is 2"),
        ("dma", [GREY], {"mode": "interval_copy", "hor_seg_size": 3}, "multiple of 3"),
        ("sad", [Shape.image(640, 360)] * 2, {"mode": "mb_16x16"}, "multiples of 16"),
        ("resize", [GREY], {}, "Give width and height"),
        ("resize", [GREY], {"width": 32, "height": 32}, "at most 16"),
        ("gmm", [GREY], {"model_num": 4}, "3 or 5"),
        ("gmm", [GREY, Shape.tensor((9,), "U8")], {}, "480x640x3x7 U8"),
        ("gmm2", [GREY], {"sns_factor_mode": "pix"}, "need each other"),
        ("lk_optical_flow", [GREY, GREY, POINTS], {}, "at most 200"),
        ("lk_optical_flow_pyr", [LEVELS, LEVELS, POINTS], {"max_level": 3}, "from 0 to 2"),
    ],
)
def test_refusals_carry_the_error_name_of_the_sdk(name, inputs, params, message):
    with pytest.raises(VerifyError, match=f"^HI_ERR_IVE_ILLEGAL_PARAM: .*{message}"):
        find_kernel(f"ive.{name}").bind(inputs, params)


@pytest.mark.parametrize(
    ("name", "inputs", "params", "outputs", "read", "written"),
    [
        ("sobel", [GREY], {}, 2, 1, 4),
        ("dma", [GREY], {"mode": "interval_copy"}, 1, 1 / 2, 1 / 4),
        ("dma", [GREY], {"mode": "set_8byte"}, 1, 0, 1),
        ("gmm", [GREY], {}, 3, 1 + 21, 2 + 21),
        ("gmm", [GREY, Shape.tensor((480, 640, 3, 7), "U8")], {}, 3, 1 + 21, 2 + 21),
        ("gmm2", [Shape.image(640, 480, "RGB")], {"model_num": 2}, 4, 3 + 24, 5 + 24),
        ("match_bg_model", [GREY], {}, 2, 2 + 24, 3 + 24),
        ("update_bg_model", [Shape.tensor((480, 640, 24), "U8"), GREY], {}, 1, 1 + 24, 1 + 24),
    ],
)
def test_traffic_in_bytes_a_pixel_counts_what_the_graph_does_not_name(
    name, inputs, params, outputs, read, written
):
    kernel = find_kernel(f"ive.{name}")
    (work,) = kernel.work(kernel.bind(inputs, params, [Shape()] * outputs))
    assert (work.read_bytes, work.write_bytes) == pytest.approx(
        (read * GREY.pixels, written * GREY.pixels), abs=8
    )


def test_outputs_take_what_the_graph_states():
    small, planar = Shape.image(320, 240), Shape.image(640, 480, "YUV4")
    assert find_kernel("ive.resize").bind([GREY], {}, [small]).outputs == (small,)
    assert find_kernel("ive.csc").bind([Shape.image(640, 480, "NV21")], {}, [planar]).outputs == (planar,)
