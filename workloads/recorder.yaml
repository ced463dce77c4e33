name: recorder
description: Four 8 MP cameras, each recorded in H.264 and watched by a detector
soc: j784s4
depth: 6
vars: {cameras: 4, rate: 30fps, detector: yolox_tiny_lite}

# It names no targets, so it runs on any of TI's chips, and one VPAC cannot keep up with it.
# `socsim tune recorder --fps 30` spreads the cameras over the accelerators; `socsim choose` tries every chip.
data:
  raw: {image: 3840x2160, format: U16, count: "${cameras}", buffers: 4, source: {bayer: rggb}}
  colour: {buffers: 2}
  statistics: {buffers: 2}
  gains: {}
  video: {image: 1920x1080, buffers: 3}
  bitstream: {}
  quarter: {image: 960x540, buffers: 2}
  small: {image: 416x416, buffers: 2}
  tensor: {buffers: 2}
  boxes: {}

nodes:
  cameras: {kernel: capture, period: "${rate}", out: [raw]}
  viss: {kernel: vpac.viss, replicate: "${cameras}", in: [raw], out: [colour, statistics]}
  aewb: {kernel: vpac.aewb, replicate: "${cameras}", in: [statistics], out: [gains]}
  scaler: {kernel: vpac.msc, replicate: "${cameras}", in: [colour], out: [video, quarter]}
  encode: {kernel: codec.h264_encode, replicate: "${cameras}", in: [video], out: [bitstream]}
  # One pass shrinks a picture to a quarter at most.
  shrink: {kernel: vpac.msc, replicate: "${cameras}", in: [quarter], out: [small]}
  prepare: {kernel: nn.preprocess, replicate: "${cameras}", in: [small], out: [tensor], params: {out_format: U8}}
  detect: {kernel: nn.infer, replicate: "${cameras}", in: [tensor], out: [boxes], params: {model: "${detector}"}}

host: {queues: [raw]}
