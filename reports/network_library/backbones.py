"""Backbones, from their papers. Each gives its last feature map at every stride from 4 up."""

from __future__ import annotations

from reports.network_library.sketch import Map

# The width and the number of blocks of each stage, and the width of a group.
REGNETS = {
    "200mf": ((24, 56, 152, 368), (1, 1, 4, 7), 8),
    "400mf": ((32, 64, 160, 384), (1, 2, 7, 12), 16),
    "800mf": ((64, 128, 288, 672), (1, 3, 7, 5), 16),
    "1.6gf": ((72, 168, 408, 912), (2, 4, 10, 2), 24),
}


def rounded(channels: float) -> int:
    """Round to a multiple of 8, but never down by more than a tenth."""
    nearest = max(int(channels + 4) // 8 * 8, 8)
    return nearest + 8 if nearest < 0.9 * channels else nearest


def inverted(x: Map, channels: int, wide: int, stride: int = 1, side: int = 3) -> Map:
    """MobileNetV2's block: widen, filter each channel, narrow."""
    y = x if wide == x.channels else x.conv(wide)
    return with_shortcut(x, y.depthwise(side, stride).conv(channels, plain=True))


def with_shortcut(x: Map, y: Map) -> Map:
    return x + y if x.dims == y.dims else y


def mobilenet_v1(x: Map) -> list[Map]:
    x, maps = x.conv(32, 3, 2).separable(64), []
    for channels, blocks in ((128, 2), (256, 2), (512, 6), (1024, 2)):
        for block in range(blocks):
            x = x.separable(channels, 1 if block else 2)
        maps.append(x)
    return maps


def mobilenet_v2(x: Map, width: float = 1, stride: int = 32) -> list[Map]:
    """Past `stride`, the maps keep their size."""
    least_width = x.width / stride
    x, maps = x.conv(rounded(32 * width), 3, 2), []
    x = inverted(x, rounded(16 * width), x.channels)
    for channels, blocks in ((24, 2), (32, 3), (64, 4), (96, 3), (160, 3), (320, 1)):
        halves = channels not in (96, 320) and x.width / 2 >= least_width
        for block in range(blocks):
            x = inverted(x, rounded(channels * width), 6 * x.channels, 2 if halves and not block else 1)
        if channels not in (64, 160):
            maps.append(x)
    return maps


def mobilenet_v3_lite(x: Map, large: bool) -> Map:
    """TI's version has ReLU throughout, and no squeeze-and-excitation."""
    # The filter's side, the wide channels, the narrow ones, and the stride.
    small_blocks = """3 16 16 2, 3 72 24 2, 3 88 24 1, 5 96 40 2, 5 240 40 1, 5 240 40 1, 5 120 48 1, 5 144 48 1,
        5 288 96 2, 5 576 96 1, 5 576 96 1"""
    large_blocks = """3 16 16 1, 3 64 24 2, 3 72 24 1, 5 72 40 2, 5 120 40 1, 5 120 40 1, 3 240 80 2, 3 200 80 1,
        3 184 80 1, 3 184 80 1, 3 480 112 1, 3 672 112 1, 5 672 160 2, 5 960 160 1, 5 960 160 1"""
    x = x.conv(16, 3, 2)
    for block in (large_blocks if large else small_blocks).split(","):
        side, wide, channels, stride = map(int, block.split())
        x = inverted(x, channels, wide, stride, side)
    return x.conv(6 * x.channels)


def mobiledet(x: Map, blocks: str) -> list[Map]:
    """A block is its kind, its channels, its expansion, the filter's side and the stride. Xiong et al., 2021."""
    x, last_at_width = x.conv(32, 3, 2), {}
    for block in blocks.split(","):
        kind, *numbers = block.split()
        channels, expansion, side, stride = (
            int(numbers[0]),
            float(numbers[1]),
            int(numbers[2]),
            int(numbers[3]),
        )
        wide = rounded(x.channels * expansion)
        if kind == "inverted":
            x = inverted(x, channels, wide, stride, side)
        elif kind == "fused":
            x = with_shortcut(x, x.conv(wide, side, stride).conv(channels, plain=True))
        else:
            x = with_shortcut(x, x.conv(wide).conv(rounded(0.75 * channels), side).conv(channels, plain=True))
        last_at_width[x.width] = x
    return list(last_at_width.values())[1:]


def regnet(x: Map, size: str) -> list[Map]:
    widths, depths, group_width = REGNETS[size]
    x, maps = x.conv(32, 3, 2), []
    for channels, blocks in zip(widths, depths, strict=True):
        for block in range(blocks):
            y = x.conv(channels).conv(channels, 3, 1 if block else 2, channels // group_width)
            x = (
                y.conv(channels, plain=True) + (x if block else x.conv(channels, 1, 2, plain=True))
            ).activated()
        maps.append(x)
    return maps


def resnet(
    x: Map, depths: tuple[int, ...], strides: tuple[int, ...] = (1, 2, 2, 2), block: str = "basic"
) -> list[Map]:
    x, maps = x.conv(64, 7, 2).pool(3, 2), []
    for stage, (blocks, first_stride) in enumerate(zip(depths, strides, strict=False)):
        channels = 64 << stage
        for stride in (first_stride, *[1] * (blocks - 1)):
            if block == "basic":
                y = x.conv(channels, 3, stride).conv(channels, 3, plain=True)
            else:
                wide, groups = (2 * channels, 32) if block == "resnext" else (channels, 1)
                y = x.conv(wide).conv(wide, 3, stride, groups).conv(4 * channels, plain=True)
            x = (y + (x if x.dims == y.dims else x.conv(y.channels, 1, stride, plain=True))).activated()
        maps.append(x)
    return maps


def tao_resnet(x: Map, depths: tuple[int, ...], widest: int = 512) -> Map:
    """As NVIDIA's TAO builds it: no pooling, a stride of 16, and a projection beside every block.

    Which channels pruning took away is not published. `widest` caps them all alike.
    """
    x = x.conv(min(64, widest), 7, 2)
    for stage, blocks in enumerate(depths):
        channels = min(64 << stage, widest)
        for stride in (2 if stage < 3 else 1, *[1] * (blocks - 1)):
            y = x.conv(channels, 3, stride).conv(channels, 3, plain=True)
            x = (y + x.conv(channels, 1, stride, plain=True)).activated()
    return x
