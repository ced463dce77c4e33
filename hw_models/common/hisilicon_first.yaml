# The oldest IVE that is modelled. The drivers of the Hi3516A and the Hi3518EV200 have the same checks.
extends: hisilicon.yaml

ive:
  only:
    documented: hi_ive.h has no other mode
    ive.ccl: {mode: [8c]}
    ive.map: {map: [U8]}

engines:
  ive:
    kernels: {ive.gmm2: null, ive.lk_optical_flow_pyr: null, ive.resize: null, ive.cnn_predict: null}
  cpu:
    kernels: {ive.cnn_get_result: null}

rules:
  documented: the checks in the drivers
  kernels:
    ive.ccl: {sizes: {src: [16x16, 720x640]}}
    ive.gmm: {sizes: {src: &d1 [64x64, 720x576]}}
    ive.st_candi_corner: {sizes: {src: *d1}}
    ive.st_corner: {sizes: {candi_corner: *d1}, most: {max_corner_num: 200}}
    ive.grad_fg: {sizes: {bg_diff_fg: *d1}}
    ive.match_bg_model: {sizes: {cur_img: *d1}}
    ive.update_bg_model: {sizes: {fg_flag: *d1}}
    ive.ann_mlp_predict: {sizes: {src: [1x1, 256x1]}}  # one sample per call
    ive.svm_predict: {sizes: {src: [1x1, 256x1], kernel_tab: [1x1, 2048x1]}}
