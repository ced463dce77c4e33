extends: common/ampere_dla.yaml
also_called: [agx_orin, jetson_agx_orin_64gb, agx_orin_64gb]
description: NVIDIA Jetson AGX Orin 64GB, in MAXN mode
documented: NVIDIA's module specification
ddr: {rate_mt_s: 6400, width_bits: 256}
deepstream: {memory: 64GiB, cuda_cores: 2048}
engines:
  CPU: {cores: 12, clock: 2200MHz}
  GPU:
    clock: 1300MHz
    network: {units: 16, on_chip: {value: 4MiB, assumed: its L2 cache}, published: jetson_agx_orin.GPU}
  DLA0: {clock: 1600MHz, network: {published: jetson_agx_orin.DLA0}}
  NVDEC: {clock: {value: 998.4MHz, assumed: &clocks "NVIDIA's table of clocks, from memory", doubt: 5%}}
  NVENC: {clock: {value: 998.4MHz, assumed: *clocks, doubt: 5%}}
  VIC: {clock: {value: 729.6MHz, assumed: *clocks, doubt: 5%}}
power_modes:  # the first is the default
  MAXN: {}
  15W:
    assumed: &recalled "NVIDIA's table of power modes, from memory"
    engines: {CPU: {cores: 4, clock: 1113.6MHz}, GPU: {clock: 408MHz, network: {units: 6}}, DLA0: {clock: 614.4MHz}}
    deepstream: {cuda_cores: 768}
    ddr: {rate_mt_s: 4266}
  30W:
    assumed: *recalled
    engines: {CPU: {cores: 8, clock: 1728MHz}, GPU: {clock: 612MHz, network: {units: 8}}, DLA0: {clock: 1369.6MHz}}
    deepstream: {cuda_cores: 1024}
  50W:
    assumed: *recalled
    engines: {CPU: {cores: 12, clock: 1497.6MHz}, GPU: {clock: 816MHz}, DLA0: {clock: 1369.6MHz}}
