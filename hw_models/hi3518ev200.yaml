# The operators are those that its driver accepts. Its mpi_ive.h declares more.
extends: common/hisilicon_first.yaml
description: HiSilicon Hi3518E V200, with one ARM926; picture operators, SAD and CCL
ddr: {rate_mt_s: 720, width_bits: 16, assumed: DDR2 in the package}

engines:
  ive:
    clock: {value: 300MHz, assumed: as on the Hi3516A}
    kernels:
      ive.lbp: null
      ive.gmm: null
      ive.grad_fg: null
      ive.match_bg_model: null
      ive.update_bg_model: null
      ive.st_candi_corner: null
      ive.lk_optical_flow: null
      ive.ann_mlp_predict: null
      ive.svm_predict: null
  cpu:
    clock: {value: 540MHz, assumed: the ARM926 at full speed}
    kernels: {ive.st_corner: null}
