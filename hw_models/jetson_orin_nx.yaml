extends: common/ampere_dla.yaml
also_called: [orin_nx, jetson_orin_nx_16gb, orin_nx_16gb]
description: NVIDIA Jetson Orin NX 16GB, in MAXN mode
documented: NVIDIA's module specification
ddr: {rate_mt_s: 6400, width_bits: 128}
deepstream: {memory: 16GiB, cuda_cores: 1024}
engines:
  CPU: {cores: 8, clock: 2000MHz}
  GPU:
    clock: 918MHz
    network: {units: 8, on_chip: {value: 2MiB, assumed: its L2 cache}, published: jetson_orin_nx.GPU}
  DLA0: {clock: 614MHz}
  NVDEC: {clock: {value: 857.6MHz, assumed: &clocks "NVIDIA's table of clocks, from memory", doubt: 5%}}
  NVENC: {clock: {value: 793.6MHz, assumed: *clocks, doubt: 5%}}
  VIC: {clock: {value: 704MHz, assumed: *clocks, doubt: 5%}}
power_modes:  # the first is the default
  MAXN: {}
  10W:
    assumed: &recalled "NVIDIA's table of power modes, from memory"
    engines: {CPU: {cores: 4, clock: 1190.4MHz}, GPU: {clock: 612MHz, network: {units: 4}}, DLA0: {clock: 153.6MHz}}
    deepstream: {cuda_cores: 512}
    ddr: {rate_mt_s: 4266}
  15W:
    assumed: *recalled
    engines: {CPU: {cores: 4, clock: 1420.8MHz}, GPU: {clock: 612MHz, network: {units: 4}}}
    deepstream: {cuda_cores: 512}
  25W:
    assumed: *recalled
    engines: {CPU: {cores: 8, clock: 1497.6MHz}, GPU: {clock: 408MHz}}
  40W:
    assumed: *recalled
    engines: {CPU: {cores: 8, clock: 1497.6MHz}, GPU: {clock: 1173MHz}, DLA0: {clock: 908.8MHz}}
  MAXN_SUPER:
    assumed: *recalled
    engines: {CPU: {cores: 8, clock: 2000MHz}, GPU: {clock: 1173MHz}, DLA0: {clock: 1228.8MHz}}
