# The operators are those of its driver. PerspTrans, HOG, KCF and its NNIE are not modelled.
# The program is assumed to run on one core.
extends: common/hisilicon.yaml
description: HiSilicon Hi3516D V300, with two Cortex-A7; GMM2, pyramid LK and Resize, but no codebook or classifiers
ddr: {rate_mt_s: 1866, width_bits: 32, assumed: DDR3 or DDR4 as on common boards}

engines:
  ive:
    clock: {value: 543MHz, fitted: to 15 operator times from easyToUseHisiSVP; it is not published, doubt: 12%}
    kernels:
      fitted: each to its own time on a Hi3516DV300, from easyToUseHisiSVP
      doubt: 12%  # the mean error of a time that is left out of the fit
      ive.dma: {cycles: {pixel: 0.27, interval_pixel: 1.07}}
      ive.filter: {cycles: {pixel: 1.35}}
      ive.sobel: {cycles: {pixel: 1.5}}
      ive.thresh: {cycles: {pixel: 0.4}}
      ive.add: {cycles: {pixel: 0.7}}
      ive.and: {cycles: {pixel: 0.34}}
      ive.sub: {cycles: {pixel: 0.67}}
      ive.ord_stat_filter: {cycles: {pixel: 1.28}}
      ive.csc: {cycles: {pixel: 1.45}}
      ive.integ: {cycles: {pixel: 1.5}}
      ive.resize: {cycles: {pixel: 3.32}}
      ive.gmm: null
      ive.grad_fg: null
      ive.match_bg_model: null
      ive.update_bg_model: null
      ive.lk_optical_flow: null
      ive.ann_mlp_predict: null
      ive.svm_predict: null
      ive.cnn_predict: null
  cpu:
    clock: {value: 900MHz, assumed: the Cortex-A7 at full speed}
    kernels: {ive.cnn_get_result: null}

rules:
  assumed: as in the drivers of the Hi3559A and the Hi3516EV200, which are of the same generation
  kernels:
    ive.sobel: {sizes: {src: [8x8, 1920x1024]}}
    ive.16bit_to_8bit: {sizes: {src: [16x16, 1920x1080]}}
