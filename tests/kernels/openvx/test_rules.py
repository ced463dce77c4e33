"""What verify sees of the kernels: refusals, declared outputs, valid regions and work."""

import numpy as np
import pytest

from reports.calibration.dsp_rows import DSP_ROWS
from socsim import VerifyError
from socsim.data.shapes import Rect, Shape
from socsim.kernels.registry import all_kernels, find_kernel
from tests.kernels.openvx.pictures import assert_same, clouds, noise

U8, S16, U1 = (Shape.image(40, 30, format) for format in ("U8", "S16", "U1"))
RGB, NV12 = U8.with_format("RGB"), U8.with_format("NV12")
PYRAMID, POINTS = Shape.pyramid(40, 30, 2), Shape.tensor((50, 4), "F32")
INNER = Rect(4, 2, 36, 24)
WAYS = ("nearest", "bilinear")


def bind(name, *inputs, declared=None, **params):
    return find_kernel(name).bind(inputs, params, declared)


def uses():
    """Every kernel in each form that has a price of its own: name, input shapes and parameters."""
    for name in ("box_3x3", "gaussian_3x3", "median_3x3", "erode_3x3", "dilate_3x3", "sobel_3x3", "not", "lbp",
                 "histogram", "equalize_histogram", "integral_image", "mean_stddev", "halfscale_gaussian",
                 "non_max_suppression"):  # fmt: skip
        yield name, [U8], {}
    for name in ("and", "or", "xor"):
        yield name, [U8, U8], {}
    for name in ("add", "subtract", "multiply"):
        yield name, [U8, U8], {"out_format": "U8"}
        yield from ((name, pair, {}) for pair in ([U8, U8], [S16, U8], [S16, S16]))
    for depth in (U8, S16):
        yield from ((name, [depth, depth], {}) for name in ("absdiff", "min", "max"))
        yield from ((name, [depth], {}) for name in ("minmaxloc", "convertdepth"))
        yield "table_lookup", [depth, Shape.tensor((256,), depth.format)], {}
        for sides in ((3, 3), (3, 9), (9, 3), (5, 5), (7, 7), (9, 9)):
            yield "custom_convolution", [U8, Shape.tensor(sides, "S16")], {"out_format": depth.format}
    for source in ("RGB", "RGBX", "NV12", "YUYV", "IYUV"):
        yield "channel_extract", [U8.with_format(source)], {"channel": 1}
        chroma = bind("channel_extract", U8.with_format(source), channel=1).outputs[0]
        yield "channel_combine", [U8, *[chroma] * (2 + (source == "RGBX"))], {"out_format": source}
        for target in ("RGB", "RGBX", "NV12", "IYUV", "YUV4"):
            if target != source and (source, target) != ("YUYV", "YUV4"):
                yield "color_convert", [U8.with_format(source)], {"out_format": target}
    for way in WAYS:
        yield "scale_image", [U8], {"interpolation": way, "width": 20, "height": 10}
        yield "warp_affine", [U8, Shape.tensor((2, 3), "F32")], {"interpolation": way, "width": 20}
        yield "warp_perspective", [U8, Shape.tensor((3, 3), "F32")], {"interpolation": way, "width": 20}
        yield "remap", [U8, Shape.tensor((10, 20, 2), "F32")], {"interpolation": way}
    for function in ("min", "max", "median"):
        yield "non_linear_filter", [U8, Shape.tensor((5, 5), "U8")], {"function": function}
    for method in ("hamming", "l1", "l2", "ccorr", "l2_norm", "ccorr_norm"):
        yield "match_template", [U8, Shape.image(3, 5)], {"method": method}
    yield from ((name, [U8, S16], {}) for name in ("accumulate", "accumulate_square"))
    yield from ((name, [U8, U8], {"alpha": 0.5}) for name in ("accumulate_weighted", "weighted_average"))
    yield from ((name, [S16, S16], {}) for name in ("magnitude", "phase"))
    yield from ((name, [U8], {"levels": 3}) for name in ("gaussian_pyramid", "laplacian_pyramid"))
    yield "laplacian_reconstruct", [PYRAMID.with_format("S16"), Shape.image(10, 8)], {}
    yield "threshold", [U8], {"value": 9}
    yield "bilateral_filter", [U8], {"sigma_space": 1, "sigma_values": 9}
    yield "canny_edge_detector", [U8], {"lower": 9, "upper": 99}
    yield "fast_corners", [U8], {"strength_thresh": 9, "nonmax_suppression": False}
    yield "harris_corners", [U8], {"strength_thresh": 0}
    yield "optical_flow_pyr_lk", [PYRAMID, PYRAMID, POINTS], {"window_dimension": 5}


USES = list(uses())


def arrays(value):
    return value if isinstance(value, list) else [value]


def test_the_uses_cover_all_51_kernels():
    declared = {name for name, each in all_kernels().items() if each.family == "openvx"}
    assert {name for name, _, _ in USES} == declared
    assert len(declared) == 51


def test_every_dsp_row_names_a_variant_that_its_kernel_produces():
    produced = {
        (name, find_kernel(name).work(bind(name, *ins, **params))[0].variant) for name, ins, params in USES
    }
    assert len(set(DSP_ROWS.values())) == len(DSP_ROWS) == 97
    assert set(DSP_ROWS.values()) <= produced


def test_work_counts_the_pixels_that_the_datasheet_does():
    for name, inputs, params in USES:
        call = bind(name, *inputs, **params)
        counted = call.outputs[0] if "interpolation" in params else inputs[0]
        assert [each.units for each in find_kernel(name).work(call)] == [{"pixel": counted.pixels}]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "inputs", "params"), USES, ids=[name for name, _, _ in USES])
@pytest.mark.parametrize("blank", [True, False], ids=["zeros", "noise"])
def test_outputs_have_their_inferred_shapes_and_their_own_memory(name, inputs, params, blank):
    call, values = bind(name, *inputs, **params), [shape.zeros() for shape in inputs]
    given = [array for value in values for array in arrays(value)]
    for array in given:
        array[...] = 0 if blank else noise(array.shape)
        array.flags.writeable = False
    for shape, value in zip(call.outputs, find_kernel(name).run(call, values), strict=True):
        for dims, array in zip(shape.array_dims(), arrays(value), strict=True):
            listed = shape.kind == "tensor" and len(dims) == 2
            assert (array.dtype, array.shape) == (
                shape.dtype,
                (min(len(array), dims[0]), dims[1]) if listed else dims,
            )
            assert not any(np.shares_memory(array, each) for each in given)


@pytest.mark.parametrize(
    ("name", "inputs", "params", "message"),
    [
        ("and", [U8, Shape.image(8, 8)], {}, "differ in size.*Scale one"),
        ("and", [U8, U1], {}, "differ in format.*convertdepth"),
        ("add", [U8, S16], {"out_format": "U8"}, "only if both inputs are"),
        ("box_3x3", [RGB], {}, "It must be: U8 image"),
        ("box_3x3", [U8], {"constant_value": 256}, "constant_value"),
        ("color_convert", [RGB], {}, "'out_format' is missing"),
        ("color_convert", [NV12], {"out_format": "NV12"}, "cannot turn NV12 into NV12"),
        ("color_convert", [RGB], {"declared": [U8]}, "cannot turn RGB into U8.*channel_extract"),
        ("channel_extract", [RGB], {"channel": "y"}, "no channel 'y'.*r, g, b"),
        ("channel_combine", [U8] * 3, {"out_format": "NV12"}, "channel 'u'.*20x15"),
        ("channel_combine", [U8] * 3, {"out_format": "RGBX"}, "4 channels, not 3"),
        ("convertdepth", [U8], {"out_format": "U8"}, "U8 already"),
        ("threshold", [U8], {"lower": 1, "upper": 2}, "binary threshold takes 'value'"),
        ("canny_edge_detector", [U8], {"lower": 9, "upper": 2}, "Swap them"),
        ("table_lookup", [U8, Shape.tensor((300,), "U8")], {}, "1 to 256 U8 entries"),
        ("custom_convolution", [U8, Shape.tensor((4, 3), "S16")], {}, "odd number of rows"),
        ("custom_convolution", [U8, Shape.tensor((3, 3), "S16")], {"scale": 9}, "not a power of two"),
        (
            "non_linear_filter",
            [U8, Shape.tensor((3, 3), "U8")],
            {"function": "min", "origin": [3, 0]},
            "outside",
        ),
        ("non_max_suppression", [U8], {"window_size": 4}, "odd size"),
        ("histogram", [U8], {"bins": 20, "range": 10}, "at most 10"),
        ("mean_stddev", [U8.with_valid(Rect(1, 1, 1, 1))], {}, "no valid pixel"),
        ("scale_image", [U8], {"width": 8}, "'height' is missing"),
        ("gaussian_pyramid", [U8], {}, "'levels' is missing"),
        ("laplacian_reconstruct", [PYRAMID.with_format("S16"), U8], {}, "must be 10x8"),
        ("warp_affine", [U8, Shape.tensor((3, 2), "F32")], {}, "2 rows of 3"),
        ("remap", [U8, Shape.tensor((3, 2), "F32")], {}, "height x width x 2"),
        ("lbp", [U8], {"type": "mlbp"}, "kernel_size to 5"),
        ("match_template", [Shape.image(8, 8), U8], {"method": "l1"}, "too large"),
        ("optical_flow_pyr_lk", [PYRAMID, Shape.pyramid(40, 30, 3), POINTS], {}, "pyramids differ"),
        ("optical_flow_pyr_lk", [PYRAMID, PYRAMID, POINTS], {"use_initial_estimate": True}, "fourth input"),
    ],
)
def test_a_refusal_gives_its_cause_and_fix(name, inputs, params, message):
    with pytest.raises(VerifyError, match=message) as refusal:
        bind(name, *inputs, **params)
    assert refusal.value.fix


@pytest.mark.parametrize(
    ("name", "inputs", "params", "declared"),
    [
        ("color_convert", [RGB], {}, NV12),
        ("add", [U8, U8], {}, U8),
        ("threshold", [U8], {"value": 3}, U1),
        ("scale_image", [U8], {}, Shape.image(7, 9)),
        ("warp_affine", [U8, Shape.tensor((2, 3), "F32")], {}, Shape.image(7, 9)),
        ("gaussian_pyramid", [NV12], {}, Shape.pyramid(40, 30, 4, scale=0.8408964)),
        ("histogram", [U8], {}, Shape.tensor((16,), "U32")),
        ("fast_corners", [U8], {"strength_thresh": 9}, POINTS),
    ],
)
def test_a_declared_output_replaces_a_parameter(name, inputs, params, declared):
    assert bind(name, *inputs, declared=[declared], **params).outputs == (declared,)


def test_a_full_list_keeps_the_first_points_and_counts_them_all():
    kernel, picture = find_kernel("fast_corners"), noise((30, 40))
    (every,) = kernel.run(bind("fast_corners", U8, strength_thresh=9), [picture])
    kept, count = kernel.run(
        bind("fast_corners", U8, declared=[POINTS, Shape()], strength_thresh=9), [picture]
    )
    assert_same(kept, every[:50])
    assert count == len(every) > 50


@pytest.mark.parametrize(
    ("name", "inputs", "params", "valid"),
    [
        ("box_3x3", [U8], {}, (1, 1, 39, 29)),
        ("box_3x3", [U8], {"border": "replicate"}, None),
        ("box_3x3", [Shape.image(1, 1)], {}, (1, 1, 1, 1)),
        ("box_3x3", [U8.with_valid(Rect(0, 2, 40, 30))], {"border": "constant"}, (0, 3, 40, 30)),
        ("custom_convolution", [U8, Shape.tensor((3, 7), "S16")], {}, (3, 1, 37, 29)),
        ("canny_edge_detector", [U8], {"lower": 1, "upper": 2, "gradient_size": 5}, (3, 3, 37, 27)),
        ("add", [U8.with_valid(INNER), U8.with_valid(Rect(0, 5, 30, 30))], {}, (4, 5, 30, 24)),
        ("channel_extract", [NV12.with_valid(Rect(3, 2, 37, 24))], {"channel": "u"}, (2, 1, 18, 12)),
        ("scale_image", [U8], {"width": 80, "height": 60}, (1, 1, 79, 59)),
        ("warp_affine", [U8.with_valid(INNER), Shape.tensor((2, 3), "F32")], {}, None),
    ],
)
def test_valid_regions(name, inputs, params, valid):
    assert bind(name, *inputs, **params).outputs[0].valid == valid


@pytest.mark.parametrize(
    ("name", "params"),
    [
        *(
            (name, {})
            for name in ("sobel_3x3", "median_3x3", "histogram", "equalize_histogram", "integral_image")
        ),
        *((name, {}) for name in ("mean_stddev", "minmaxloc", "non_max_suppression")),
        *(("scale_image", {"interpolation": way, "width": 57, "height": 13}) for way in (*WAYS, "area")),
        ("halfscale_gaussian", {"kernel_size": 5, "border": "replicate"}),
        ("lbp", {"kernel_size": 5}),
        ("bilateral_filter", {"sigma_space": 2, "sigma_values": 99}),
        ("canny_edge_detector", {"lower": 40, "upper": 150}),
        ("fast_corners", {"strength_thresh": 9}),
        ("harris_corners", {"strength_thresh": 0}),
    ],
)
def test_invalid_pixels_never_reach_valid_results(name, params):
    call, clean, spoilt = bind(name, U8.with_valid(INNER), **params), clouds((30, 40)), noise((30, 40))
    spoilt[2:24, 4:36] = clean[2:24, 4:36]
    results = (find_kernel(name).run(call, [picture]) for picture in (clean, spoilt))
    for shape, want, got in zip(call.outputs, *results, strict=True):
        part = (
            np.s_[shape.valid.top : shape.valid.bottom, shape.valid.left : shape.valid.right]
            if shape.valid
            else ...
        )
        assert want[part].size
        assert_same(got[part], want[part])


def test_positions_are_in_the_whole_pictures_coordinates():
    picture = np.zeros((30, 40), np.uint8)
    picture[10, 20] = 200
    inner = U8.with_valid(INNER)
    assert find_kernel("minmaxloc").run(bind("minmaxloc", inner), [picture])[3].tolist() == [[20, 10]]
    (corners,) = find_kernel("fast_corners").run(bind("fast_corners", inner, strength_thresh=9), [picture])
    assert corners.tolist() == [[20, 10, 199, 1]]
