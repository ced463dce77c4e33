# The operators are those of its driver. The program is assumed to run on one Cortex-A73.
# Its NNIE and DSPs are not modelled.
extends: common/hisilicon.yaml
also_called: [hi3559av100]
description: HiSilicon Hi3559A V100, with the operators of the Hi3519 V101
ddr: {rate_mt_s: 2400, width_bits: 64, assumed: DDR4 as on common boards}

engines:
  ive:
    clock: {value: 543MHz, assumed: as fitted on the Hi3516DV300}
    kernels: {ive.lk_optical_flow: null}
  cpu:
    clock: {value: 1.6GHz, assumed: the Cortex-A73 at full speed}

rules:
  documented: the checks in its driver
  kernels:
    ive.sobel: {sizes: {src: [8x8, 1920x1024]}}
    ive.16bit_to_8bit: {sizes: {src: [16x16, 1920x1080]}}
    ive.resize: {sizes: {src: [4x4, 1920x1080]}}
