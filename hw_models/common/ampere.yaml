# The GPU of the Orin modules. Figures are for one streaming multiprocessor; FP32 runs as TF32.
extends: jetson.yaml
deepstream:
  device: {value: Orin, documented: as trtexec prints it}
  release: {value: 6.3, assumed: the release that the nvinfer model follows}
engines:
  NVDEC:  # one decoder, at each module's clock. It decodes more streams than the specification, which assumes higher bit rates
    kernels:
      fitted: NVIDIA's counts of streams in DeepStream
      doubt: 10%
      codec.h264_decode: {cycles: {pixel: 1.014}}
      codec.h265_decode: {cycles: {pixel: 0.432}}
  GPU:
    network:
      fitted: published times of networks
      lanes: {value: 128, documented: &peak NVIDIA's module specifications}
      macs_per_cycle: {int8: 2048, fp16: 1024, fp32: 512, documented: *peak}
      efficiency: {int8: 0.854, fp16: 0.854, fp32: 0.854}
      layer_cycles: 12400
      vector_cycles: 32.8
      curve_cycles: 26
      error: {low: 0.867, high: 1.13, fitted: the errors of networks that were left out of the fit}
