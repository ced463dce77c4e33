extends: common/maxwell.yaml
also_called: [jetson_nano_4gb]
description: NVIDIA Jetson Nano 4GB, which has no DLA and no INT8
documented: NVIDIA's module specification
ddr: {rate_mt_s: 3200, width_bits: 64}
deepstream:
  release: {value: 6.0, assumed: the last release for JetPack 4}
  device: Tegra X1
  cuda_cores: 128
  memory: 4GiB
engines:
  CPU: {cores: 4, clock: 1430MHz}
  GPU:
    clock: 921MHz
    network: {units: 1, on_chip: {value: 256KiB, assumed: its L2 cache}, published: jetson_nano.GPU}
  NVDEC:
    clock: &nominal {value: 1GHz, documented: "a nominal clock, at which the cycles give NVIDIA's counts of streams"}
    kernels:  # 8 and 8 streams of 1080p at 30 fps
      codec.h265_decode: {cycles: {pixel: 2.0094}}
      codec.h264_decode: {cycles: {pixel: 2.0094}}
  COPY: {kernels: {copy: {cycles: {read_byte: 0.25}, assumed: not measured}}}
  NVENC:
    clock: *nominal
    kernels:  # 4 and 4 streams of 1080p at 30 fps
      assumed: "NVIDIA's module specification, from memory"
      codec.h265_encode: {cycles: {pixel: 4.0188}}
      codec.h264_encode: {cycles: {pixel: 4.0188}}
  VIC: {clock: {value: 627.2MHz, assumed: "NVIDIA's table of clocks, from memory", doubt: 5%}}
targets: {NVENC: {engine: NVENC}}
power_modes:  # the first is the default
  MAXN: {}
  5W:
    assumed: &recalled "NVIDIA's table of power modes, from memory"
    engines: {CPU: {cores: 2, clock: 918MHz}, GPU: {clock: 640MHz}}
