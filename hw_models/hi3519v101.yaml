# The operators are those of its driver. The program is assumed to run on the Cortex-A17 alone.
extends: common/hisilicon.yaml
also_called: [hi3519]
description: HiSilicon Hi3519 V101, with GMM2, pyramid LK, Resize and a CNN
ddr: {rate_mt_s: 1866, width_bits: 32, assumed: DDR4 as on common boards}

engines:
  ive:
    clock: {value: 396MHz, documented: the clock set-up of the hi3519v101_go project}
    kernels: {ive.lk_optical_flow: null}
  cpu:
    clock: {value: 1.25GHz, assumed: the Cortex-A17 at full speed}
