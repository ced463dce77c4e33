extends: common/volta.yaml
also_called: [agx_xavier, jetson_agx_xavier_32gb]
description: NVIDIA Jetson AGX Xavier 32GB
documented: NVIDIA's module specification
ddr: {rate_mt_s: 4266, width_bits: 256}
deepstream:
  release: {value: 6.3, assumed: the release that the nvinfer model follows}
  device: Xavier
  cuda_cores: 512
  memory: 32GiB
engines:
  CPU: {cores: 8, clock: 2265MHz}
  GPU:
    clock: 1377MHz
    network: {units: 8, on_chip: {value: 512KiB, assumed: its L2 cache}, published: jetson_agx_xavier.GPU}
  NVDEC:
    clock: &nominal {value: 1GHz, documented: "a nominal clock, at which the cycles give NVIDIA's counts of streams"}
    kernels:  # 52 and 26 streams of 1080p at 30 fps
      codec.h265_decode: {cycles: {pixel: 0.30914}}
      codec.h264_decode: {cycles: {pixel: 0.61827}, assumed: "half of H.265, as on Xavier NX"}
  DLA0: {clock: 1395MHz}
  NVENC:
    clock: *nominal
    kernels:  # 32 and 30 streams of 1080p at 30 fps
      assumed: "NVIDIA's module specification, from memory"
      codec.h265_encode: {cycles: {pixel: 0.5023}}
      codec.h264_encode: {cycles: {pixel: 0.5358}}
  VIC: {clock: {value: 1036.8MHz, assumed: "NVIDIA's table of clocks, from memory", doubt: 5%}}
targets: {NVENC: {engine: NVENC}}
power_modes:  # the first is the default
  MAXN: {}
  15W:
    assumed: &recalled "NVIDIA's table of power modes, from memory"
    engines: {CPU: {cores: 4, clock: 1200MHz}, GPU: {clock: 670MHz}, DLA0: {clock: 750MHz}}
    ddr: {rate_mt_s: 2666}
  30W_ALL:
    assumed: *recalled
    engines: {CPU: {cores: 8, clock: 1200MHz}, GPU: {clock: 900MHz}, DLA0: {clock: 1050MHz}}
    ddr: {rate_mt_s: 3200}
