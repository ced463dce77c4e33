# What TI's stock software accepts, from the sources of Processor SDK 12.0: TIOVX, imaging, video_io, Vision Apps
# and TIDL. These are the J721S2's rules. Each SoC file says where its own differ. docs/rules.md explains them.
extends: edgeai.yaml

tiovx:
  camera_depth: {value: 3, documented: "TIOVX's verify, and the capture kernel's pipe-up"}
  limits:
    documented: "TIOVX's configuration of each SoC, and the headers of the capture and mosaic kernels"
    nodes: 128
    core_nodes: 64
    node_parameters: 32
    replicas: 64
    queues: 96
    array_items: 32
    cameras: 16
    mosaic_inputs: 8
    mosaic_windows: 32
    images: 1025
    raw_images: 128
    pyramids: 128
    arrays: 320

rules:
  documented: "each kernel's validator and its list of targets, and the accelerators' drivers"
  targets: [DSP1, DSP_C7_1*, "MPU_[0-3]", "MCU[23]_[01]", "CAPTURE[1-8]", "DISPLAY[12]", CSITX, CSITX2, "DSS_M2M[1-4]",
    VPAC_VISS1, VPAC_FC, VPAC_LDC1, "VPAC_MSC[12]", VPAC_NF, DMPAC_DOF, DMPAC_SDE]
  outside:
    VENC1: &codec "Linux's codec driver"
    VDEC1: *codec
    CODEC1: *codec
    CODEC2: *codec
    JPEG_ENC1: *codec
  kernels:
    # On a SoC with no second DSP for them, DSP2 is another name of DSP1.
    openvx.*: {targets: [DSP1, DSP2], lacks: [U1], values: {border: [undefined]}}
    scale_image: {targets: &scaled [DSP1, DSP2, VPAC*_MSC?], values: {}}
    halfscale_gaussian: {targets: *scaled}
    gaussian_pyramid: {targets: *scaled, formats: {input: [U8]}}
    laplacian_pyramid: {formats: {input: [U8], lowest: [U8]}}
    laplacian_reconstruct: {formats: {lowest: [U8], output: [U8]}}
    threshold: {formats: {input: [U8]}}
    custom_convolution: {sides: {convolution: [3, 9]}}
    fast_corners: {sides: {input: [7, 16384]}}
    harris_corners: {sides: {input: [7, 16384]}}
    optical_flow_pyr_lk: {values: {window_dimension: [2, 3, 4, 5, 6, 7, 8, 9]}}
    remap: &warp {values: {border: [undefined, constant]}}
    warp_affine: *warp
    warp_perspective: *warp
    # Kernels of OpenVX 1.2 and 1.3, which TIOVX lacks.
    bilateral_filter: {targets: []}
    lbp: {targets: []}
    match_template: {targets: []}
    max: {targets: []}
    min: {targets: []}
    non_max_suppression: {targets: []}
    weighted_average: {targets: []}

    capture: {formats: {frames: [U8, U16, P12, RAW10, RAW12, UYVY, YUYV, RGBX, BGRX]}}
    display: {formats: {picture: [NV12, UYVY, YUYV, RGB, RGBX, BGRX, RGB565, U8, U16]}}
    vpac.viss: {targets: [VPAC*_VISS1], most_instances: 8, waived: [narrow_ports]}
    vpac.ldc:
      most_instances: 8
      formats: {input: [NV12, NV12_P12, UYVY, U8, U16, P12], copy: [NV12, UYVY, YUYV, U8]}
    vpac.msc: {most_instances: 16, most_outputs: 5, formats: {input: &scalable [NV12, UYVY, U8, U16, P12]}}
    vpac.pyramid: {most_instances: 16, formats: {input: *scalable}}
    vpac.mosaic: {formats: {output: [NV12, U8, U16]}}
    vpac.nf: {most_instances: 4}
    vpac.aewb: {targets: [MCU2_0, MCU2_1]}
    dmpac.dof: {most_instances: 4}
    dmpac.sde: {most_instances: 4}
    dof.visualize: {targets: [DSP1, DSP2, MCU2_0]}
    sde.visualize: {targets: [DSP1, DSP2, MCU2_0, MPU_?], formats: {picture: [RGB]}}
    sde.histogram_visualize: {targets: [DSP1, DSP2, MCU2_0, MPU_?], formats: {picture: [U8]}}
    # Vision Apps has these two on the DSP, and Edge AI on the Arm.
    nn.preprocess: {targets: [DSP1, DSP2, MPU_?]}
    nn.draw: {targets: [DSP1, DSP2, MPU_0]}
    nn.annotate: {targets: [MPU_0]}
    nn.infer: {targets: [DSP_C7_1*]}
