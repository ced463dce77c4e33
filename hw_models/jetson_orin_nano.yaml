extends: common/ampere.yaml
also_called: [orin_nano, jetson_orin_nano_8gb, orin_nano_8gb]
description: NVIDIA Jetson Orin Nano 8GB, in its 15 W mode. It has no DLA and no encoder
documented: NVIDIA's module specification
ddr: {rate_mt_s: 4266, width_bits: 128}
deepstream: {memory: 8GiB, cuda_cores: 1024}
engines:
  CPU: {cores: 6, clock: 1500MHz}
  GPU:
    clock: 625MHz
    network: {units: 8, on_chip: {value: 2MiB, assumed: its L2 cache}, published: jetson_orin_nano.GPU}
  NVDEC: {clock: {value: 524.8MHz, fitted: "recalled, and in the ratio of the specified streams to AGX Orin's", doubt: 5%}}
  VIC: {clock: {value: 435.2MHz, assumed: "NVIDIA's table of clocks, from memory", doubt: 5%}}
power_modes:  # the first is the default
  15W: {}
  7W:
    assumed: &recalled "NVIDIA's table of power modes, from memory"
    engines: {CPU: {cores: 4, clock: 960MHz}, GPU: {clock: 408MHz, network: {units: 4}}}
    deepstream: {cuda_cores: 512}
  25W:
    assumed: *recalled
    engines: {CPU: {cores: 6, clock: 1344MHz}, GPU: {clock: 918MHz}}
    ddr: {rate_mt_s: 6400}
  MAXN_SUPER:
    documented: the specification of the Super developer kit
    engines: {CPU: {clock: 1728MHz}, GPU: {clock: 1020MHz}}
    ddr: {rate_mt_s: 6400}
