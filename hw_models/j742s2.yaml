# No application was measured on this SoC. Its accelerators and overheads are assumed to be the J784S4's.
description: "TI J742S2: 4 A72, 3 C7x, 2 VPACs, DMPAC, 64-bit LPDDR4"
also_called: [tda4vpe, tda4ape]
extends: common/two_vpacs.yaml

ddr: {width_bits: 64, documented: "TI's perf_stats source"}

tiovx:
  limits: {array_items: 64, documented: "TIOVX's configuration"}

engines:
  mpu: {cores: 4, assumed: "the largest part"}
  c7x_1:
    kernels:
      # From here to the blank line, reports/calibration writes cycles a pixel.
      fitted: "the J742S2 kernel times in the TIOVX user guide"
      absdiff: {cycles: 4.7, variants: {U8: 2.15, S16: 4.7}}
      accumulate: {cycles: 3.98}
      accumulate_square: {cycles: 5.9}
      accumulate_weighted: {cycles: 2.72}
      add: {cycles: 3.9, variants: {U8+U8=U8: 2.02, U8+U8=S16: 2.39, U8+S16=S16: 3.9, S16+S16=S16: 4.01}}
      and: {cycles: 2.02}
      box_3x3: {cycles: 4.36}
      canny_edge_detector: {cycles: 24.6}
      channel_combine: {cycles: 3.42, variants: {RGB: 3.41, RGBX: 3.77, YUYV: 3.42, NV12: 3.01}}
      channel_extract: {cycles: 6.93, variants: {RGB: 5.31, RGBX: 6.93}}
      color_convert: {cycles: 9.62, variants: {RGB>RGBX: 11, RGB>NV12: 9.74, RGB>IYUV: 9.79, RGB>YUV4: 9.62, RGBX>RGB: 11.8, RGBX>NV12: 11.3, RGBX>IYUV: 11.1, RGBX>YUV4: 11.6, NVXX>RGB: 9.17, NVXX>RGBX: 5.82, NVXX>IYUV: 2.88, NVXX>YUV4: 3.37, YUVX>RGB: 10.4, YUVX>RGBX: 11.4, YUVX>NV12: 5.48, YUVX>IYUV: 5.76, IYUV>RGB: 8, IYUV>RGBX: 9.32, IYUV>NV12: 3.22, IYUV>YUV4: 2.65}}
      convertdepth: {cycles: 3.94, variants: {U8>S16: 1.99, S16>U8: 3.94}}
      custom_convolution: {cycles: 154, variants: {3x3>U8: 4.08, 3x3>S16: 3.88, 9x3>U8: 154, 9x3>S16: 157, 3x9>U8: 205, 3x9>S16: 207, 5x5>U8: 7.46, 5x5>S16: 7.5, 7x7>U8: 12.1, 7x7>S16: 12.9, 9x9>U8: 397, 9x9>S16: 399}}
      dilate_3x3: {cycles: 2.29}
      equalize_histogram: {cycles: 6.2}
      erode_3x3: {cycles: 2.31}
      fast_corners: {cycles: 44.2, variants: {no nms: 44.2}}
      gaussian_3x3: {cycles: 2.9}
      gaussian_pyramid: {cycles: 22.4}
      halfscale_gaussian: {cycles: 2.05}
      harris_corners: {cycles: 53.9}
      histogram: {cycles: 3.91}
      integral_image: {cycles: 3.85}
      laplacian_pyramid: {cycles: 10.8, variants: {U8: 10.8}}
      laplacian_reconstruct: {cycles: 13.5, variants: {U8: 13.5}}
      magnitude: {cycles: 12.4}
      mean_stddev: {cycles: 1.93}
      median_3x3: {cycles: 4.52}
      minmaxloc: {cycles: 7.03, variants: {U8: 3.46, S16: 7.03}}
      multiply: {cycles: 6.63, variants: {U8*U8=U8: 2.39, U8*U8=S16: 2.6, U8*S16=S16: 6.63, S16*S16=S16: 8.35}}
      non_linear_filter: {cycles: 9, variants: {min 5x5: 8.97, max 5x5: 9, median 5x5: 196}}
      not: {cycles: 1.77}
      optical_flow_pyr_lk: {cycles: 15.4, variants: {5x5: 15.4}}
      or: {cycles: 1.95}
      phase: {cycles: 15.4}
      remap: {cycles: 29.9, variants: {bilinear: 29.9, nearest: 24.8}}
      scale_image: {cycles: 16.7, variants: {nearest: 4.27, bilinear: 16.7}}
      sobel_3x3: {cycles: 5.24}
      subtract: {cycles: 4, variants: {U8-U8=U8: 2.07, U8-U8=S16: 2.24, S16-U8=S16: 5.94, S16-S16=S16: 4}}
      table_lookup: {cycles: 6.02, variants: {S16: 6.02, U8: 2.74}}
      threshold: {cycles: 2.1, variants: {binary: 2.1}}
      warp_affine: {cycles: 16, variants: {nearest: 4.23, bilinear: 16}}
      warp_perspective: {cycles: 25.1, variants: {nearest: 8.04, bilinear: 25.1}}
      xor: {cycles: 1.98}
      min: {cycles: 2.15, assumed: like absdiff}
      max: {cycles: 2.15, assumed: like absdiff}
      weighted_average: {cycles: 2.02, assumed: like add}
      lbp: {cycles: 4.52, assumed: like median_3x3}
      non_max_suppression: {cycles: 4.52, assumed: like median_3x3}
      bilateral_filter: {cycles: 397, assumed: like custom_convolution}
      match_template: {cycles: 399, assumed: like custom_convolution}
      openvx.*: {cycles: 4.57, assumed: the median kernel}

rules:
  documented: "where TI's sources differ from common/ti_rules.yaml"
  targets: ["DSP_C7_[1-3]*", "MPU_[0-3]", "MCU[2-4]_[01]", "CAPTURE[1-9]", "CAPTURE1[0-2]", "DISPLAY[12]", CSITX, CSITX2,
    "DSS_M2M[1-4]", "VPAC[12]_VISS1", "VPAC[12]_FC", "VPAC[12]_LDC1", "VPAC[12]_MSC[12]", "VPAC[12]_NF", DMPAC_DOF, DMPAC_SDE]
  kernels:
    nn.infer: {targets: ["DSP_C7_[1-2]*", "MPU_[1-3]"]}
