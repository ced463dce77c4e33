"""The live page: a server on this machine that runs the workload again after each change."""
