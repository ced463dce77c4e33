# The operators are those that its driver accepts. Its Resize2 is not modelled.
extends: common/hisilicon.yaml
description: HiSilicon Hi3516C V300, with one ARM926; background models, but no tracker, Resize or classifiers
ddr: {rate_mt_s: 1600, width_bits: 16, assumed: DDR3 as on common boards}

engines:
  ive:
    clock: {value: 300MHz, assumed: as on the Hi3516A}
    kernels:
      ive.lbp: null
      ive.resize: null
      ive.st_candi_corner: null
      ive.lk_optical_flow: null
      ive.lk_optical_flow_pyr: null
      ive.ann_mlp_predict: null
      ive.svm_predict: null
      ive.cnn_predict: null
  cpu:
    clock: {value: 800MHz, assumed: the ARM926 at full speed}
    kernels: {ive.st_corner: null, ive.cnn_get_result: null}
