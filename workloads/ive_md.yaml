name: ive_md
description: The motion detector of HiSilicon's SDK (HI_IVS_MD), against a background (MD_ALG_MODE_BG)
runtime: ive
soc: hi3516ev200
frames: 100
channels: 1
video: {size: 1280x720, period: 30fps}  # the main stream's input and encoder, as DDR traffic
vars:  # the rate, and the fields of MD_ATTR_S
  {size: 640x360, rate: 15fps, sad_mode: mb_4x4, sad_thr: 200, ccl_mode: 8c, init_area_thr: 16, step: 4, x: 32768, y: 32768}

data:
  # Two objects that move over a still scene. For your own pictures: --input camera='clip/*.png'
  camera: {image: ${size}, format: YUV420SP, source: {objects: 2}}
  luma: {starts_as: camera}
  background: {image: ${size}, starts_as: camera}

nodes:
  grab: {kernel: capture, period: ${rate}, out: [camera]}
  copy: {kernel: ive.dma, in: [camera], out: [luma], query: true}  # the application's, as in the SDK's sample
  # From here on, the calls of HI_IVS_MD_Process. It first finds what has moved since the previous frame.
  difference:
    kernel: ive.sad
    in: [luma, luma@-1]
    out: [changed]
    params: {mode: ${sad_mode}, out_ctrl: thresh, thr: ${sad_thr}}
  find_moving:
    kernel: ive.ccl
    in: [changed]
    out: [changed, moving]
    params: {mode: ${ccl_mode}, init_area_thr: ${init_area_thr}, step: ${step}}
    query: true
  # One Add task. Moving regions are left out of the background, and x is the new picture's weight.
  learn:
    kernel: ive.md_background
    in: [luma, background@-1, moving]
    out: [background]
    params: {x: ${x}, y: ${y}, sad_mode: ${sad_mode}}
    instant: true
  compare:
    kernel: ive.sad
    in: [luma, background@-1]
    out: [blocks]
    params: {mode: ${sad_mode}, out_ctrl: thresh, thr: ${sad_thr}}
  label:
    kernel: ive.ccl
    in: [blocks]
    out: [blocks, regions]
    params: {mode: ${ccl_mode}, init_area_thr: ${init_area_thr}, step: ${step}}
