# IP cameras through YOLOv8s, NvDCF and one classifier, tiled and sent out again over RTSP.
#   socsim streams deepstream_yolo                      how many streams each module can handle
#   socsim streams deepstream_yolo --set interval=2     with the detector on every third frame
runtime: deepstream
name: deepstream_yolo
description: 1080p cameras through YOLOv8s, a tracker, a classifier, a tiler and an RTSP output
soc: jetson_orin_nx
frames: 300
streams: 4

sources:
  camera: {size: 1920x1080, period: 30fps, codec: h264, latency: 100ms, traffic: {objects: 8}}

muxer: {batched-push-timeout: 33ms, live-source: true}

primary:
  network: {published: yolov8s}
  network-mode: 2                      # FP16

tracker: {kind: nvdcf}

secondaries:
  type:
    network: {published: vehicletypenet}
    network-mode: 2
    batch-size: 16
    classifier-async-mode: true

tiler: {size: 1280x720}
osd: {}
sink: {type: rtsp, codec: h264, sync: false}
