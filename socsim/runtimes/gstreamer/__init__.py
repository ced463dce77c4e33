"""GStreamer: elements that pass buffers to each other in streaming threads."""
