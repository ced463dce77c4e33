# The Arm's costs for the GStreamer elements of TI's Edge AI SDK. It is not a SoC by itself.
extends: linux.yaml

gstreamer:
  console: {value: 1920x1080, assumed: "the SDK's kernel emulates a frame buffer on the first display"}
  edgeai:
    scales_planes_at_once: {value: true, documented: "edgeai-tiovx-apps: the VPAC3 and VPAC3L can"}

engines:
  mpu:
    kernels:
      assumed: "an order of magnitude for NEON code on an A53 or an A72"
      ti.aewb: {cycles: {pass: 1000000}, fitted: "every second frame of the AM62A's camera is 0.7 ms later"}
      gst.v4l2: {cycles: {pass: 150000}}  # the driver's calls and interrupts for one frame
      ti.convert: {cycles: {pixel: 4}}
      ti.scale: {cycles: {pixel: 8}}
      ti.preprocess: {cycles: {pixel: 4, write_byte: 1}}
      ti.draw: {cycles: {pass: 100000, pixel: 6}}
      nn.annotate:
        cycles: {write_byte: 1}
        variants: {detection: {write_byte: 1}, classification: {write_byte: 1}, segmentation: {write_byte: 1, pixel: 6}}
      ti.mask: {cycles: {pixel: 6}}
