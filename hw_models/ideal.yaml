# For studying a schedule without any real SoC. Give each node its measured time.
name: ideal
description: Every TIOVX and IVE target name, each on an engine of its own; no overheads, unlimited DDR
assumed: an idealisation, not a chip
is_chip: false
tiovx: {host: MPU_0}
ive: {}
gstreamer: {cpu: THREADS}

engines:
  core: {clock: 1GHz, kernels: {"*": &nominal {cycles: {pixel: 1}}}}
  # Any target runs any kernel. These engines only choose a kernel's target when its node names no target.
  viss: {like: core, kernels: {vpac.viss: *nominal}}
  ldc: {like: core, kernels: {vpac.ldc: *nominal}}
  msc: {like: core, kernels: {vpac.msc: *nominal, vpac.pyramid: *nominal, vpac.mosaic: *nominal}}
  nf: {like: core, kernels: {vpac.nf: *nominal}}
  dof: {like: core, kernels: {dmpac.dof: *nominal}}
  sde: {like: core, kernels: {dmpac.sde: *nominal}}
  codec: {like: core, kernels: {codec.*: *nominal}}
  capture: {like: core, kernels: {capture: {cycles: {pass: 0, documented: nothing but waiting}}}}
  display: {like: core, kernels: {display: {cycles: {pass: 0, documented: nothing but waiting}}}}
  threads:  # GStreamer's threads never wait for each other
    clock: {value: 1GHz, documented: &free "an idealisation: only work on pixels takes time"}
    cores: 4096
    kernels:
      documented: *free
      gst.buffer: &nothing {cycles: {pass: 0}}
      gst.fill: *nothing
      gst.copy: *nothing
      gst.file: *nothing
      gst.network: *nothing
      gst.parse: *nothing
      gst.convert: *nominal
      gst.scale: *nominal
      gst.blend: *nominal
      gst.decode_image: *nominal
      gst.encode_image: *nominal
      gst.decode_video: *nominal
      gst.encode_video: *nominal
      ti.convert: *nominal
      ti.scale: *nominal
      ti.preprocess: *nominal
      ti.draw: *nominal
      ti.mask: *nominal
      ti.aewb: *nothing
      gst.v4l2: *nothing

targets:
  DSP1: {like: core}
  DSP2: {like: core}
  DSP_C7_1: {like: core, aliases: [DSP_C7_1_PRI_1]}
  DSP_C7_2: {like: core, aliases: [DSP_C7_2_PRI_1]}
  DSP_C7_3: {like: core, aliases: [DSP_C7_3_PRI_1]}
  DSP_C7_4: {like: core, aliases: [DSP_C7_4_PRI_1]}
  DSP_C7_1_PRI_2: {like: core}
  DSP_C7_1_PRI_3: {like: core}
  DSP_C7_1_PRI_4: {like: core}
  DSP_C7_1_PRI_5: {like: core}
  DSP_C7_1_PRI_6: {like: core}
  DSP_C7_1_PRI_7: {like: core}
  DSP_C7_1_PRI_8: {like: core}
  DSP_C7_2_PRI_2: {like: core}
  DSP_C7_2_PRI_3: {like: core}
  DSP_C7_2_PRI_4: {like: core}
  DSP_C7_2_PRI_5: {like: core}
  DSP_C7_2_PRI_6: {like: core}
  DSP_C7_2_PRI_7: {like: core}
  DSP_C7_2_PRI_8: {like: core}
  DSP_C7_3_PRI_2: {like: core}
  DSP_C7_3_PRI_3: {like: core}
  DSP_C7_3_PRI_4: {like: core}
  DSP_C7_3_PRI_5: {like: core}
  DSP_C7_3_PRI_6: {like: core}
  DSP_C7_3_PRI_7: {like: core}
  DSP_C7_3_PRI_8: {like: core}
  DSP_C7_4_PRI_2: {like: core}
  DSP_C7_4_PRI_3: {like: core}
  DSP_C7_4_PRI_4: {like: core}
  DSP_C7_4_PRI_5: {like: core}
  DSP_C7_4_PRI_6: {like: core}
  DSP_C7_4_PRI_7: {like: core}
  DSP_C7_4_PRI_8: {like: core}
  MPU_0: {like: core, aliases: [A72_0, HOST]}
  MPU_1: {like: core, aliases: [A72_1]}
  MPU_2: {like: core, aliases: [A72_2]}
  MPU_3: {like: core, aliases: [A72_3]}
  MCU1_0: {like: core}
  MCU2_0: {like: core, aliases: [IPU1_0]}
  MCU2_1: {like: core, aliases: [IPU1_1]}
  MCU3_0: {like: core}
  MCU3_1: {like: core}
  MCU4_0: {like: core}
  MCU4_1: {like: core}
  VPAC_VISS1: {like: viss, aliases: [VPAC1_VISS1]}
  VPAC_LDC1: {like: ldc, aliases: [VPAC1_LDC1]}
  VPAC_MSC1: {like: msc, aliases: [VPAC1_MSC1]}
  VPAC_MSC2: {like: msc, aliases: [VPAC1_MSC2]}
  VPAC_NF: {like: nf, aliases: [VPAC1_NF]}
  VPAC2_VISS1: {like: viss}
  VPAC2_LDC1: {like: ldc}
  VPAC2_MSC1: {like: msc}
  VPAC2_MSC2: {like: msc}
  VPAC2_NF: {like: nf}
  VPAC3_VISS1: {like: viss}
  VPAC3_LDC1: {like: ldc}
  VPAC3_MSC1: {like: msc}
  VPAC3_MSC2: {like: msc}
  VPAC3_NF: {like: nf}
  VPAC_FC: {like: core}
  VPAC2_FC: {like: core}
  DMPAC_DOF: {like: dof}
  DMPAC_SDE: {like: sde}
  CAPTURE1: {like: capture}
  CAPTURE2: {like: capture}
  CAPTURE3: {like: capture}
  CAPTURE4: {like: capture}
  CAPTURE5: {like: capture}
  CAPTURE6: {like: capture}
  CAPTURE7: {like: capture}
  CAPTURE8: {like: capture}
  CAPTURE9: {like: capture}
  CAPTURE10: {like: capture}
  CAPTURE11: {like: capture}
  CAPTURE12: {like: capture}
  CAPTURE13: {like: capture}
  CAPTURE14: {like: capture}
  CAPTURE15: {like: capture}
  CAPTURE16: {like: capture}
  DISPLAY1: {like: display}
  DISPLAY2: {like: display}
  DSS_M2M1: {like: core, aliases: [DISPLAY_M2M1]}
  DSS_M2M2: {like: core, aliases: [DISPLAY_M2M2]}
  DSS_M2M3: {like: core, aliases: [DISPLAY_M2M3]}
  DSS_M2M4: {like: core, aliases: [DISPLAY_M2M4]}
  CSITX: {like: core}
  CSITX2: {like: core}
  VENC1: {like: codec}
  VDEC1: {like: codec}
  VENC2: {like: codec}
  VDEC2: {like: codec}
  JPEG_ENC1: {like: codec}
  IVE: {like: core}
  CPU: {like: core}
  DRIVER: {like: core}
  IRQ: {like: core}
  THREADS: {engine: threads}
