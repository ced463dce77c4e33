"""The benchmarks that write speed.md."""
